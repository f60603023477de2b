// SPDX-License-Identifier: MIT
/* A workload's record: a file named as its groups are, with a key and an escaped value a line. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "error.h"

#define SHARED_LINE "shared\t1\n"

static const struct {
	const char *key;
	size_t offset;
} fields[] = {
	{ "kind", offsetof(struct aet_workload, kind) },
	{ "name", offsetof(struct aet_workload, name) },
	{ "cgroup", offsetof(struct aet_workload, cgroup) },
	{ "user", offsetof(struct aet_workload, user) },
	{ "namespace", offsetof(struct aet_workload, pod_namespace) },
	{ "pod", offsetof(struct aet_workload, pod) },
	{ "container", offsetof(struct aet_workload, container) },
};

static const char **field(const struct aet_workload *workload, size_t index)
{
	return (const char **)((char *)workload + fields[index].offset);
}

bool aet_path_is_followed(const char *path)
{
	const char *name = basename(path);
	size_t length = strlen(AET_WORKLOAD_PREFIX);
	__u64 number;

	return !strncmp(name, AET_WORKLOAD_PREFIX, length) && parse_u64(name + length, &number) &&
	       aet_path_is_monitor(path);
}

static void parse(struct aet_workload *workload, const char **pairs, char *text)
{
	workload->attributes = pairs;
	while (text) {
		char *value = strsep(&text, "\n"), *key = strsep(&value, "\t");

		if (!value)
			continue;
		aet_unescape(value);
		*pairs++ = key;
		*pairs++ = value;
		workload->shared |= !strcmp(key, "shared");
		for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
			if (!strcmp(key, fields[i].key))
				*field(workload, i) = value;
		}
	}
}

int aet_workload_read(const char *path, struct aet_workload **result)
{
	char *text __free(malloc) = NULL;
	struct aet_workload *workload;
	size_t nr_words = 1;
	const char **pairs;

	*result = NULL;
	if (!aet_path_is_followed(path))
		return fail(ENOENT, "%s is not a workload's group; see 'aet list workloads'", path);
	text = read_file(AET_WORKLOAD_DIR "/%s", basename(path));
	if (!text)
		return fail(errno, "cannot read what %s is for: %m; run 'aet doctor'", path);
	for (const char *tab = text; (tab = strchr(tab, '\t')); tab++)
		nr_words += 2;
	workload = calloc(1, sizeof(*workload) + nr_words * sizeof(*pairs) + strlen(text) + 1);
	if (!workload)
		return no_memory();
	workload->size = sizeof(*workload);
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		*field(workload, i) = "";
	pairs = (const char **)(workload + 1);
	parse(workload, pairs, strcpy((char *)(pairs + nr_words), text));
	*result = workload;
	return 0;
}

/* To be freed; NULL for lack of memory. */
static char *format(const struct aet_workload *workload)
{
	const char *own[2 * ARRAY_SIZE(fields) + 1] = {}, *const *pairs = own;
	size_t size = sizeof(SHARED_LINE);
	char *text, *end;

	if (workload->size > offsetof(struct aet_workload, attributes) && workload->attributes)
		pairs = workload->attributes;
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		own[2 * i] = fields[i].key;
		own[2 * i + 1] = *field(workload, i);
	}
	for (size_t i = 0; pairs[i]; i++)
		size += AET_ESCAPED_SIZE(strlen(pairs[i]));
	text = malloc(size);
	if (!text)
		return NULL;
	end = stpcpy(text, workload->shared ? SHARED_LINE : "");
	for (size_t i = 0; pairs[i]; i++) {
		aet_escape(end, pairs[i]);
		end = stpcpy(strchr(end, '\0'), i % 2 ? "\n" : "\t");
	}
	return text;
}

/* Aside and then renamed, so nobody reads half of it. */
int aet_workload_write(const char *path, const struct aet_workload *workload)
{
	char file[PATH_MAX], aside[PATH_MAX + sizeof(".new")];
	bool written;
	int fd;

	char *text __free(malloc) = NULL;

	if (workload->size < offsetof(struct aet_workload, shared) + sizeof(workload->shared) ||
	    !aet_path_is_followed(path))
		return fail(EINVAL, "%s has no workload of that size; see aet.h", path);
	text = format(workload);
	if (!text)
		return no_memory();
	snprintf(file, sizeof(file), AET_WORKLOAD_DIR "/%s", basename(path));
	snprintf(aside, sizeof(aside), "%s.new", file);
	fd = open(aside, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
	written = fd >= 0 && !fchmod(fd, 0644) &&
		  write(fd, text, strlen(text)) == (ssize_t)strlen(text);
	if (fd >= 0)
		close(fd);
	if (!written || rename(aside, file))
		return fail(errno ?: ENOSPC, "cannot write %s: %m; make room in /run", file);
	return 0;
}
