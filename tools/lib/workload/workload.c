// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <fnmatch.h>

#include "workload.h"

/* Where cAdvisor or kube-state-metrics has a label for the same, ours has its name. */
const struct attribute_info attributes[NR_ATTRIBUTES] = {
	[ATTR_KIND] = { "kind", "kind", true, "service, container, job, vm, user and so on" },
	[ATTR_NAME] = { "name", "workload", true, "what people call it" },
	[ATTR_USER] = { "user", "user", true, "whose session, job or rootless container it is" },
	[ATTR_NAMESPACE] = { "namespace", "namespace", true, "its namespace in Kubernetes" },
	[ATTR_POD] = { "pod", "pod", false, "its pod in Kubernetes" },
	[ATTR_CONTAINER] = { "container", "container", false, "its runtime's name for it" },
	[ATTR_CGROUP] = { "cgroup", "id", false, "its path, as in /proc/PID/cgroup" },
	[ATTR_RUNTIME] = { "runtime", NULL, true, "what runs it, such as docker or slurm" },
	[ATTR_GUEST] = { "guest", NULL, true, "its host's id for a VM or a system container" },
	[ATTR_SLICE] = { "slice", NULL, true, "the slice of systemd that it is in" },
	[ATTR_PROJECT] = { "project", "project", true, "in Compose, Incus or OpenStack" },
	[ATTR_ACCOUNT] = { "account", "account", true, "a job's account in Slurm" },
	[ATTR_LABELS] = { "labels", NULL, true, "some of its labels, as KEY=VALUE,KEY=VALUE" },
	[ATTR_STARTED] = { "started", NULL, true, "when this run of a job began, in UTC" },
	[ATTR_CONTROLLER] = { "controller", "controller", true, "its pod's, as Deployment/web" },
	[ATTR_CPUS] = { "cpus", "cpus", false, "its size: how many CPUs it has been given" },
};

int attribute_find(const char *name)
{
	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		if (tolower(*name) == *attributes[i].name && !strcasecmp(name, attributes[i].name))
			return i;
	}
	return -1;
}

struct column attribute_column(enum attribute attribute, unsigned int formats)
{
	return (struct column){
		.name = attributes[attribute].name, .help = attributes[attribute].help,
		.title = attribute == ATTR_NAME ? "WORKLOAD" : NULL, .formats = formats,
	};
}

void workload_set(struct workload *workload, enum attribute attribute, const char *format, ...)
{
	char *old __free(malloc) = workload->values[attribute];
	va_list args;

	va_start(args, format);
	workload->values[attribute] = vformat(format, args);
	va_end(args);
}

struct workload workload_named(const char *kind, const char *name)
{
	return (struct workload){
		.values = { [ATTR_KIND] = xstrdup(kind), [ATTR_NAME] = xstrdup(name) }
	};
}

struct workload workload_copy(const struct workload *workload)
{
	struct workload copy = *workload;

	for (int i = 0; i < NR_ATTRIBUTES; i++)
		copy.values[i] = copy.values[i] ? xstrdup(copy.values[i]) : NULL;
	return copy;
}

void free_workload(struct workload *workload)
{
	for (int i = 0; i < NR_ATTRIBUTES; i++)
		free(workload->values[i]);
	*workload = (struct workload){};
}

bool workload_is_same(const struct workload *a, const struct workload *b)
{
	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		if (attributes[i].identifies && strcmp(workload_get(a, i), workload_get(b, i)))
			return false;
	}
	return true;
}

bool workload_is_equal(const struct workload *a, const struct workload *b)
{
	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		if (strcmp(workload_get(a, i), workload_get(b, i)))
			return false;
	}
	return true;
}

/* A name can look like a pattern, and people paste it as we print it: escaped. */
static bool matches(const char *value, const char *pattern)
{
	char *pasted __free(malloc) = xstrdup(pattern);

	aet_unescape(pasted);
	return !strcmp(pattern, value) || !strcmp(pasted, value) || !fnmatch(pattern, value, 0) ||
	       !fnmatch(pasted, value, FNM_NOESCAPE);
}

bool workload_matches(const struct workload *workload, enum attribute attribute,
		      const char *pattern)
{
	char *full __free(malloc) = NULL;
	const char *value = workload_get(workload, attribute);

	if (attribute == ATTR_NAME)
		full = xasprintf("%s:%s", workload_get(workload, ATTR_KIND), value);
	return *value && (matches(value, pattern) || (full && matches(full, pattern)));
}

int workload_read(const char *path, struct workload *workload)
{
	struct aet_workload *record __free(malloc) = NULL;
	int err = aet_workload_read(path, &record);

	if (err)
		return err;
	*workload = (struct workload){};
	for (const char *const *pair = record->attributes; *pair; pair += 2) {
		if (attribute_find(pair[0]) >= 0)
			workload_set(workload, attribute_find(pair[0]), "%s", pair[1]);
	}
	return 0;
}

int workload_write(const char *path, const struct workload *workload)
{
	const char *pairs[2 * NR_ATTRIBUTES + 1] = {};
	const struct aet_workload record = {
		.size = sizeof(record), .shared = workload_is(workload, POOL_KIND),
		.attributes = pairs,
	};

	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		pairs[2 * i] = attributes[i].name;
		pairs[2 * i + 1] = workload_get(workload, i);
	}
	return aet_workload_write(path, &record);
}
