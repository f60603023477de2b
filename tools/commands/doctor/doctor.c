// SPDX-License-Identifier: GPL-2.0-only
/* aet doctor: from the hardware up to the groups, one line a check, with the cure. */
#include <errno.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "doctor.h"
#include "lib/table/table.h"

/* With fewer RMIDs than this percentage left, the next few groups may get none. */
#define FEW_RMIDS_PERCENT 10

#define DKMS_KEY	"/var/lib/dkms/mok.pub"
#define UBUNTU_KEY	"/var/lib/shim-signed/mok/MOK.der"
#define ENROL(key)	"'mokutil --import " key "', reboot, and choose Enroll MOK"

static const char help[] =
	"Usage: aet doctor [--self-test] [--report] [-j]\n"
	"Check the hardware, the module, the mounts and the groups. Exit with 1 if a check fails.\n"
	"\n"
	"      --self-test  spin on each package in a group of its own, and check the energy\n"
	"      --report     also print what a bug report needs\n"
	"  -j, --json       JSON\n"
	"  -h, --help\n";

static bool failed;
/* With --json, the checks so far. */
static struct json_object *checks;

static void print_verdict(enum verdict kind, const char *check, const char *escaped)
{
	static const char *const words[] = { "ok", "warn", "FAIL" };
	static const char *const colours[] = { "\033[32m", "\033[33m", "\033[1;31m" };
	bool colour = wants_colour(stdout);
	struct json_object *object;

	failed |= kind == FAIL;
	if (!checks) {
		printf("%s%-4s%s  %-11s  %s\n", colour ? colours[kind] : "", words[kind],
		       colour ? "\033[0m" : "", check, escaped);
		return;
	}
	object = json_append(checks, json_object_new_object());
	json_add(object, "check", json_text(check));
	json_add(object, "verdict", json_text(kind == FAIL ? "fail" : words[kind]));
	json_add(object, "text", json_object_new_string(escaped));
}

void verdict(enum verdict kind, const char *check, const char *format, ...)
{
	char raw[1024], escaped[AET_ESCAPED_SIZE(sizeof(raw))];
	va_list args;

	va_start(args, format);
	vsnprintf(raw, sizeof(raw), format, args);
	va_end(args);
	aet_escape(escaped, raw);
	print_verdict(kind, check, escaped);
}

void verdict_of_failure(enum verdict kind, const char *check)
{
	print_verdict(kind, check, aet_error());
}

bool is_telemetry_function(const char *dir)
{
	char *vendor __free(malloc) = read_file("%s/vendor", dir);
	char *device __free(malloc) = read_file("%s/device", dir);

	return vendor && device && !strcmp(vendor, "0x8086") &&
	       (!strcmp(device, "0x09a7") || !strcmp(device, "0x09a1"));
}

