// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <pwd.h>

#include "claim.h"
#include "learn.h"
#include "lib/workload/labels.h"

/* A label with a longer value is left out. */
#define MAX_LABEL_LENGTH 255

struct user {
	struct passwd entry;
	char texts[16384];
};

static bool find_user(uid_t uid, struct user *user)
{
	struct passwd *found = NULL;

	getpwuid_r(uid, &user->entry, user->texts, sizeof(user->texts), &found);
	return found;
}

bool learn_user(struct identity *identity, uid_t uid)
{
	struct user user;

	if (find_user(uid, &user))
		return identity_learn(identity, ATTR_USER, user.entry.pw_name);
	if (!*workload_get(&identity->workload, ATTR_USER))
		workload_set(&identity->workload, ATTR_USER, "%u", uid);
	return false;
}

char *user_home(uid_t uid)
{
	struct user user;

	return find_user(uid, &user) ? xstrdup(user.entry.pw_dir) : NULL;
}

bool learn_chosen(struct identity *identity, enum attribute attribute, const char *value)
{
	if (!identity->maker || !value || !*value)
		return identity_learn(identity, attribute, value);
	learn_user(identity, identity->uid);
	workload_set(&identity->workload, attribute, "%s/%.*s",
		     workload_get(&identity->workload, ATTR_USER), NAME_MAX, value);
	return true;
}

unsigned int learn_container(const struct host *host, struct identity *identity, const char *name)
{
	char *short_id __free(malloc) = allocated(strndup(identity->id, SHORT_ID_LENGTH));
	bool found = identity_learn(identity, ATTR_CONTAINER, name);

	name = workload_get(&identity->workload, ATTR_CONTAINER);
	learn_chosen(identity, ATTR_NAME, *name ? name : short_id);
	learn_size(host, identity);
	return LOOK_UP_REPEAT | (found ? LOOK_UP_COMPLETE : 0);
}

static const char *label_in(struct json_object *labels, const char *key)
{
	return text_at(json_object_object_get(labels, key), "");
}

static int compare_texts(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

char *labels_kept(const char *wanted, struct json_object *labels)
{
	char *list __free(malloc) = xstrdup(wanted ?: DEFAULT_LABELS);
	struct texts keys __free(texts) = {};
	char *kept = NULL;

	/* In order, so that the same labels are the same text however they were asked for. */
	for (char *rest = list; rest;)
		texts_add(&keys, xstrdup(strsep(&rest, ", ")));
	qsort(keys.all, keys.count, sizeof(*keys.all), compare_texts);
	for (size_t i = 0; i < keys.count; i++) {
		const char *value = label_in(labels, keys.all[i]);

		if (value && strlen(value) <= MAX_LABEL_LENGTH &&
		    (!i || strcmp(keys.all[i], keys.all[i - 1])))
			labels_add(&kept, keys.all[i], value);
	}
	return kept;
}

void learn_labels(const struct host *host, struct identity *identity, struct json_object *labels)
{
	char *kept __free(malloc) = identity->maker ? NULL : labels_kept(host->labels, labels);

	learn_chosen(identity, ATTR_PROJECT, label_in(labels, "com.docker.compose.project"));
	identity_learn(identity, ATTR_LABELS, kept);
}

/* Of a list such as "0-3,8". */
static long count_cpus(char *list)
{
	long count = 0;

	while (list && *list) {
		char *range = strsep(&list, ",");
		long first = strtol(range, &range, 10);

		count += *range == '-' ? strtol(range + 1, NULL, 10) - first + 1 : 1;
	}
	return count;
}

void learn_size(const struct host *host, struct identity *identity)
{
	const char *cgroup = workload_get(&identity->workload, ATTR_CGROUP);

	char *set __free(malloc) = read_file("%s%s/cpuset.cpus", host->cgroups, cgroup);
	char *max __free(malloc) = read_file("%s%s/cpu.max", host->cgroups, cgroup);
	double cpus = count_cpus(set) ?: INFINITY;
	unsigned long quota, period;

	/* What a user gives to a container comes out of the user's own. */
	if (identity->maker || (!set && !max))
		return;
	if (max && sscanf(max, "%lu %lu", &quota, &period) == 2 && period)
		cpus = fmin(cpus, (double)quota / period);
	if (isinf(cpus))
		workload_set(&identity->workload, ATTR_CPUS, "%s", "");
	else
		learn_cpus(identity, cpus);
}

void learn_cpus(struct identity *identity, double cpus)
{
	if (cpus > 0 && isfinite(cpus))
		workload_set(&identity->workload, ATTR_CPUS, "%g", cpus);
}
