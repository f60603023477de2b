// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "gaps.h"
#include "sampler.h"

/* A group can still count this long after its end. */
#define DRAINING_NS	(100 * NSEC_PER_MSEC)
/* An account that has ended gets its last energy well within this time. */
#define REMEMBERED_NS	(120 * NSEC_PER_SEC)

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
		.energy = energy,
	};
	return use;
}

static bool existed(const struct entry *entry, const struct account *account)
{
	return account->exists ||
	       (account->removed > entry->start && account->removed <= entry->end);
}

/* Only for the time that its account lived, as far as the clock of then can be believed. */
static void fit_to_life(struct use *use, const struct account *account, bool lived)
{
	__u64 start = MAX(use->start, account->created);
	__u64 end = account->removed ? MIN(use->end, account->removed) : use->end;

	use->born = (account->created ?: use->start) / NSEC_PER_SEC;
	if (start < MIN(use->end, end + DRAINING_NS)) {
		use->start = start;
		use->end = MIN(use->end, end + DRAINING_NS);
	}
	if (lived)
		use->existed_ms = MAX(end, use->start) / NSEC_PER_MSEC - use->start / NSEC_PER_MSEC;
}

/* What has been known of it stays known. Returns whether more is known now. */
static bool learn(struct workload *workload, const struct workload *known)
{
	bool more = false;

	/* Its record has been removed. */
	if (workload_is(workload, "group")) {
		free_workload(workload);
		*workload = workload_copy(known);
	}
	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		const char *before = workload_get(known, i);

		if (attributes[i].identifies && *before && !*workload_get(workload, i))
			workload_set(workload, i, "%s", before);
		/* Any other that has a new value, such as its size, has really changed. */
		if (attributes[i].identifies || !*before)
			more |= strcmp(before, workload_get(workload, i));
	}
	return more;
}

/* Takes over what was @known of a followed account, and returns what is known now. */
static struct workload add_row(struct entry *entry, const struct accounts *accounts,
			       const struct step_row *row, struct workload known)
{
	const struct account *account = row->account;
	bool lived = existed(entry, account), learned;
	struct workload workload;
	struct use *use;

	if (!energy_total(row->energy) &&
	    !(lived && (account->followed || row->flags & AET_UNMEASURED))) {
		if (!lived && account->removed + REMEMBERED_NS < entry->start)
			free_workload(&known);
		return known;
	}
	workload = account_workload(accounts, account);
	learned = known.values[ATTR_KIND] && learn(&workload, &known);
	use = add_use(entry, &workload, row->energy);
	use->flags = row->flags | workload.flags;
	fit_to_life(use, account, lived);
	if (learned)
		use->former = known;
	else
		free_workload(&known);
	if (!account->followed)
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

int sampler_take(struct sampler *sampler, const struct aet *aet, struct entry *entry)
{
	struct step step __free(step) = {};
	/* For its times and names only; its counters are freed on the way. */
	const struct position before = sampler->position;
	struct accounts accounts;
	int err = accounts_read(aet, true, &accounts);

	if (err)
		return err;
	free_accounts(&sampler->accounts);
	sampler->accounts = accounts;
	step = step_take(aet, &sampler->position.mark, &sampler->accounts, true);
	sampler->position.orderly = false;
	*entry = gaps_begin_entry(&step, &before, &sampler->position);
	entry->meters = (struct meters){ step.platform, step.wall };
	entry->cpus = MAX(sysconf(_SC_NPROCESSORS_ONLN), 0);
	/* The root group has had more than the idle task, unless it was followed throughout. */
	sampler->accounts.following = step.followed;
	add_uses(sampler, entry, &step);
	return 0;
}

void free_sampler(struct sampler *sampler)
{
	forget_known(sampler);
	free_accounts(&sampler->accounts);
	free_mark(&sampler->position.mark);
}
