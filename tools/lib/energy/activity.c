// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <stdio.h>
#include <string.h>

#include "activity.h"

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
		text = read_file("/sys/devices/system/cpu/cpu%u/topology/physical_package_id", cpu);
		known[cpu] = text ? atoi(text) + 1 : 0;
		free(text);
	}
	return known[cpu] - 1;
}

static void add_time(struct mark *times, enum counter_kind kind, int package, __u64 ticks)
{
	if (!mark_find(times, kind, package, 0)) {
		mark_add(times, (struct counter){ .kind = kind, .package = package });
		mark_sort(times);
	}
	mark_find(times, kind, package, 0)->at.value += ticks;
}

void activity_read_time(struct mark *mark)
{
	char *text __free(malloc) = read_file("/proc/stat");
	struct mark times __free(mark) = {};
	char *rest = text;

	/* The first line is the sum of the others. */
	for (strsep(&rest, "\n"); rest;) {
		__u64 user, nice, system, idle, iowait, irq, softirq;
		unsigned int cpu;

		if (sscanf(strsep(&rest, "\n"), "cpu%u %llu %llu %llu %llu %llu %llu %llu", &cpu,
			   &user, &nice, &system, &idle, &iowait, &irq, &softirq) != 8)
			break;
		add_time(&times, COUNTER_IDLE_TIME, package_of(cpu), idle + iowait);
		add_time(&times, COUNTER_TIME, package_of(cpu),
			 user + nice + system + idle + iowait + irq + softirq);
	}
	for (size_t i = 0; i < times.nr_counters; i++)
		mark_add(mark, times.counters[i]);
}

struct survey {
	const struct accounts *accounts;
	const struct aet_snapshot *snapshot;
	const struct mark *before;	/* NULL if it is of another epoch */
	const char *mount;
	struct dirent **caches;
	int nr_caches;
	struct mark found;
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

/* Each read interrupts a CPU, so a group that has not run is spared it. */
static const struct counter *if_unchanged(const struct survey *survey,
					  const struct aet_group *group)
{
	int event = aet_snapshot_find_event(survey->snapshot, AET_ENERGY_EVENT);

	for (size_t p = 0; survey->before && p < survey->snapshot->nr_packages; p++) {
		int package = survey->snapshot->packages[p];
		const struct counter *core =
			mark_find(survey->before, COUNTER_CORE, package, group->id);

		if (!core || core->at.value != aet_group_count(group, package, event).value)
			return NULL;
	}
	return survey->before ? mark_find(survey->before, COUNTER_TRAFFIC, 0, group->id) : NULL;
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

static void read_groups(struct survey *survey, enum aet_group_kind kind, bool without_root,
			struct mark *into)
{
	const struct aet_group *group;

	for (size_t i = 0; (group = aet_snapshot_group(survey->snapshot, i)); i++) {
		struct counter traffic = { .kind = COUNTER_TRAFFIC, .id = group->id };
		const struct counter *same;

		/* A lender's traffic lacks its borrowers', so it has to be estimated. */
		if (!group->exists || group->kind != kind || survey->accounts->all[i].lends ||
		    (without_root && group->id == AET_ROOT_ID))
			continue;
		same = if_unchanged(survey, group);
		if (same)
			mark_add(into, *same);
		else if (read_bytes(survey, group, &traffic.at.value) &&
			 (kind == AET_GROUP_MONITOR ||
			  subtract_children(survey, group->id, &traffic.at.value)))
			mark_add(into, traffic);
	}
}

void activity_read_traffic(const struct aet *aet, const struct accounts *accounts,
			   const struct mark *before, struct mark *mark)
{
	const struct aet_snapshot *snapshot = accounts->snapshot;
	struct survey survey = {
		.accounts = accounts, .snapshot = snapshot, .mount = aet_info(aet)->mount
	};

	char *dir __free(malloc) = xasprintf("%s/mon_data", survey.mount);

	survey.before = strcmp(before->epoch, snapshot->epoch) ? NULL : before;
	survey.nr_caches = scandir(dir, &survey.caches, is_cache, NULL);
	read_groups(&survey, AET_GROUP_MONITOR, false, &survey.found);
	read_groups(&survey, AET_GROUP_CONTROL, mark->following, mark);
	for (size_t i = 0; i < survey.found.nr_counters; i++)
		mark_add(mark, survey.found.counters[i]);
	while (survey.nr_caches > 0)
		free(survey.caches[--survey.nr_caches]);
	free(survey.caches);
	free_mark(&survey.found);
}
