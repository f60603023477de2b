// SPDX-License-Identifier: GPL-2.0-only
/*
 * The groups' series.
 *
 * Prometheus takes any fall in a counter for a reset, and counts the whole of it again.
 * A path alone would fall: when a name is used again, when a group is renamed onto it,
 * and in a new epoch. So a series also names its life, which is the epoch and the rows of
 * the snapshot that it counts. That needs no memory, so it holds when the exporter restarts.
 */
#include "groups.h"
#include "lib/base/prometheus.h"
#include "metric.h"

/* A workload's label of this name is its cgroup, which has nothing to do with it. */
#define LIFE_LABEL	"id"
#define CREATED		"aet_group_created_timestamp_seconds"
#define FOLLOWED	"(followed)"
/* Any large odd number will do. */
#define LIFE_MIXER	1000003

/* One group; or all of aet follow's in one control group, as their names mean nothing. */
struct bundle {
	char *path;
	const struct aet_group **groups;
	size_t nr_groups;
	__u64 life;	/* the id of the one group, or a hash of all their ids */
};

/* A bundle on one package. */
struct row {
	const struct bundle *bundle;
	int package;
	char *labels;
};

struct page {
	FILE *out;
	const struct aet_snapshot *snapshot;
	struct bundle *bundles;
	struct row *rows;
	size_t nr_bundles, nr_rows;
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

static char *path_of(const struct aet_group *group)
{
	if (aet_path_is_followed(group->path))
		return xasprintf("%.*s" FOLLOWED, (int)(basename(group->path) - group->path),
				 group->path);
	return xstrdup(group->id == AET_REMOVED_ID ? "(removed)" : group->path);
}

static struct bundle *find_followed(const struct page *page, const char *path)
{
	for (size_t i = page->nr_bundles; i--;) {
		struct bundle *bundle = &page->bundles[i];

		if (!strcmp(bundle->path, path) && aet_path_is_followed(bundle->groups[0]->path))
			return bundle;
	}
	return NULL;
}

static void add_group(struct page *page, const struct aet_group *group, const struct filter *filter)
{
	char *path __free(malloc) = path_of(group);
	struct bundle *bundle;

	if (!can_count(page->snapshot, group) || !filter_has_group(filter, path))
		return;
	bundle = aet_path_is_followed(group->path) ? find_followed(page, path) : NULL;
	if (!bundle) {
		bundle = append(&page->bundles, &page->nr_bundles, sizeof(*bundle));
		bundle->path = xstrdup(path);
	}
	*(const void **)append(&bundle->groups, &bundle->nr_groups, sizeof(group)) = group;
	bundle->life = bundle->life * LIFE_MIXER + group->id;
}

static void add_rows(struct page *page, const struct bundle *bundle, const char *epoch)
{
	char *path __free(malloc) = text_escape(bundle->path);
	char *name __free(malloc) = prometheus_quote(path);
	char *labels __free(malloc) =
		xasprintf("group=\"%s\"," LIFE_LABEL "=\"%s-%llu\"", name, epoch, bundle->life);
	__u64 created = bundle->groups[0]->created;

	if (created)
		fprintf(page->out, CREATED "{%s} %llu.%03llu\n", labels, created / NSEC_PER_SEC,
			created / NSEC_PER_MSEC % 1000);
	for (size_t i = 0; i < page->snapshot->nr_packages; i++) {
		struct row *row = append(&page->rows, &page->nr_rows, sizeof(*row));

		row->bundle = bundle;
		row->package = page->snapshot->packages[i];
		row->labels = xasprintf("{%s,package=\"%d\"}", labels, row->package);
	}
}

/* A sum that lacked a part would fall. A group whose RMID has no counters never had a part. */
static struct aet_count row_count(const struct row *row, int event)
{
	const struct bundle *bundle = row->bundle;
	struct aet_count sum = {};
	bool lacking = false;

	for (size_t i = 0; i < bundle->nr_groups; i++) {
		struct aet_count part = aet_group_count(bundle->groups[i], row->package, event);

		sum.flags |= part.flags;
		sum.known |= part.known;
		if (part.known)
			sum.value += part.value;
		else
			lacking |= !(part.flags & AET_UNMEASURED);
	}
	sum.known &= !lacking;
	return sum;
}

static void write_event(const struct page *page, const struct metric *metric, size_t event)
{
	metric_declare(page->out, metric);
	for (size_t i = 0; i < page->nr_rows; i++) {
		struct aet_count count = row_count(&page->rows[i], event);

		if (count.known)
			metric_write_count(page->out, metric, page->rows[i].labels, count.value);
	}
}

static void write_flags(const struct page *page)
{
	prometheus_declare(page->out, "aet_group_flag", "gauge",
			   "There while the group's counts are in doubt for this reason");
	for (size_t i = 0; i < page->nr_rows; i++) {
		const struct row *row = &page->rows[i];
		unsigned int flags = row_count(row, -1).flags;

		for (unsigned int flag = 1; flag <= flags; flag <<= 1) {
			if (flags & flag)
				fprintf(page->out, "aet_group_flag%.*s,flag=\"%s\"} 1\n",
					(int)strlen(row->labels) - 1, row->labels,
					aet_flag_name(flag));
		}
	}
}

static void free_page(struct page *page)
{
	for (size_t i = 0; i < page->nr_rows; i++)
		free(page->rows[i].labels);
	for (size_t i = 0; i < page->nr_bundles; i++) {
		free(page->bundles[i].path);
		free(page->bundles[i].groups);
	}
	free(page->rows);
	free(page->bundles);
}

void groups_write(FILE *out, const struct aet_snapshot *snapshot, const struct filter *filter)
{
	struct metric *metrics __free(malloc) = metrics_of_events(snapshot, "aet_");
	struct page page __free(page) = { .out = out, .snapshot = snapshot };
	char *epoch __free(malloc) = prometheus_quote(snapshot->epoch);

	for (size_t i = 0; i < snapshot->nr_groups; i++)
		add_group(&page, aet_snapshot_group(snapshot, i), filter);
	prometheus_declare(out, CREATED, "gauge", "When the group's counts were zero");
	for (size_t i = 0; i < page.nr_bundles; i++)
		add_rows(&page, &page.bundles[i], epoch);
	for (size_t i = 0; i < snapshot->nr_events; i++) {
		if (filter_has_event(filter, snapshot->events[i].name))
			write_event(&page, &metrics[i], i);
	}
	write_flags(&page);
}
