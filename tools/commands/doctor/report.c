// SPDX-License-Identifier: GPL-2.0-only
/* What a bug report from real hardware needs. It has no host name, serial number or group name. */
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/utsname.h>

#include "lib/energy/zones.h"
#include "lib/energy/step.h"
#include "machine.h"
#include "report.h"

/* From syslog(2). */
#define SYSLOG_ACTION_READ_ALL		3
#define SYSLOG_ACTION_SIZE_BUFFER	10

#define REPLAY_FILE	"/sys/kernel/debug/intel_aet/replay"
#define WATCH_NS	NSEC_PER_SEC

static void print_line(FILE *out, const char *label, const char *raw)
{
	char *text __free(malloc) = text_escape(raw);

	fprintf(out, "%s%s%s\n", label, *label ? ": " : "", text);
}

/* Those lines of @text that contain one of @words. It is freed. */
static void print_matches(FILE *out, char *text, const char *const *words)
{
	for (char *rest = text; rest;) {
		char *line = strsep(&rest, "\n");
		const char *const *word = words;

		while (*word && !strstr(line, *word))
			word++;
		for (char *tab = line; (tab = strchr(tab, '\t'));)
			*tab = ' ';
		if (*word)
			print_line(out, "", line);
	}
	free(text);
}

/* Each file that @pattern matches below @dir, on one line. */
static void print_files(FILE *out, const char *dir, const char *pattern)
{
	char *full __free(malloc) = xasprintf("%s/%s", dir, pattern);
	glob_t found = {};

	glob(full, GLOB_BRACE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *text __free(malloc) = read_file("%s", found.gl_pathv[i]) ?: xasprintf("(%m)");

		for (char *end = text; (end = strchr(end, '\n'));)
			*end = ' ';
		print_line(out, found.gl_pathv[i] + strlen(dir) + 1, text);
	}
	globfree(&found);
}

static void print_machine(FILE *out)
{
	char *cpus = read_file("/proc/cpuinfo"), *second = cpus ? strstr(cpus, "\n\n") : NULL;
	struct utsname system;

	uname(&system);
	fprintf(out, "aet: %s\nkernel: %s %s\n", aet_version(), system.release, system.version);
	if (second)
		*second = '\0';
	print_matches(out, cpus,
		      (const char *[]){ "family", "model", "stepping", "microcode", NULL });
	print_files(out, "/sys/class/dmi/id", "{sys_vendor,product_name,bios_version,bios_date}");
	print_files(out, "/sys/devices/system", "{cpu,node}/online");
}

static void print_functions(FILE *out)
{
	glob_t found = {};

	glob("/sys/bus/pci/devices/*", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *files __free(malloc) = xasprintf("%s/{device,revision,numa_node}",
						       basename(found.gl_pathv[i]));

		if (is_telemetry_function(found.gl_pathv[i]))
			print_files(out, "/sys/bus/pci/devices", files);
	}
	globfree(&found);
	print_files(out, "/sys/class/intel_pmt", "telem*/{guid,size}");
}

static void print_kernel_log(FILE *out)
{
	int size = klogctl(SYSLOG_ACTION_SIZE_BUFFER, NULL, 0);
	char *log = xcalloc(size + 1, 1);

	if (size < 0 || klogctl(SYSLOG_ACTION_READ_ALL, log, size) < 0)
		fprintf(out, "(%m; use sudo)\n");
	print_matches(out, log,
		      (const char *[]){ "intel_aet", "aetfs", "resctrl", "intel_vsec", NULL });
}

/* Each package's cores, and the zones around them. */
static void print_power(FILE *out, const struct aet *aet)
{
	static const char *const names[] = {
		[COUNTER_PACKAGE] = "RAPL package", [COUNTER_DRAM] = "RAPL DRAM",
		[COUNTER_PLATFORM] = "RAPL platform",
	};
	struct aet_snapshot *before __free(snapshot) = NULL, *after __free(snapshot) = NULL;
	struct mark first __free(mark) = {}, last __free(mark) = {};
	const struct aet_group *group;
	int event;

	zones_read(&first);
	if (!snapshot_read_energy(aet, &before))
		sleep_ns(WATCH_NS);
	if (!before || snapshot_read_energy(aet, &after)) {
		fprintf(out, "(%s)\n", aet_error());
		return;
	}
	zones_read(&last);
	event = aet_snapshot_find_event(after, AET_ENERGY_EVENT);
	for (size_t p = 0; event >= 0 && p < after->nr_packages; p++) {
		__u64 sum = 0, fallen = 0;

		for (size_t i = 0; (group = aet_snapshot_group(after, i)); i++)
			sum += aet_snapshot_delta(before, after, group, after->packages[p],
						  AET_ENERGY_EVENT, &fallen).value;
		fprintf(out, "package %d, cores: %.6f J\n", after->packages[p],
			aet_event_value(&after->events[event], sum));
	}
	mark_sort(&first);
	for (size_t i = 0; i < last.nr_counters; i++) {
		const struct counter *now = &last.counters[i];
		const struct counter *then = mark_find(&first, now->kind, now->package, now->id);

		if (then && now->range)
			fprintf(out, "package %d, %s: %.6f J\n", now->package, names[now->kind],
				(now->at.value + now->range - then->at.value) % now->range / 1e6);
	}
	if (!last.nr_counters)
		fprintf(out, "(%s)\n", zones_explain_absence());
}

static void print_replay(FILE *out)
{
	char *line __free(malloc) = NULL;
	FILE *in = fopen(REPLAY_FILE, "re");
	size_t size;

	while (in && getline(&line, &size, in) > 0)
		fputs(line, out);
	if (!in || ferror(in))
		fprintf(out, "(%s: %m; it takes root, the module and debugfs)\n", REPLAY_FILE);
	if (in)
		fclose(in);
}

void print_bug_report(FILE *out, const struct aet *aet)
{
	fputs("\n== Machine\n", out);
	print_machine(out);
	fputs("\n== Telemetry functions\n", out);
	print_functions(out);
	fputs("\n== Module\n", out);
	print_files(out, "/sys/module/intel_aet", "{version,srcversion,parameters/*}");
	print_files(out, SYSFS_DIR, "regions/*/*");
	fputs("\n== resctrl\n", out);
	print_matches(out, read_file("/proc/self/mounts"),
		      (const char *[]){ " resctrl ", " aetfs ", NULL });
	if (aet) {
		print_files(out, aet_info(aet)->mount, "info/*_MON/{num_rmids,mon_features}");
		print_files(out, aet_info(aet)->mount, "mon_data/mon_PERF_PKG_*/*");
		fputs("\n== Energy in one second\n", out);
		print_power(out, aet);
	}
	fputs("\n== Kernel log\n", out);
	print_kernel_log(out);
	fputs("\n== Tables and counters\n", out);
	print_replay(out);
}
