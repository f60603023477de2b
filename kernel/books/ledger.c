// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turning one package's totals by RMID into totals by group.
 *
 * Each step of an RMID's total is booked exactly once: to the account that owns
 * the RMID, or else to the rest. So the accounts add up to what the package
 * counted, and none falls. Steps are booked when someone reads, and whenever an
 * RMID or a group is about to change hands.
 */
#include <linux/sched.h>
#include <linux/slab.h>

#include "books/ledger.h"

static void flag_unmeasured(struct aet_account *account)
{
	account->flags |= BIT(AET_UNMEASURED);
	if (account->parent)
		account->parent->flags |= BIT(AET_UNMEASURED);
}

static bool is_behind(const struct aet_sample *sample)
{
	return sample->stale || sample->held;
}

static __always_inline void book_step(struct aet_ledger *ledger, struct aet_row *row,
				      unsigned int id, u64 total)
{
	struct aet_account *owner = row->owner;
	u64 step = total - row->booked[id];

	lockdep_assert_held(&ledger->lock);
	row->booked[id] = total;
	if (unlikely(!owner || row->unsplit & BIT(id))) {
		ledger->rest.own[id] += step;
		return;
	}
	owner->own[id] += step;
	if (owner->parent)
		owner->parent->inherited[id] += step;
}

/* After the steps of @events. */
static __always_inline void book_doubts(struct aet_row *row, u32 events, u32 stale, u32 untracked,
					u32 restarts)
{
	struct aet_account *owner = row->owner;

	if (likely(!(row->unsplit | untracked) && restarts == row->restarts))
		return;
	row->unsplit &= ~events | stale;
	if (restarts != row->restarts && owner)
		owner->flags |= BIT(AET_RESTARTED);
	row->restarts = restarts;
	if (untracked && owner) {
		owner->unmeasured |= untracked;
		flag_unmeasured(owner);
	}
}

static void book(struct aet_ledger *ledger, struct aet_row *row, u32 events,
		 enum aet_reading reading, struct aet_sample *sample)
{
	aet_package_read(ledger->package, row->rmid, events, reading, sample);
	for (u32 rest = events; rest;) {
		unsigned int id = aet_events_pop(&rest);

		book_step(ledger, row, id, sample->count[id]);
	}
	book_doubts(row, events, sample->stale, sample->untracked, sample->restarts);
}

/* Book @event for @count RMIDs. Returns whether their totals are up to date. */
static bool book_tallies(struct aet_ledger *ledger, unsigned int event, struct aet_tally *tallies,
			 unsigned int count)
{
	bool whole = aet_package_tally(ledger->package, event, tallies, count);

	for (struct aet_tally *tally = tallies; tally < tallies + count; tally++) {
		struct aet_row *row = &ledger->rows[tally->rmid];

		book_step(ledger, row, event, tally->total);
		book_doubts(row, BIT(event), tally->stale, tally->untracked, tally->restarts);
		whole &= !tally->stale;
	}
	return whole;
}

static void book_all(struct aet_ledger *ledger, struct aet_row *row, enum aet_reading reading,
		     struct aet_sample *sample)
{
	book(ledger, row, aet_machine_served(ledger->machine), reading, sample);
}

/* End @account's claim on its RMID, whose last @sample has just been booked. */
static void release(struct aet_account *account, const struct aet_sample *sample)
{
	account->row->unsplit |= sample->stale;
	account->row->behind = is_behind(sample);
	account->row->owner = NULL;
	account->row = NULL;
	if (is_behind(sample))
		flag_unmeasured(account);
	list_del_init(&account->sibling);
}

/* Book all that @account's RMID has counted, if it has one, and take that from it. */
static void settle(struct aet_ledger *ledger, struct aet_account *account)
{
	struct aet_sample sample;

	if (!account->row)
		return;
	book_all(ledger, account->row, AET_TOTAL, &sample);
	release(account, &sample);
}

/* A closed account gives up its RMID once all its counts are in, so it books every event. */
static void book_account(struct aet_ledger *ledger, struct aet_account *account, u32 events,
			 ktime_t now, struct aet_sample *sample)
{
	if (account->closed)
		events |= aet_machine_served(ledger->machine);
	book(ledger, account->row, events, AET_TOTAL, sample);
	if (account->closed && now - account->closed > AET_DRAIN_NS && !is_behind(sample))
		release(account, sample);
}

/* Free it with kvfree(). */
struct aet_ledger *aet_ledger_create(struct aet_machine *machine, struct aet_package *package)
{
	u32 nr_rows = machine->config.cpu_rmids, width = machine->max_events;
	struct aet_ledger *ledger;
	struct aet_sample sample;

