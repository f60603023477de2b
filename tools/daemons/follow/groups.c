// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "groups.h"
#include "roster.h"

#define MIN_RESERVE		4
#define RESERVE_PERCENT		5
/* A snapshot tells us the new groups' ids, so several are made at once. */
#define MIN_BATCH		4
/* resctrl looks once a second for RMIDs that it can use again. */
#define RETRY_NS		NSEC_PER_SEC
/* Twice the time for which the snapshot lists a removed group. */
#define KEEP_RECORD_SECONDS	600

struct control *control_get(struct follower *follower, const char *path)
{
	struct control *control;
	struct control *known;

	TAILQ_FOREACH(known, &follower->controls, in_all) {
		if (!strcmp(known->path, path))
			return known;
	}
	control = xcalloc(1, sizeof(*control));
	control->path = xstrdup(path);
	policy_init(&control->policy);
	control->policy.now = now();
	TAILQ_INSERT_TAIL(&follower->controls, control, in_all);
	return control;
}

static void note_packages(struct tally_head *head, const struct aet_snapshot *snapshot)
{
	for (size_t i = 0; i < snapshot->nr_packages; i++) {
		if (tally_package(head, snapshot->packages[i]) >= 0)
			continue;
		if (head->nr_packages == TALLY_PACKAGES)
			die("there are more than %d packages; update aet", TALLY_PACKAGES);
		head->packages[head->nr_packages++] = snapshot->packages[i];
	}
}

/* Linux's own driver knows no lenders, but a borrower's name ends with its lender's. */
static void note_lender(struct follower *follower, const struct aet_group *borrower)
{
	const char *name = strrchr(borrower->path, '@');
	struct group *group;

	TAILQ_FOREACH(group, &follower->groups, in_all) {
		if (group->control)
			group->lends |= group->entry.entry.id == borrower->lender ||
					(name && !strcmp(name + 1, basename(group->path)));
	}
}

int groups_read(struct follower *follower, struct aet_snapshot **snapshot)
{
	int err = snapshot_read_energy(follower->aet, snapshot);
	const struct aet_group *listed;
	struct group *group;

	if (err)
		return err;
	note_packages(&follower->tally.head, *snapshot);
	follower->room = follower->usable - (follower->reserve >= 0 ? follower->reserve :
		MAX(MIN_RESERVE, follower->usable * RESERVE_PERCENT / 100));
	memset(follower->is_foreign, 0, sizeof(follower->is_foreign));
	TAILQ_FOREACH(group, &follower->groups, in_all)
		group->lends = false;
	for (size_t i = 0; (listed = aet_snapshot_group(*snapshot, i)); i++) {
		if (!listed->exists)
			continue;
		follower->room--;
		if (listed->lender || aet_path_is_temporary(listed->path))
			note_lender(follower, listed);
		if (listed->rmid >= 0 && listed->rmid < MAX_RMIDS)
			follower->is_foreign[listed->rmid] = listed->kind == AET_GROUP_MONITOR &&
							     !aet_path_is_followed(listed->path);
	}
	aet_snapshot_bill_lenders(*snapshot);
	return 0;
}

int groups_ask_module(const struct follower *follower, unsigned long request, void *argument)
{
	char *path __free(malloc) =
		xasprintf("%s/info/PERF_PKG_MON/snapshot", aet_info(follower->aet)->mount);
	int fd = open(path, O_RDONLY | O_CLOEXEC), result = ioctl(fd, request, argument);

	free_fd(&fd);
	return result;
}

__u64 group_observe(struct follower *follower, struct group *group,
		    const struct aet_snapshot *snapshot, const struct aet_group *listed)
{
	int event = aet_snapshot_find_event(snapshot, AET_ENERGY_EVENT);
	const struct tally_head *head = &follower->tally.head;
	__u64 rise = 0;

	for (size_t p = 0; p < head->nr_packages; p++) {
		struct aet_count count = aet_group_count(listed, head->packages[p], event);

		if (!count.known)
			count.value = group->counts[p].value;
		rise += count.value - MIN(count.value, group->counts[p].value);
		group->counts[p] = count;
	}
	group->rmid = listed->rmid;
	group->read = snapshot->time;
	if (rise)
		group->counted = snapshot->time;
	return rise;
}

void group_touch(struct follower *follower, struct group *group)
{
	if (!group->is_changed)
		TAILQ_INSERT_TAIL(&follower->changed_groups, group, in_changed);
	group->is_changed = true;
}

struct group *group_add(struct follower *follower, const struct tally_group *entry)
{
	struct group *group = xcalloc(1, sizeof(*group));

	group->entry = *entry;
	group->read = entry->read;
	group->rmid = -1;
	for (size_t p = 0; p < TALLY_PACKAGES; p++)
		group->counts[p].value = entry->credited[p].value;
	TAILQ_INIT(&group->seats);
	TAILQ_INSERT_TAIL(&follower->groups, group, in_all);
	group_touch(follower, group);
	return group;
}

void group_give(struct follower *follower, struct group *group, const struct aet_group *listed,
		enum place_state state)
{
	char control[AET_PATH_SIZE];

	aet_path_control(listed->path, control);
	group->path = xstrdup(listed->path);
	group->control = control_get(follower, control);
	group->left = now();
	group->dealt = group->left;
	policy_give(&group->control->policy, &group->place, state);
}

struct aet_count group_take_step(struct follower *follower, struct group *group, size_t package)
{
	struct aet_position before = group->entry.credited[package];
	struct aet_count step = tally_step(&group->entry, package, group->counts[package]);

	group->entry.read = group->read;
	if (before.value != group->entry.credited[package].value)
		group_touch(follower, group);
	return step;
}

