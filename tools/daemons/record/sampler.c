// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "gaps.h"
#include "lib/workload/pods.h"
#include "sampler.h"

/* A group can still count this long after its end. */
#define DRAINING_NS	(100 * NSEC_PER_MSEC)

struct known {
	__u64 id;
	struct entrant *entrant;	/* NULL if it has not been needed yet */
	char *texts;			/* of its entry in the tally, from which that was made */
	size_t size;
};

static void forget_all(struct sampler *sampler)
{
	while (sampler->nr_known) {
		entrant_put(sampler->known[--sampler->nr_known].entrant);
		free(sampler->known[sampler->nr_known].texts);
	}
	free(sampler->known);
	sampler->known = NULL;
}

/* Make what is known go with @accounts, one for one. */
static void line_up(struct sampler *sampler, const struct accounts *accounts)
{
	struct known *all = xcalloc(accounts->count, sizeof(*all)), *old = sampler->known;
	const struct known *end = old + sampler->nr_known;

	for (size_t i = 0; i < accounts->count; i++) {
		all[i].id = accounts->all[i].id;
		while (old < end && old->id < all[i].id)
			old++;
		if (old < end && old->id == all[i].id) {
			all[i] = *old;
			*old++ = (struct known){};
		}
	}
	forget_all(sampler);
	sampler->known = all;
	sampler->nr_known = accounts->count;
}

static struct use *add_use(struct entry *entry, struct entrant *entrant, struct energy energy)
{
	struct use *use = append(&entry->uses, &entry->nr_uses, sizeof(*use));

	*use = (struct use){
		.entrant = entrant_get(entrant), .start = entry->start, .end = entry->end,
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

/* Whether the tally says of it just what it said before. Otherwise this notes what it says. */
static bool keeps_its_texts(struct known *known, const struct tally_account *entry)
{
	size_t size = entry->entry.size - sizeof(*entry);

	if (known->size == size && !memcmp(known->texts, tally_key(entry), size))
		return true;
	free(known->texts);
	known->texts = memcpy(xcalloc(size, 1), tally_key(entry), size);
	known->size = size;
	return false;
}

/* Returns what it went by before, if more is known of it now. */
static struct entrant *bring_up_to_date(struct known *known, const struct accounts *accounts,
					const struct account *account)
{
	struct entrant *former = known->entrant;
	struct workload workload;
	bool learned;

	if (account->entry && keeps_its_texts(known, account->entry))
		return NULL;
	workload = account_workload(accounts, account);
	learned = former && (account->followed || is_pod_uid(basename(account->group->path))) &&
		  learn(&workload, &former->workload);
	if (former && workload_is_equal(&workload, &former->workload)) {
		free_workload(&workload);
		return NULL;
	}
	known->entrant = entrant_new(workload);
	if (learned)
		return former;
	entrant_put(former);
	return NULL;
}

static void add_row(struct entry *entry, const struct accounts *accounts,
		    const struct step_row *row, struct known *known)
{
	const struct account *account = row->account;
	bool lived = existed(entry, account);
	bool counts = energy_total(row->energy) ||
		      (lived && (account->followed || row->flags & AET_UNMEASURED));
	struct entrant *former = NULL;
	struct use *use;

	/* More can become known of a workload after its end. */
	if (counts || (known->entrant && account->entry))
		former = bring_up_to_date(known, accounts, account);
	if (!counts && !former)
		return;
	use = add_use(entry, known->entrant, row->energy);
	use->former = former;
	use->flags = row->flags;
	fit_to_life(use, account, lived);
}

static void add_uses(struct sampler *sampler, struct entry *entry, const struct step *step)
{
	if (!step->continues)
		forget_all(sampler);
	line_up(sampler, step->accounts);
	for (size_t i = 0; i < step->accounts->count; i++)
		add_row(entry, step->accounts, &step->rows[i], &sampler->known[i]);
	sampler->idle = sampler->idle ?: entrant_new(workload_named("system", IDLE_NAME));
	if (energy_total(step->idle))
		add_use(entry, sampler->idle, step->idle);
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
	forget_all(sampler);
	entrant_put(sampler->idle);
	free_accounts(&sampler->accounts);
	free_mark(&sampler->position.mark);
}
