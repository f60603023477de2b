// SPDX-License-Identifier: MIT
#include "counter.h"
#include "path.h"

#define PACKAGE_PREFIX "mon_PERF_PKG_"

size_t counter_packages(const struct aet *aet, int *packages, size_t room)
{
	char file[PATH_MAX];
	struct dirent *entry;
	size_t count = 0;

	DIR *dir __free(dir) = opendir(group_file(aet, "/", "mon_data", file));

	while (dir && count < room && (entry = readdir(dir)))
		count += sscanf(entry->d_name, PACKAGE_PREFIX "%d", &packages[count]) == 1;
	return count;
}

char *counter_read(const struct aet *aet, const char *path, int package, const char *event)
{
	return read_file("%s%s/mon_data/" PACKAGE_PREFIX "%02d/%s", aet->mount, path, package,
			 event);
}

/* strtod() would want the decimal point of the program's locale. */
bool counter_parse(char *text, __u64 *whole, double *fraction)
{
	char *decimals = text;
	__u64 digits = 0;

	strsep(&decimals, ".");
	if (!parse_u64(text, whole) || (decimals && !parse_u64(decimals, &digits)))
		return false;
	for (*fraction = digits; decimals && *decimals; decimals++)
		*fraction /= 10;
	return true;
}

int aet_group_read_total(const struct aet *aet, const char *path, int package, const char *event,
			 double *value)
{
	char *text __free(malloc) = NULL;
	int err = path_check(path);
	__u64 whole;

	if (err)
		return err;
	if (!aet->totals)
		return fail(ENODATA, "%s has no totals; mount aetfs without 'raw'", aet->mount);
	text = counter_read(aet, path, package, event);
	if (!text)
		return fail(errno, "cannot read %s of %s: %m; see 'aet list'", event, path);
	if (!counter_parse(text, &whole, value))
		return fail(EIO, "%s of %s is unavailable; run 'aet doctor'", event, path);
	*value += whole;
	return 0;
}

static bool is_unavailable(const struct aet *aet, const char *path, int package, const char *event)
{
	char *text __free(malloc) = counter_read(aet, path, package, event);

	return text && !strcmp(text, "Unavailable");
}

/*
 * It is if the root has a total and the group has none. Raw counters cannot tell:
 * those of an RMID that has never run may be unavailable too.
 */
bool counters_are_lacking(const struct aet *aet, const char *path, bool all)
{
	char *events __free(malloc) = read_file("%s" INFO_DIR "/mon_features", aet->mount);
	int package;

	if (!aet->totals || !events || !counter_packages(aet, &package, 1))
		return false;
	for (char *rest = events; rest;) {
		const char *event = strsep(&rest, "\n");
		bool lacks = is_unavailable(aet, path, package, event) &&
			     !is_unavailable(aet, "/", package, event);

		if (lacks != all)
			return lacks;
	}
	return all;
}
