// SPDX-License-Identifier: MIT
#include "path.h"

bool aet_path_is_monitor(const char *path)
{
	return strstr(path, MON_GROUPS);
}

void aet_path_control(const char *path, char *control)
{
	int length = (strstr(path, MON_GROUPS) ?: strchr(path, '\0')) - path;

	snprintf(control, AET_PATH_SIZE, "%.*s", length ?: 1, path);
}

/* A rename can put a newline in a name, so this allows one. */
static bool is_name(const char *name)
{
	return *name && strlen(name) <= NAME_MAX && !strchr(name, '/') && strcmp(name, ".") &&
	       strcmp(name, "..") && strcmp(name, "mon_groups");
}

int aet_path_monitor(const char *control, const char *name, char *path)
{
	if (!is_name(name) || strchr(name, '\n'))
		return fail(EINVAL, "'%s' cannot name a group; use 1 to %d bytes, %s",
			    name, NAME_MAX,
			    "without '/' or a newline, other than '.', '..' and 'mon_groups'");
	snprintf(path, AET_PATH_SIZE, "%s" MON_GROUPS "%s", strcmp(control, "/") ? control : "",
		 name);
	return path_check(path);
}

int path_check(const char *path)
{
	const char *monitor = strstr(path, MON_GROUPS);
	char control[AET_PATH_SIZE];

	aet_path_control(path, control);
	if (*path != '/' || (control[1] && !is_name(control + 1)) ||
	    (monitor && !is_name(monitor + strlen(MON_GROUPS))))
		return fail(EINVAL, "'%s' is not the path of a group; see 'aet list'", path);
	return 0;
}

char *group_file(const struct aet *aet, const char *path, const char *name, char *file)
{
	snprintf(file, PATH_MAX, "%s%s%s%s", aet->mount, path, *name ? "/" : "", name);
	return file;
}