	ledger = kvzalloc(struct_size(ledger, rows, nr_rows) + (1 + nr_rows) * width * sizeof(u64),
			  GFP_KERNEL);
	if (!ledger)
		return NULL;
	spin_lock_init(&ledger->lock);
	ledger->machine = machine;
	ledger->package = package;
	ledger->rest.own = (u64 *)(ledger->rows + nr_rows);

	/* What was counted before now is nobody's, and is written off. */
	spin_lock(&ledger->lock);
	for (struct aet_row *row = ledger->rows; row < ledger->rows + nr_rows; row++) {
		row->rmid = row - ledger->rows;
		row->booked = ledger->rest.own + (1 + row->rmid) * width;
		book_all(ledger, row, AET_BASELINE, &sample);
		row->unsplit = sample.stale;
		cond_resched_lock(&ledger->lock);
	}
	memset(ledger->rest.own, 0, width * sizeof(u64));
	spin_unlock(&ledger->lock);
	return ledger;
}

/* Book to the rest the ownerless RMIDs that are behind, or @all of them. */
void aet_ledger_sweep(struct aet_ledger *ledger, bool all)
{
	struct aet_row *end = ledger->rows + ledger->machine->config.cpu_rmids;
	struct aet_sample sample;

	spin_lock(&ledger->lock);
	for (struct aet_row *row = ledger->rows; row < end; row++) {
		if (row->owner || !(all || row->behind))
			continue;
		book_all(ledger, row, AET_TOTAL, &sample);
		row->behind = is_behind(&sample);
		cond_resched_lock(&ledger->lock);
	}
	spin_unlock(&ledger->lock);
}

/* How many counts an account holds. Only one with no parent inherits. */
size_t aet_account_room(const struct aet_machine *machine, bool has_parent)
{
	return (has_parent ? 1 : 2) * machine->max_events;
}

/*
 * @account and its @room are zeroed, and not yet shared. It gains nothing until it is
 * assigned an RMID.
 */
void aet_account_open(struct aet_ledger *ledger, struct aet_account *account,
		      struct aet_account *parent, u64 *room)
{
	account->own = room;
	account->inherited = parent ? NULL : room + ledger->machine->max_events;
	INIT_LIST_HEAD(&account->children);
	INIT_LIST_HEAD(&account->sibling);
	account->losses = aet_package_losses(ledger->package);
	account->unmeasured = U32_MAX;
	account->parent = parent;
}

void aet_account_doubt(struct aet_ledger *ledger, struct aet_account *account)
{
	spin_lock(&ledger->lock);
	flag_unmeasured(account);
	spin_unlock(&ledger->lock);
}

void aet_account_assign(struct aet_ledger *ledger, struct aet_account *account, u32 rmid)
{
	struct aet_row *row = &ledger->rows[rmid];
	struct aet_sample sample;

	spin_lock(&ledger->lock);
	settle(ledger, account);
	/* The last owner may be draining, or its removal may not have reached us yet. */
	if (row->owner)
		settle(ledger, row->owner);
	book_all(ledger, row, AET_BASELINE, &sample);

	row->owner = account;
	account->row = row;
	account->unmeasured = sample.untracked;
	if (account->parent)
		list_add_tail(&account->sibling, &account->parent->children);
	if (row->unsplit || sample.untracked)
		flag_unmeasured(account);
	spin_unlock(&ledger->lock);
}

/* The old parent keeps what @account has used so far. */
void aet_account_move(struct aet_ledger *ledger, struct aet_account *account,
		      struct aet_account *parent)
{
	struct aet_sample sample;

	spin_lock(&ledger->lock);
	if (account->row) {
		book_all(ledger, account->row, AET_TOTAL, &sample);
		list_move_tail(&account->sibling, &parent->children);
		/* What is hidden now will all go to the new parent. */
		if (is_behind(&sample)) {
			flag_unmeasured(account);
			parent->flags |= BIT(AET_UNMEASURED);
		}
	}
	account->parent = parent;
	if (account->unmeasured)
		flag_unmeasured(account);
	spin_unlock(&ledger->lock);
}

/* @account keeps its RMID's row for a while, so that late counts still reach it. */
void aet_account_close(struct aet_ledger *ledger, struct aet_account *account, ktime_t now)
{
	u64 losses = aet_package_losses(ledger->package);
	struct aet_sample sample;

	spin_lock(&ledger->lock);
	if (account->row)
		book_all(ledger, account->row, AET_TOTAL, &sample);
	account->closed = now;
	if (losses != account->losses)
		account->flags |= BIT(AET_DATA_LOSS);
	spin_unlock(&ledger->lock);
}

