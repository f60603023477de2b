// SPDX-License-Identifier: GPL-2.0-only
/* Whether the machine has AET, and a driver for it. */
#include <cpuid.h>
#include <glob.h>
#include <unistd.h>

#include "cli/error.h"
#include "machine.h"
#include "regions.h"
#include "verdict.h"

#define CPUID_HYPERVISOR BIT(31)
#define POWERCAP_DIR	"/sys/class/powercap"
#define DKMS_KEY	"/var/lib/dkms/mok.pub"
#define UBUNTU_KEY	"/var/lib/shim-signed/mok/MOK.der"
#define ENROL(key)	"'mokutil --import " key "', reboot, and choose Enroll MOK"

bool is_telemetry_function(const char *dir)
{
	char *vendor __free(malloc) = read_file("%s/vendor", dir);
	char *device __free(malloc) = read_file("%s/device", dir);

	return vendor && device && !strcmp(vendor, "0x8086") &&
	       (!strcmp(device, "0x09a7") || !strcmp(device, "0x09a1"));
}

static bool is_virtual(void)
{
	unsigned int eax, ebx, ecx, edx;

	return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && ecx & CPUID_HYPERVISOR;
}

/* Only its host can measure a VM, and tells it through the folder of "aet guests". */
static void check_guest(void)
{
	static const char *const places[] = { POWERCAP_DIR, "/var/scaphandre" };

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		char *range __free(malloc) =
			read_file("%s/intel-rapl:0/max_energy_range_uj", places[i]);

		if (range && !strcmp(range, GUEST_RANGE)) {
			verdict(GOOD, "guest", "the host shares this VM's core energy in %s, %s",
				places[i], "for programs that read RAPL");
			return;
		}
	}
	verdict(WARN, "guest", "this is a VM; %s, and then run 'mount -t 9p -o ro,trans=virtio %s",
		"ask its host's operator to share its energy with 'aet guests'",
		"energy " POWERCAP_DIR "', or the same with '-t virtiofs -o ro'");
}

bool check_hardware(void)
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
	if (!count && is_virtual())
		check_guest();
	else if (!resctrl)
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

bool check_module(const struct aet *aet)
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
