// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <stdio.h>
#include <string.h>

#include "activity.h"
#include "nodes.h"

#define L3_PREFIX "mon_L3_"

/* A CPU never changes its package, and this would be a file for each at every step. */
static int package_of(unsigned int cpu)
{
	static int *known;	/* 1 + the package */
	static size_t nr_known;
	char *text;

	while (nr_known <= cpu)
		append(&known, &nr_known, sizeof(*known));
	if (!known[cpu]) {
		text = read_file(CPUS_DIR "/cpu%u/topology/physical_package_id", cpu);
		known[cpu] = text ? atoi(text) + 1 : 0;
		free(text);
	}
	return known[cpu] - 1;
}

void activity_read_time(const struct mark *before, struct mark *mark)
{
	char *text __free(malloc) = read_file("/proc/stat");
	struct mark offline __free(mark) = {};
	char *rest = text;

	/* The first line is the sum of the others. */
	for (strsep(&rest, "\n"); rest;) {
		__u64 user, nice, system, irq, softirq;
		unsigned int cpu;

		if (sscanf(strsep(&rest, "\n"), "cpu%u %llu %llu %llu %*u %*u %llu %llu", &cpu,
			   &user, &nice, &system, &irq, &softirq) != 6)
			break;
		mark_add(mark, (struct counter){
			.kind = COUNTER_BUSY_TIME, .package = package_of(cpu), .id = cpu,
			.at.value = user + nice + system + irq + softirq,
		});
	}
	/* A CPU that has gone offline is not listed, and is as idle as can be. */
	mark_sort(mark);
	for (size_t i = 0; !strcmp(before->boot, mark->boot) && i < before->nr_counters; i++) {
		const struct counter *old = &before->counters[i];

		if (old->kind == COUNTER_BUSY_TIME &&
		    !mark_find(mark, old->kind, old->package, old->id))
			mark_add(&offline, *old);
	}
	mark_merge(mark, &offline);
}

struct survey {
	const struct accounts *accounts;
	const struct aet_snapshot *snapshot;
	const struct mark *before;	/* NULL if it is of another epoch */
	const char *mount;
	struct dirent **caches;
	int nr_caches;
	struct mark found, lenders;
};

static int is_cache(const struct dirent *entry)
{
	return !strncmp(entry->d_name, L3_PREFIX, strlen(L3_PREFIX));
}

/* With its monitor groups'. False unless every cache gives a number. */
static bool read_bytes(const struct survey *survey, const struct aet_group *group, __u64 *sum)
{
	for (int i = 0; i < survey->nr_caches; i++) {
		char *text __free(malloc) =
			read_file("%s%s/mon_data/%s/mbm_total_bytes", survey->mount, group->path,
				  survey->caches[i]->d_name);

		if (!text || *text < '0' || *text > '9')
			return false;
		*sum += strtoull(text, NULL, 10);
	}
	return survey->nr_caches > 0;
}

static struct counter core_of(const struct survey *survey, const struct aet_group *group)
{
	struct counter core = { .kind = COUNTER_GROUP_CORE, .id = group->id };

	for (size_t p = 0; p < survey->snapshot->nr_packages; p++)
		core.at.value += aet_group_count(group, survey->snapshot->packages[p],
						 survey->accounts->event).value;
	return core;
}

/* Each read interrupts a CPU, so a group that has not run is spared it. */
static const struct counter *if_unchanged(const struct survey *survey, struct counter core)
{
	const struct counter *old =
		survey->before ? mark_find(survey->before, core.kind, 0, core.id) : NULL;

	if (!old || old->at.value != core.at.value)
		return NULL;
	return mark_find(survey->before, COUNTER_TRAFFIC, 0, core.id);
}

static bool subtract_children(const struct survey *survey, __u64 id, __u64 *bytes)
{
	const struct aet_group *child;

	for (size_t i = 0; (child = aet_snapshot_group(survey->snapshot, i)); i++) {
		const struct counter *its;

		if (!child->exists || child->parent != id)
			continue;
		its = mark_find(&survey->found, COUNTER_TRAFFIC, 0, child->id);
		if (!its || its->at.value > *bytes)
			return false;
		*bytes -= its->at.value;
	}
	return true;
}

static void read_groups(struct survey *survey, enum aet_group_kind kind, bool without_root)
{
	struct mark found __free(mark) = {};
	const struct aet_group *group;

	for (size_t i = 0; (group = aet_snapshot_group(survey->snapshot, i)); i++) {
		struct counter traffic = { .kind = COUNTER_TRAFFIC, .id = group->id }, core;
		const struct counter *same;

		if (!group->exists || group->kind != kind ||
		    (without_root && group->id == AET_ROOT_ID) ||
		    mark_find(&survey->lenders, COUNTER_TRAFFIC, 0, group->id))
			continue;
		core = core_of(survey, group);
		mark_add(&found, core);
		same = if_unchanged(survey, core);
		if (same)
			mark_add(&found, *same);
		else if (read_bytes(survey, group, &traffic.at.value) &&
			 (kind == AET_GROUP_MONITOR ||
			  subtract_children(survey, group->id, &traffic.at.value)))
			mark_add(&found, traffic);
	}
	mark_sort(&found);
	mark_merge(&survey->found, &found);
}

/* A lender's traffic lacks its borrowers', so it has to be estimated. */
static void find_lenders(struct survey *survey)
{
	for (size_t i = 0; i < survey->accounts->count; i++) {
		const struct account *account = &survey->accounts->all[i];

		if (account->lends && account->group)
			mark_add(&survey->lenders, (struct counter){
				.kind = COUNTER_TRAFFIC, .id = account->group->id
			});
	}
	mark_sort(&survey->lenders);
}

static bool traffic_is_wrong(const struct survey *survey)
{
	static enum snc snc;
	static bool known;

	if (!known || !survey->before)
		snc = snc_detect(CPUS_DIR, survey->mount);
	known = true;
	return snc == SNC_UNKNOWN;
}

bool activity_read_traffic(const struct aet *aet, const struct accounts *accounts,
			   const struct mark *before, struct mark *mark)
{
	const struct aet_snapshot *snapshot = accounts->snapshot;
	struct survey survey = {
		.accounts = accounts, .snapshot = snapshot, .mount = aet_info(aet)->mount
	};

	char *dir __free(malloc) = xasprintf("%s/mon_data", survey.mount);

	survey.before = strcmp(before->epoch, snapshot->epoch) ? NULL : before;
	if (traffic_is_wrong(&survey))
		return false;
	survey.nr_caches = scandir(dir, &survey.caches, is_cache, NULL);
	find_lenders(&survey);
	read_groups(&survey, AET_GROUP_MONITOR, false);
	read_groups(&survey, AET_GROUP_CONTROL, mark->following);
	mark_sort(mark);
	mark_merge(mark, &survey.found);
	while (survey.nr_caches > 0)
		free(survey.caches[--survey.nr_caches]);
	free(survey.caches);
	free_mark(&survey.found);
	free_mark(&survey.lenders);
	return true;
}
