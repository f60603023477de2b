// SPDX-License-Identifier: GPL-2.0-only
/* Read and set the emulated devices from a shell, behind the drivers' backs. */
#include <err.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device.h"

static const char usage[] =
	"usage: oobmsm COMMAND ARGUMENT...\n"
	"  set|add PACKAGE KIND AGGREGATOR RMID EVENT COUNT\n"
	"  valid|invalid PACKAGE KIND AGGREGATOR RMID EVENT\n"
	"  joules PACKAGE|all RMID|all       the device's own count of core energy\n"
	"  cpu-joules CPU|all                the same, of one CPU whatever its RMID\n"
	"  occupy PACKAGE RMID|all BYTES     what a physical RMID has of the L3 cache\n"
	"  status PACKAGE KIND AGGREGATOR WORD VALUE\n"
	"  control PACKAGE NAME [VALUE]      of function 0: reads, narrow-reads, writes,\n"
	"                                    paused, no-traffic, read-ns, physical-rows,\n"
	"                                    or the region masks all-ones, stopped and lossy\n"
	"  cpu CPU MILLIWATTS MB-A-SECOND    its power and memory traffic while it runs\n"
	"  table PACKAGE OFFSET [VALUE]      a 32-bit word of function 0's BAR\n"
	"  pause                             stop charging cores, and zero all counters\n"
	"  reset                             undo all the above\n"
	"KIND is energy or perf; EVENT is a position in the row.";

#define SAVED_TABLES "/run/oobmsm-%d"
#define TABLE_BYTES OOBMSM_TPMI_CONTROL

static __u64 to_u64(const char *text)
{
	char *end;
	__u64 value = strtoull(text, &end, 0);

	if (!*text || *end)
		errx(2, "'%s' is not a number", text);
	return value;
}

static int choice(const char *text, const char *const *names)
{
	for (int i = 0; names[i]; i++) {
		if (!strcmp(text, names[i]))
			return i;
	}
	errx(2, "unknown word '%s'\n%s", text, usage);
}

static int kind(const char *text)
{
	return choice(text, (const char *[]){ "energy", "perf", NULL });
}

static __u64 *counter(char **arg)
{
	return device_counter(to_u64(arg[0]), kind(arg[1]), to_u64(arg[2]), to_u64(arg[3]),
			      to_u64(arg[4]));
}

static void set_count(__u64 *word, __u64 count)
{
	*word = (*word & OOBMSM_VALID) | (count & ~OOBMSM_VALID);
}

static bool selects(const char *text, __u64 value)
{
	return !strcmp(text, "all") || to_u64(text) == value;
}

static void print_joules(const char *package, const char *rmid)
{
	__u64 sum = 0;

	for (__u64 **device = device_all(); *device; device++) {
		__u64 *control = device_control(*device);

		if (!selects(package, control[OOBMSM_PACKAGE]))
			continue;
		for (__u64 n = 0; n < control[OOBMSM_AGGREGATORS]; n++) {
			__u64 *region = *device + OOBMSM_REGION(n) / 8;

			for (__u64 row = 0; row < control[OOBMSM_ROWS]; row++) {
				if (selects(rmid, row))
					sum += region[row * control[OOBMSM_EVENTS]] & ~OOBMSM_VALID;
			}
		}
	}
	printf("%.6f\n", sum / 262144.0);
}

static void print_cpu_joules(const char *cpu)
{
	__u64 picojoules = 0;

	for (__u64 **device = device_all(); *device; device++) {
		for (__u64 n = 0; n < OOBMSM_MAX_CPUS; n++)
			picojoules += selects(cpu, n) ? (*device)[OOBMSM_CPU_ENERGY / 8 + n] : 0;
	}
	printf("%.6f\n", picojoules / 1e12);
}

static void occupy(char **arg)
{
	__u64 *occupancy = device_find(to_u64(arg[0]), 0) + OOBMSM_OCCUPANCY / 8;

	for (__u64 rmid = 0; rmid < OOBMSM_MAX_RMIDS; rmid++) {
		if (selects(arg[1], rmid))
			occupancy[rmid] = to_u64(arg[2]);
	}
}

static void zero_counters(__u64 *device)
{
	__u64 *control = device_control(device);

	memset(device + OOBMSM_CPU_ENERGY / 8, 0, 8 * OOBMSM_MAX_CPUS);
	for (__u64 n = 0; n < OOBMSM_KINDS * control[OOBMSM_AGGREGATORS]; n++) {
		__u64 events = control[OOBMSM_EVENTS + n / control[OOBMSM_AGGREGATORS]];
		__u64 *word = device + OOBMSM_REGION(n) / 8;

		for (__u64 i = 0; i < control[OOBMSM_ROWS] * events; i++)
			*word++ = OOBMSM_VALID;
		memset(word, 0, 8 * OOBMSM_STATUS_WORDS);
	}
}

