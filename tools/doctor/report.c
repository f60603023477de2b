// SPDX-License-Identifier: GPL-2.0-only
/* What a bug report from real hardware needs. It has no host name, serial number or group name. */
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/utsname.h>

#include "doctor.h"

/* From syslog(2). */
#define SYSLOG_ACTION_READ_ALL		3
#define SYSLOG_ACTION_SIZE_BUFFER	10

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
	}
	fputs("\n== Kernel log\n", out);
	print_kernel_log(out);
}
