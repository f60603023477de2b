// SPDX-License-Identifier: GPL-2.0-only
/*
 * The groups' series.
 *
 * Prometheus takes any fall in a counter for a reset, and counts the whole of it again.
 * A path alone would fall: when a name is used again, when a group is renamed onto it,
 * and in a new epoch. So a series also names the group's life, which is the epoch and its
 * row of the snapshot. That needs no memory, so it holds when the exporter restarts.
 */
#include "groups.h"
#include "metric.h"

/* A workload's label of this name is its cgroup, which has nothing to do with it. */
#define LIFE_LABEL	"id"
#define CREATED		"aet_group_created_timestamp_seconds"

/* One group on one package. */
struct row {
	const struct aet_group *group;
	int package;
	char *labels;
};

struct page {
	FILE *out;
	const struct aet_snapshot *snapshot;
	struct row *rows;
	size_t nr_rows;
};

/*
 * After a walk, the own count of a group that has monitor groups is a difference of
 * readings taken at different times. It falls often, so it cannot be a counter.
 */
static bool can_count(const struct aet_snapshot *snapshot, const struct aet_group *group)
{
	if (snapshot->totals)
		return true;
	/* Nor can a temporary group: it would add series without end, and then vanish. */
	if (group->kind != AET_GROUP_CONTROL)
		return !aet_path_is_temporary(group->path);
	for (size_t i = 0; i < snapshot->nr_groups; i++) {
		if (aet_snapshot_group(snapshot, i)->parent == group->id)
			return false;
	}
	return true;
}

static const char *label_of(const struct aet_group *group)
{
	return group->id == AET_REMOVED_ID ? "(removed)" : group->path;
}

static void add_group(struct page *page, const struct aet_group *group, const char *epoch)
{
	char *path __free(malloc) = text_escape(label_of(group));
	char *name __free(malloc) = metric_quote(path, "\\\"");
	char *labels __free(malloc) =
		xasprintf("group=\"%s\"," LIFE_LABEL "=\"%s-%llu\"", name, epoch, group->id);

	if (group->created)
		fprintf(page->out, CREATED "{%s} %llu.%03llu\n", labels,
			group->created / NSEC_PER_SEC, group->created / NSEC_PER_MSEC % 1000);
	for (size_t i = 0; i < page->snapshot->nr_packages; i++) {
		struct row *row = append(&page->rows, &page->nr_rows, sizeof(*row));

		row->group = group;
		row->package = page->snapshot->packages[i];
		row->labels = xasprintf("{%s,package=\"%d\"}", labels, row->package);
	}
}

static void write_event(const struct page *page, const struct metric *metric, size_t event)
{
	metric_declare_event(page->out, metric);
	for (size_t i = 0; i < page->nr_rows; i++) {
		const struct row *row = &page->rows[i];
		struct aet_count count = aet_group_count(row->group, row->package, event);

		if (count.known)
			metric_write_count(page->out, metric, row->labels, count.value);
	}
}

static void write_flags(const struct page *page)
{
	metric_declare(page->out, "aet_group_flag", "gauge",
		       "There while the group's counts are in doubt for this reason");
	for (size_t i = 0; i < page->nr_rows; i++) {
		const struct row *row = &page->rows[i];
		unsigned int flags = aet_group_count(row->group, row->package, -1).flags;

		for (unsigned int flag = 1; flag <= flags; flag <<= 1) {
			if (flags & flag)
				fprintf(page->out, "aet_group_flag%.*s,flag=\"%s\"} 1\n",
					(int)strlen(row->labels) - 1, row->labels,
					aet_flag_name(flag));
		}
	}
}

void groups_write(FILE *out, const struct aet_snapshot *snapshot, const struct filter *filter)
{
	struct metric *metrics __free(malloc) = metrics_of_events(snapshot, "aet_");
	char *epoch __free(malloc) = metric_quote(snapshot->epoch, "\\\"");
	struct page page = { .out = out, .snapshot = snapshot };

	metric_declare(out, CREATED, "gauge", "When the group's counts were zero");
	for (size_t i = 0; i < snapshot->nr_groups; i++) {
		const struct aet_group *group = aet_snapshot_group(snapshot, i);

		if (can_count(snapshot, group) && filter_has_group(filter, label_of(group)))
			add_group(&page, group, epoch);
	}
	for (size_t i = 0; i < snapshot->nr_events; i++) {
		if (filter_has_event(filter, snapshot->events[i].name))
			write_event(&page, &metrics[i], i);
	}
	write_flags(&page);
	while (page.nr_rows)
		free(page.rows[--page.nr_rows].labels);
	free(page.rows);
}