/* Returns whether the other checks have anything to look at. */
static bool check_hardware(void)
{
	bool resctrl = !access(RESCTRL_DIR, F_OK);
	size_t count = 0;
	glob_t found = {};

	glob("/sys/bus/pci/devices/*", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		count += is_telemetry_function(found.gl_pathv[i]);
	globfree(&found);
	if (count)
		verdict(GOOD, "hardware", "%zu telemetry function(s) on PCI", count);
	else
		verdict(FAIL, "hardware", "no PCI function 8086:09a7 or 8086:09a1; %s",
			"AET needs a Xeon from Clearwater Forest on, and no virtual machine");
	if (!resctrl)
		verdict(FAIL, "resctrl", "this CPU or kernel has none; %s",
			"it needs CONFIG_X86_CPU_RESCTRL, and RDT enabled in the BIOS");
	return count;
}

static bool wants_signed_modules(void)
{
	char *lockdown __free(malloc) = read_file("/sys/kernel/security/lockdown");
	char *enforced __free(malloc) = read_file("/sys/module/module/parameters/sig_enforce");

	return (lockdown && !strstr(lockdown, "[none]")) || (enforced && !strcmp(enforced, "Y"));
}

static bool check_module(const struct aet *aet)
{
	struct aet_regions *regions __free(regions) = NULL;
	bool served = false;

	if (access(SYSFS_DIR, F_OK)) {
		if (aet)
			verdict(GOOD, "module", "not loaded; Linux's own driver serves, %s",
				"with no totals and no word of lost data");
		else if (wants_signed_modules())
			verdict(FAIL, "module", "intel_aet is not loaded, and %s; if %s, run %s",
				"this kernel takes only signed modules",
				"'modprobe intel_aet' says that the key was rejected",
				access(UBUNTU_KEY, F_OK) ? ENROL(DKMS_KEY) : ENROL(UBUNTU_KEY));
		else
			verdict(FAIL, "module",
				"intel_aet is not loaded; run 'modprobe intel_aet'");
		return aet;
	}
	verdict(GOOD, "module", "intel_aet is loaded");
	must(aet_regions_read(&regions));
	check_regions(regions);
	for (size_t i = 0; i < regions->count; i++)
		served |= aet_regions_get(regions, i)->served;
	if (served)
		check_aggregators(regions);
	return served || aet;
}

static bool check_permissions(const struct aet *aet, struct aet_snapshot **snapshot)
{
	char *groups __free(malloc) = xasprintf("%s/mon_groups", aet_info(aet)->mount);
	int err = aet_snapshot_read(aet, snapshot);

	if (err)
		verdict_of_failure(FAIL, err == -EACCES ? "permissions" : "counters");
	else if (access(groups, W_OK))
		verdict(WARN, "permissions", "you can read counters but not make groups (%m); %s",
			"use sudo, or see 'Measuring without root' in aet(1)");
	else
		verdict(GOOD, "permissions", "you can read counters and make groups");
	return !err;
}

static void check_packages(const struct aet_snapshot *snapshot)
{
	const struct aet_group *root = aet_snapshot_find_id(snapshot, AET_ROOT_ID);
	int event = aet_snapshot_find_event(snapshot, AET_ENERGY_EVENT);
	struct aet_topology topology;
	bool all = true;

	must(aet_topology_read(snapshot, &topology));
	for (size_t i = 0; i < topology.count; i++) {
		if (aet_group_count(root, topology.packages[i].id, event).known)
			continue;
		verdict(FAIL, "packages", "package %d gives no energy; %s", topology.packages[i].id,
			"mend its regions, or send us 'aet doctor --report'");
		all = false;
	}
	if (all)
		verdict(GOOD, "packages", "all %zu give energy", topology.count);
}

static void check_rmids(const struct aet *aet, const struct aet_snapshot *snapshot)
{
	const struct aet_group *group;
	unsigned int offered, counted;
	long usable, left;

	aet_rmids(aet, &offered, &counted);
	usable = counted < offered ? counted : offered;
	left = usable;
	for (size_t i = 0; (group = aet_snapshot_group(snapshot, i)); i++)
		left -= group->exists && group->rmid < usable;
	if (100 * left < FEW_RMIDS_PERCENT * usable)
		verdict(left > 0 ? WARN : FAIL, "RMIDs", "%ld of %ld are left; %s", left, usable,
			"'aet remove --empty' frees those that have no task or CPU");
	else
		verdict(GOOD, "RMIDs", "%ld of %ld are left", left, usable);
	if (offered > counted && aet_info(aet)->source == AET_SOURCE_AETFS)
		verdict(WARN, "RMIDs", "resctrl hands out %u, but only %u have all counters; %s",
			offered, counted, "make groups with 'aet run', which picks those");
}

static bool is_unmeasured(const struct aet_snapshot *snapshot, const struct aet_group *group)
{
	for (size_t i = 0; i < snapshot->nr_packages; i++) {
		if (aet_group_count(group, snapshot->packages[i], -1).flags & AET_UNMEASURED)
			return true;
	}
	return false;
}

static void check_groups(const struct aet *aet, const struct aet_snapshot *snapshot)
{
	size_t count = 0, ailing = 0;

	for (size_t i = 0; i < snapshot->nr_groups; i++) {
		const struct aet_group *group = aet_snapshot_group(snapshot, i);

		if (!group->exists)
			continue;
		count++;
		if (aet_group_is_orphan(aet, group->path))
			verdict(WARN, "groups", "%s was left by a killed measurement; %s",
				group->path, "the next one removes it, or use rmdir");
		else if (is_unmeasured(snapshot, group))
			verdict(WARN, "groups", "%s has use that could not be counted; %s",
				group->path,
				group->kind == AET_GROUP_MONITOR ? "make it again with 'aet run'" :
				"its total is too low, so rely on differences from now on");
		else
			continue;
		ailing++;
	}
	if (!ailing)
		verdict(GOOD, "groups", "%zu, none unmeasured or orphaned", count);
}

/* @aet is NULL if there is no mount. */
static void examine(const struct aet *aet, bool test)
{
	struct aet_snapshot *snapshot __free(snapshot) = NULL;
	struct aet *again __free(context) = NULL;

	if ((!check_hardware() && !aet) || !check_module(aet))
		return;
	if (!aet && aet_open(NULL, &again)) {
		verdict_of_failure(FAIL, "mount");
		return;
	}
	aet = aet ?: again;
	verdict(GOOD, "mount", "%s on %s",
		aet_info(aet)->source == AET_SOURCE_AETFS ? "aetfs" : "resctrl",
		aet_info(aet)->mount);
	if (!check_permissions(aet, &snapshot))
		return;
	check_packages(snapshot);
	check_rmids(aet, snapshot);
	check_groups(aet, snapshot);
	check_neighbours(snapshot);
	check_following(aet, snapshot);
	check_zones();
	check_history();
	if (test)
		self_test(aet);
}

static void examine_as_json(const struct aet *aet, bool test, bool report)
{
	struct json_object *document = json_document("doctor");

	checks = json_add(document, "checks", json_object_new_array());
	examine(aet, test);
	json_add(document, "ok", json_object_new_boolean(!failed));
	if (report) {
		char *text __free(malloc) = NULL;
		size_t length;
		FILE *out = allocated(open_memstream(&text, &length));

		print_bug_report(out, aet);
		fclose(out);
		json_add(document, "report", json_object_new_string(text));
	}
	json_print(stdout, document, false);
}

int command_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "self-test", no_argument, NULL, 't' },
		{ "report", no_argument, NULL, 'r' },
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	bool test = false, report = false, json = false;
	int option;

	struct aet *aet __free(context) = NULL;

	while ((option = next_option(argc, argv, "j", options, help)) != -1) {
		test |= option == 't';
		report |= option == 'r';
		json |= option == 'j';
	}
	refuse_operands(argc, argv);
	aet_open(NULL, &aet);
	if (json)
		examine_as_json(aet, test, report);
	else
		examine(aet, test);
	if (report && !json)
		print_bug_report(stdout, aet);
	return failed;
}
