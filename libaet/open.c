// SPDX-License-Identifier: MIT
/* Finding the mount: aetfs before resctrl, and writable before read-only. */
#include <mntent.h>
#include <unistd.h>

#include "context.h"
#include "process.h"

static bool has_info(const char *mount, const char *name)
{
	char file[PATH_MAX];

	snprintf(file, sizeof(file), "%s" INFO_DIR "/%s", mount, name);
	return !access(file, F_OK);
}

/* Judge by the files: a mount can be covered by another, or show only one group. */
static bool has_counters(const char *mount, bool aetfs)
{
	return strlen(mount) < MOUNT_SIZE && has_info(mount, "mon_features") &&
	       has_info(mount, "snapshot") == aetfs;
}

static void choose(struct aet *aet, const char *mount, bool aetfs, bool totals)
{
	snprintf(aet->mount, sizeof(aet->mount), "%s", mount);
	aet->totals = totals;
	aet->info = (struct aet_info){ aet->mount, aetfs ? AET_SOURCE_AETFS : AET_SOURCE_LINUX };
}

static int explain_absence(bool resctrl_mounted)
{
	struct aet_regions *regions;
	bool served = false;

	if (access(RESCTRL_DIR, F_OK))
		return fail(ENODEV, "this CPU or kernel has no resctrl; run 'aet doctor'");
	if (access(SYSFS_DIR, F_OK))
		return fail(ENODEV, "the intel_aet module is not loaded; run 'modprobe intel_aet'");
	if (aet_regions_read(&regions))
		return -ENOMEM;
	for (size_t i = 0; i < regions->count; i++)
		served |= aet_regions_get(regions, i)->served;
	aet_regions_free(regions);
	if (!served)
		return fail(ENODEV, "the module serves no AET hardware here; run 'aet doctor'");
	return fail(ENOENT, "aetfs is not mounted; run '%smount -t aetfs %s %s'",
		    resctrl_mounted ? "" : "mount -t resctrl none " RESCTRL_DIR " && ",
		    RESCTRL_DIR, RESCTRL_DIR);
}

static int search(FILE *table, const char *wanted, struct aet *aet)
{
	bool resctrl_mounted = false, aetfs;
	int best_rank = 0, rank;
	char line[2 * PATH_MAX];
	struct mntent entry;

	while (getmntent_r(table, &entry, line, sizeof(line))) {
		aetfs = !strcmp(entry.mnt_type, "aetfs");
		if (!aetfs && strcmp(entry.mnt_type, "resctrl"))
			continue;
		resctrl_mounted |= !aetfs && !strcmp(entry.mnt_dir, RESCTRL_DIR);
		if (wanted && strcmp(entry.mnt_dir, wanted))
			continue;
		rank = 1 + 2 * aetfs + !hasmntopt(&entry, "ro");
		if (rank < best_rank || !has_counters(entry.mnt_dir, aetfs))
			continue;
		best_rank = rank;
		choose(aet, entry.mnt_dir, aetfs, aetfs && !hasmntopt(&entry, "raw"));
	}
	if (best_rank)
		return 0;
	if (!wanted)
		return explain_absence(resctrl_mounted);
	aetfs = has_info(wanted, "snapshot");
	if (!has_counters(wanted, aetfs))
		return fail(ENOENT, "%s has no AET counters; correct or unset AET_MOUNT", wanted);
	choose(aet, wanted, aetfs, false);
	return 0;
}

static int find_mount(struct aet *aet, const char *wanted)
{
	FILE *table = setmntent("/proc/self/mounts", "re");
	int err;

	if (!table)
		return fail(errno, "cannot read /proc/self/mounts: %m; mount /proc");
	err = search(table, wanted && *wanted ? wanted : NULL, aet);
	endmntent(table);
	return err;
}

static int check_options(const struct aet_options *options)
{
	if (options->size < offsetof(struct aet_options, mount) + sizeof(options->mount))
		return fail(EINVAL, "the options have %zu bytes; set their size to their sizeof",
			    options->size);
	for (size_t i = sizeof(*options); i < options->size; i++) {
		if (((const char *)options)[i])
			return fail(E2BIG, "an option is newer than this library; update libaet");
	}
	return 0;
}

int aet_open(const struct aet_options *options, struct aet **result)
{
	int err = options ? check_options(options) : 0;
	struct aet *aet;

	*result = NULL;
	if (err)
		return err;
	aet = calloc(1, sizeof(*aet));
	if (!aet)
		return no_memory();
	err = find_mount(aet, (options ? options->mount : NULL) ?: secure_getenv("AET_MOUNT"));
	if (err)
		free(aet);
	else
		*result = aet;
	return err;
}

void aet_close(struct aet *aet)
{
	if (aet && aet->process)
		process_close(aet->process);
	free(aet);
}