/* Before the first change to a device's tables, keep a copy for reset. */
static void copy_tables(__u64 *device, bool save)
{
	char path[32];
	FILE *file;

	snprintf(path, sizeof(path), SAVED_TABLES, (int)device_control(device)[OOBMSM_PACKAGE]);
	file = fopen(path, save ? "wx" : "r");
	if (!file && errno == (save ? EEXIST : ENOENT))
		return;
	if (!file || !(save ? fwrite(device, TABLE_BYTES, 1, file) :
			      fread(device, TABLE_BYTES, 1, file)) || fclose(file))
		err(1, "%s", path);
}

static void pause_all(void)
{
	for (__u64 **device = device_all(); *device; device++)
		device_control(*device)[OOBMSM_PAUSED] = 1;
	/* Counts on their way arrive with the next tick; wait to see it. */
	for (__u64 **device = device_all(); *device; device++) {
		int package = device_control(*device)[OOBMSM_PACKAGE];
		__u64 *clock = device_status(package, OOBMSM_ENERGY, 0) + OOBMSM_UPDATE_TIME;
		__u64 before = *clock;

		for (int tries = 0; *clock == before && tries < 1000; tries++)
			usleep(1000);
		zero_counters(*device);
	}
}

static void reset_all(void)
{
	for (__u64 **device = device_all(); *device; device++) {
		memset(device_control(*device), 0, 8 * OOBMSM_PACKAGE);
		memset(*device + OOBMSM_OCCUPANCY / 8, 0, 8 * OOBMSM_MAX_RMIDS);
		zero_counters(*device);
		if (!device_control(*device)[OOBMSM_FUNCTION])
			copy_tables(*device, false);
	}
}

static void access_control(char **arg)
{
	static const char *const names[] = {
		"reads", "narrow-reads", "writes", "paused", "all-ones", "stopped", "lossy",
		"no-traffic", "read-ns", "physical-rows", NULL
	};
	__u64 *word = device_control(device_find(to_u64(arg[0]), 0)) + choice(arg[1], names);

	if (arg[2])
		*word = to_u64(arg[2]);
	else
		printf("%llu\n", *word);
}

static void set_cpu(char **arg)
{
	__u64 cpu = to_u64(arg[0]) % OOBMSM_MAX_CPUS;

	for (__u64 **device = device_all(); *device; device++) {
		device_control(*device)[OOBMSM_MILLIWATTS + cpu] = to_u64(arg[1]);
		device_control(*device)[OOBMSM_MB_PER_S + cpu] = to_u64(arg[2]);
	}
}

static void access_table(char **arg)
{
	__u64 *device = device_find(to_u64(arg[0]), 0);
	__u32 *word = (__u32 *)device + to_u64(arg[1]) / 4;

	if (arg[2]) {
		copy_tables(device, true);
		*word = to_u64(arg[2]);
	} else {
		printf("%#x\n", *word);
	}
}

int main(int argc, char **argv)
{
	const char *command = argc > 1 ? argv[1] : "";
	char **arg = argv + 2;

	argc -= 2;
	if (!strcmp(command, "set") && argc == 6)
		set_count(counter(arg), to_u64(arg[5]));
	else if (!strcmp(command, "add") && argc == 6)
		set_count(counter(arg), *counter(arg) + to_u64(arg[5]));
	else if (!strcmp(command, "valid") && argc == 5)
		*counter(arg) |= OOBMSM_VALID;
	else if (!strcmp(command, "invalid") && argc == 5)
		*counter(arg) &= ~OOBMSM_VALID;
	else if (!strcmp(command, "joules") && argc == 2)
		print_joules(arg[0], arg[1]);
	else if (!strcmp(command, "cpu-joules") && argc == 1)
		print_cpu_joules(arg[0]);
	else if (!strcmp(command, "occupy") && argc == 3)
		occupy(arg);
	else if (!strcmp(command, "status") && argc == 5)
		device_status(to_u64(arg[0]), kind(arg[1]), to_u64(arg[2]))[to_u64(arg[3])] =
			to_u64(arg[4]);
	else if (!strcmp(command, "control") && (argc == 2 || argc == 3))
		access_control(arg);
	else if (!strcmp(command, "cpu") && argc == 3)
		set_cpu(arg);
	else if (!strcmp(command, "table") && (argc == 2 || argc == 3))
		access_table(arg);
	else if (!strcmp(command, "pause"))
		pause_all();
	else if (!strcmp(command, "reset"))
		reset_all();
	else
		errx(2, "%s", usage);
	return 0;
}
