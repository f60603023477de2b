// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/param.h>

#include "sampler.h"

/* More than this between the two clocks is a step, and no slewing. */
#define CLOCK_STEP_NS	(2 * NSEC_PER_SEC)
#define SLEW_DIVISOR	1000
#define UNSAMPLED_NS	(4 * LONGEST_STEP_NS)
/* A group can still count this long after its end. */
#define DRAINING_NS	(100 * NSEC_PER_MSEC)

struct known {
	__u64 id;
	struct workload workload;
};

static int compare_known(const void *left, const void *right)
{
	const struct known *a = left, *b = right;

	return COMPARE(a->id, b->id);
}

static void forget_known(struct sampler *sampler)
{
	while (sampler->nr_known)
		free_workload(&sampler->known[--sampler->nr_known].workload);
	free(sampler->known);
	sampler->known = NULL;
}

/* It is then the caller's to free. */
static struct workload take_known(struct sampler *sampler, __u64 id)
{
	struct known key = { .id = id }, *found = NULL;

	if (sampler->nr_known)
		found = bsearch(&key, sampler->known, sampler->nr_known, sizeof(key),
				compare_known);
	if (found) {
		key.workload = found->workload;
		found->workload = (struct workload){};
	}
	return key.workload;
}

static struct use *add_use(struct entry *entry, const struct workload *workload,
			   struct energy energy)
{
	struct use *use = append(&entry->uses, &entry->nr_uses, sizeof(*use));

	*use = (struct use){
		.workload = workload_copy(workload), .start = entry->start, .end = entry->end,
		.energy = energy, .flags = workload->flags,
	};
	return use;
}

/* Only for the time that its group lived, as far as the clock of then can be believed. */
static void fit_to_life(struct use *use, const struct account *account)
{
	__u64 start = MAX(use->start, account->created);
	__u64 end = account->removed ? MIN(use->end, account->removed + DRAINING_NS) :
				       use->end;

	use->born = (account->created ?: use->start) / NSEC_PER_SEC;
	if (start < end) {
		use->start = start;
		use->end = end;
	}
}

/* Takes over what was @known of a followed account, and returns what is known now. */
static struct workload add_row(struct entry *entry, const struct accounts *accounts,
			       const struct step_row *row, struct workload known)
{
	const struct account *account = row->account;
	bool was_known = known.values[ATTR_KIND];
	struct workload workload;
	struct use *use;

	if (!energy_total(row->energy) && !(account->exists && row->flags & AET_UNMEASURED))
		return known;
	workload = account_workload(accounts, account);
	/* Its record has been removed. */
	if (was_known && workload_is(&workload, "group")) {
		free_workload(&workload);
		workload = workload_copy(&known);
	}
	use = add_use(entry, &workload, row->energy);
	use->flags |= row->flags;
	fit_to_life(use, account);
	if (was_known && !workload_is_same(&known, &workload))
		use->former = known;
	else
		free_workload(&known);
	if (!aet_path_is_followed(account->group->path))
		free_workload(&workload);
	return workload;
}

static void add_uses(struct sampler *sampler, struct entry *entry, const struct step *step)
{
	struct workload idle __free(workload) = workload_named("system", IDLE_NAME);
	struct known *known = NULL;
	size_t nr_known = 0;

	if (!step->continues)
		forget_known(sampler);
	for (struct step_row *row = step->rows; row < step->rows + step->accounts->count; row++) {
		struct known one = { .id = row->account->id };

		one.workload = add_row(entry, step->accounts, row, take_known(sampler, one.id));
		if (one.workload.values[ATTR_KIND])
			*(struct known *)append(&known, &nr_known, sizeof(one)) = one;
	}
	forget_known(sampler);
	sampler->known = known;
	sampler->nr_known = nr_known;
	if (energy_total(step->idle))
		add_use(entry, &idle, step->idle);
}

static void add_gap(struct entry *entry, enum gap_cause cause, __u64 one, __u64 other)
{
	entry->gaps[entry->nr_gaps++] = (struct gap){
		cause, MIN(one, other) / NSEC_PER_SEC, MAX(one, other) / NSEC_PER_SEC
	};
}

static void add_gaps(const struct sampler *sampler, struct entry *entry, const struct step *step,
		     const struct mark *before)
{
	__u64 leeway = CLOCK_STEP_NS + step->ns / SLEW_DIVISOR;

	if (!step->continues && *before->boot)
		add_gap(entry, !strcmp(before->boot, sampler->mark.boot) ? GAP_UNMOUNTED :
			sampler->orderly ? GAP_OFF : GAP_CRASH,
			MIN(before->realtime, entry->start), entry->start);
	if (step->continues && (__u64)llabs((__s64)(entry->start - before->realtime)) > leeway)
		add_gap(entry, GAP_CLOCK, before->realtime, entry->start);
	if (step->ns > UNSAMPLED_NS)
		add_gap(entry, GAP_UNSAMPLED, entry->start, entry->end);
	/* The first sample after a mount mostly comes within a moment. */
	if (step->has_zones && !step->continues && step->ns < NSEC_PER_SEC)
		return;
	if (!step->has_packages)
		add_gap(entry, step->has_zones ? GAP_RAPL_UNREAD : GAP_NO_RAPL, entry->start,
			entry->end);
}

int sampler_take(struct sampler *sampler, const struct aet *aet, struct entry *entry)
{
	struct accounts accounts __free(accounts) = {};
	struct step step __free(step) = {};
	/* For its times and names only; its counters are freed on the way. */
	struct mark before = sampler->mark;
	int err = accounts_read(aet, true, &accounts);

	if (err)
		return err;
	step = step_take(aet, &sampler->mark, &accounts, true);
	*entry = (struct entry){
		.end = sampler->mark.realtime, .meters = { step.platform, step.wall }
	};
	entry->start = entry->end - MIN(step.ns, entry->end);
	/* The root group has had more than the idle task, unless it was followed throughout. */
	accounts.following &= step.continues && before.following;
	add_uses(sampler, entry, &step);
	add_gaps(sampler, entry, &step, &before);
	sampler->orderly = false;
	return 0;
}

void free_sampler(struct sampler *sampler)
{
	forget_known(sampler);
	free_mark(&sampler->mark);
}

void free_entry(struct entry *entry)
{
	for (size_t i = 0; i < entry->nr_uses; i++) {
		free_workload(&entry->uses[i].workload);
		free_workload(&entry->uses[i].former);
	}
	free(entry->uses);
}