void group_credit(struct follower *follower, struct group *group, struct followed *workload)
{
	for (size_t p = 0; p < follower->tally.head.nr_packages; p++) {
		struct aet_count step = group_take_step(follower, group, p);

		if (workload)
			roster_credit(follower, workload, p, step, false);
	}
}

void group_set_holder(struct follower *follower, struct group *group, struct followed *holder)
{
	if (group->holder == holder)
		return;
	if (group->holder)
		group->holder->users--;
	if (holder)
		holder->users++;
	group->holder = holder;
	group->taken = clock_ns(CLOCK_BOOTTIME);
	group->is_misnamed = true;
	group_touch(follower, group);
}

/* Returns how many it has made, whose paths are then in @paths. */
static size_t make_groups(struct follower *follower, const struct control *control,
			  char (*paths)[AET_PATH_SIZE], size_t count)
{
	for (size_t made = 0; made < count; made++) {
		char name[AET_WORD_SIZE];
		int err;

		/* A name is never used again before the next boot, which clears the records. */
		snprintf(name, sizeof(name), AET_WORKLOAD_PREFIX "%llu", clock_ns(CLOCK_BOOTTIME));
		err = aet_path_monitor(control->path, name, paths[made]) ?:
		      aet_group_try_create(follower->aet, paths[made]);
		/* The control group has gone, which the next review sees. */
		if (err == -ENOENT)
			return made;
		if (err == -EBUSY && err != follower->refusal)
			warning("freed RMIDs are in limbo, so more workloads may share groups; %s",
				"see 'aet doctor'");
		else if (err && err != follower->refusal)
			print_failure();
		follower->refusal = err;
		follower->mkdir_due = err ? now() + RETRY_NS : 0;
		if (err)
			return made;
	}
	return count;
}

static void take_up(struct follower *follower, char (*paths)[AET_PATH_SIZE], size_t count)
{
	struct aet_snapshot *snapshot __free(snapshot) = NULL;
	bool is_read = !groups_read(follower, &snapshot) &&
		       !strcmp(snapshot->epoch, follower->tally.head.epoch);

	for (size_t i = 0; i < count; i++) {
		const struct aet_group *listed =
			is_read ? aet_snapshot_find_path(snapshot, paths[i]) : NULL;
		struct group *group;

		if (!listed) {
			aet_group_remove(follower->aet, paths[i]);
			follower->mkdir_due = now() + RETRY_NS;
			follower->review_due = 0;
			continue;
		}
		group = group_add(follower, &(struct tally_group){ .entry.id = listed->id });
		group_observe(follower, group, snapshot, listed);
		/* Without totals, a count starts at what the RMID's earlier owners used. */
		group_credit(follower, group, snapshot->totals ? follower->unfollowed : NULL);
		group_give(follower, group, listed, PLACE_FREE);
	}
}

void groups_stock(struct follower *follower, struct control *control, size_t wanted)
{
	char (*paths)[AET_PATH_SIZE] __free(malloc) = NULL;
	struct policy *policy = &control->policy;
	size_t nr_free = policy->counts[PLACE_FREE], count = 0;

	if (nr_free < wanted || follower->refusal)
		count = MAX(wanted, nr_free + MIN_BATCH) - nr_free;
	count = MIN(count, (size_t)MAX(follower->room, 0));
	/* Even the reserve must give way, or new workloads would have nowhere to count. */
	if (!count && wanted && !nr_free && TAILQ_EMPTY(&policy->common_pools))
		count = 1;
	if (count && now() >= follower->mkdir_due) {
		paths = xcalloc(count, sizeof(*paths));
		tally_set_busy(&follower->tally);
		count = make_groups(follower, control, paths, count);
		if (count)
			take_up(follower, paths, count);
	}
	policy->room = follower->refusal ? 0 : MAX(follower->room, 0);
}

void groups_stock_ahead(struct follower *follower)
{
	struct control *control;

	TAILQ_FOREACH(control, &follower->controls, in_all) {
		if (control->policy.nr_members && follower->room > 0)
			groups_stock(follower, control, MIN_BATCH);
	}
}

void group_forget(struct follower *follower, struct group *group)
{
	for (size_t p = 0; p < TALLY_PACKAGES; p++)
		follower->removed->account.counts[p] -= group->entry.credited[p].value;
	roster_touch(follower, follower->removed);
	tally_put_dropped(&follower->tally, (struct tally_entry){
		.id = group->entry.entry.id, .is_group = true
	});
	TAILQ_REMOVE(&follower->groups, group, in_all);
	if (group->is_changed)
		TAILQ_REMOVE(&follower->changed_groups, group, in_changed);
	free(group->path);
	free(group);
}

int groups_remove_all(const struct aet *aet)
{
	char **paths;
	int count = must(aet_group_list(aet, &paths)), failures = 0;

	for (int i = 0; i < count; i++) {
		if (aet_path_is_followed(paths[i]) && aet_group_remove(aet, paths[i])) {
			print_failure();
			failures++;
		}
	}
	aet_group_list_free(paths);
	return failures;
}

void groups_expire_records(const struct follower *follower, bool all)
{
	DIR *dir __free(dir) = opendir(AET_WORKLOAD_DIR);
	struct dirent *entry;
	struct stat status;
	struct group *group;

	if (!dir)
		return;
	TAILQ_FOREACH(group, &follower->groups, in_all) {
		if (group->control)
			utimensat(dirfd(dir), basename(group->path), NULL, 0);
	}
	while ((entry = readdir(dir))) {
		if (starts_with(entry->d_name, AET_WORKLOAD_PREFIX) &&
		    !fstatat(dirfd(dir), entry->d_name, &status, 0) &&
		    (all || time(NULL) - status.st_mtime > KEEP_RECORD_SECONDS))
			unlinkat(dirfd(dir), entry->d_name, 0);
	}
}
