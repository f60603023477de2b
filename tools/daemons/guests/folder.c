// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whatever is in a folder may be a guest's work, so no file there is opened and no link followed.
 * Each file is made outside, where no guest can see half of it, and is then renamed into place.
 */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "folder.h"

/* No VM has this name. */
#define ASIDE	".new"

#define PACKAGE	"intel-rapl:0"
#define CORE	"intel-rapl:0:0"

/* The descriptor of a folder, which is made if need be; or -1. */
static int enter(int parent, const char *name)
{
	if (parent < 0)
		return -1;
	mkdirat(parent, name, 0755);
	return openat(parent, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static bool put_file(int folders, int dir, const char *name, const char *line)
{
	int fd __free(fd) = -1;

	unlinkat(folders, ASIDE, 0);
	fd = openat(folders, ASIDE, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0444);
	return fd >= 0 && dprintf(fd, "%s\n", line) > 0 && !renameat(folders, ASIDE, dir, name);
}

static bool put_link(int folders, int dir, const char *name, const char *target)
{
	unlinkat(folders, ASIDE, 0);
	return !symlinkat(target, folders, ASIDE) && !renameat(folders, ASIDE, dir, name);
}

static bool put_zone(int folders, int zone, const char *name)
{
	/* To its readers, a folder becomes a zone when it has a name. */
	return zone >= 0 && put_file(folders, zone, "max_energy_range_uj", GUEST_RANGE) &&
	       put_file(folders, zone, "name", name);
}

/*
 * Readers want a package, and all that we tell of it is its cores. Scaphandre and node_exporter
 * look for the two side by side, pyJoules for one inside the other, and CodeCarbon for "subsystem".
 */
static bool put_layout(int folders, int top, int package)
{
	int core __free(fd) = -1;
	int type __free(fd) = -1;

	core = enter(package, CORE);
	type = enter(top, "intel-rapl");
	return core >= 0 && type >= 0 && put_link(folders, core, "energy_uj", "../energy_uj") &&
	       put_zone(folders, core, "core") && put_zone(folders, package, "package-0") &&
	       put_link(folders, top, CORE, PACKAGE "/" CORE) &&
	       put_link(folders, type, PACKAGE, "../" PACKAGE) &&
	       put_link(folders, type, "subsystem", "..");
}

bool folder_make(int folders, const char *name)
{
	int top = enter(folders, name);

	return top >= 0 && !close(top);
}

bool folder_write(int folders, const char *name, __u64 microjoules, bool lay_out)
{
	char *count __free(malloc) = xasprintf("%llu", microjoules);
	int top __free(fd) = -1;
	int package __free(fd) = -1;

	top = enter(folders, name);
	package = enter(top, PACKAGE);
	return package >= 0 && put_file(folders, package, "energy_uj", count) &&
	       (!lay_out || put_layout(folders, top, package));
}