void aet_account_reopen(struct aet_ledger *ledger, struct aet_account *account)
{
	spin_lock(&ledger->lock);
	account->closed = 0;
	if (!account->row)
		flag_unmeasured(account);
	spin_unlock(&ledger->lock);
}

/* Add a closed account to the ledger's @folded, after its children and for good. */
void aet_account_fold(struct aet_ledger *ledger, struct aet_account *account)
{
	spin_lock(&ledger->lock);
	settle(ledger, account);
	spin_unlock(&ledger->lock);
	for (unsigned int id = 0; id < ledger->machine->max_events; id++)
		ledger->folded[id] += account->own[id];
}

static bool book_children(struct aet_ledger *ledger, struct aet_account *account,
			  unsigned int event)
{
	struct aet_tally tallies[AET_MAX_TALLIES];
	struct aet_account *child, *next;
	struct aet_sample sample;
	unsigned int count = 0;

	list_for_each_entry_safe(child, next, &account->children, sibling) {
		if (unlikely(child->closed)) {
			book_account(ledger, child, BIT(event), ktime_get(), &sample);
			if (sample.stale & BIT(event))
				return false;
			continue;
		}
		tallies[count++] = (struct aet_tally){ .rmid = child->row->rmid };
		if (count < AET_MAX_TALLIES)
			continue;
		if (!book_tallies(ledger, event, tallies, count))
			return false;
		count = 0;
	}
	return !count || book_tallies(ledger, event, tallies, count);
}

static int read_total(struct aet_ledger *ledger, struct aet_account *account, unsigned int event,
		      u64 *count)
{
	struct aet_tally own = { .rmid = account->row->rmid };

	if (!book_tallies(ledger, event, &own, 1) || own.untracked)
		return -ENODATA;
	if (!list_empty(&account->children) && !book_children(ledger, account, event))
		return -ENODATA;
	*count = account->own[event] + (account->inherited ? account->inherited[event] : 0);
	return 0;
}

/* As the in-tree driver does: whichever of the group and its children are valid. */
static int read_raw(struct aet_ledger *ledger, struct aet_account *account, unsigned int event,
		    u64 *count)
{
	struct list_head *next = account->children.next;
	struct aet_account *member = account;
	struct aet_sample sample;
	int err = -ENODATA;

	for (*count = 0;; next = next->next) {
		if (!member->closed) {
			aet_package_read(ledger->package, member->row->rmid, BIT(event),
					 AET_RAW, &sample);
			if (sample.stale || (sample.untracked && member == account))
				return -ENODATA;
			if (sample.available) {
				*count += sample.count[event];
				err = 0;
			}
		}
		if (next == &account->children)
			return err;
		member = list_entry(next, struct aet_account, sibling);
	}
}

/**
 * aet_account_read() - a group's count, with its monitor groups'
 * @ledger: of the package
 * @account: of the group
 * @event: id of a served event
 * @raw: the counters as they stand, rather than the group's total
 * @count: the result
 *
 * Return: 0, -ENODATA if it is unavailable, or -ENODEV if the group was removed.
 */
int aet_account_read(struct aet_ledger *ledger, struct aet_account *account, unsigned int event,
		     bool raw, u64 *count)
{
	int err;

	spin_lock(&ledger->lock);
	if (account->closed)
		err = -ENODEV;
	else if (!account->row)
		err = -ENODATA;
	else if (raw)
		err = read_raw(ledger, account, event, count);
	else
		err = read_total(ledger, account, event, count);
	spin_unlock(&ledger->lock);
	return err;
}

/*
 * Bring @account's own counts of @events up to date. @losses is the package's.
 * An account that has stopped counting has all that it could measure available.
 */
void aet_account_state(struct aet_ledger *ledger, struct aet_account *account, u32 events,
		       u64 losses, ktime_t now, struct aet_statement *statement)
{
	struct aet_sample sample;

	spin_lock(&ledger->lock);
	statement->available = events & ~account->unmeasured;
	statement->flags = READ_ONCE(ledger->package->forced) ? BIT(AET_FORCED_ON) : 0;
	if (account->row) {
		book_account(ledger, account, events, now, &sample);
		statement->available = events & sample.available;
		if (sample.held)
			statement->flags |= BIT(AET_HELD);
	}
	if (!account->closed && account != &ledger->rest && losses != account->losses)
		account->flags |= BIT(AET_DATA_LOSS);
	statement->flags |= account->flags;
	while (events) {
		unsigned int id = aet_events_pop(&events);

		statement->own[id] = account->own[id];
	}
	spin_unlock(&ledger->lock);
}
