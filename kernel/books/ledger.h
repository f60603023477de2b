/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_LEDGER_H
#define _AET_LEDGER_H

#include <linux/ktime.h>

#include "counters/machine.h"

#define AET_NO_RMID	U32_MAX
/* Hardware reports within 2 ms; a removed group keeps its RMID's counts this long. */
#define AET_DRAIN_NS	(100 * NSEC_PER_MSEC)

/* Documentation/counts.md says what they mean. */
enum aet_flag { AET_HELD, AET_RESTARTED, AET_DATA_LOSS, AET_UNMEASURED, AET_FORCED_ON, AET_FLAGS };

/**
 * struct aet_account - one group on one package. All under the ledger's lock.
 * @row: its RMID's, while it gets that RMID's counts
 * @parent: for a monitor group, its control group's account
 * @children: the monitor groups' accounts that can still gain
 * @sibling: in @parent's @children
 * @closed: when the group was removed, or 0
 * @losses: the package's data losses when it was opened
 * @unmeasured: the events that cannot be counted for it
 * @flags: those of &enum aet_flag that stay once set
 * @inherited: by event id, what ran in monitor groups while they were its children;
 *	NULL for a monitor group
 * @own: by event id, what ran under its RMID
 */
struct aet_account {
	struct aet_row *row;
	struct aet_account *parent;
	struct list_head children, sibling;
	ktime_t closed;
	u64 losses;
	u32 unmeasured, flags;
	u64 *inherited, *own;
};

/**
 * struct aet_row - how far one RMID's totals have been booked
 * @owner: who gets the next step, if anyone
 * @rmid: its place in the ledger
 * @restarts: the RMID's restarts so far
 * @unsplit: events whose next step spans a change of owner that an outage hid
 * @behind: it has no owner, and had steps that could not be seen when last booked
 * @booked: by event id, the total so far
 */
struct aet_row {
	struct aet_account *owner;
	u32 rmid, restarts, unsplit;
	bool behind;
	u64 *booked;
};

/**
 * struct aet_ledger - one package's counts, by group
 * @lock: covers the ledger and its accounts. Inside the books' lock. It spins, so
 *	that a reader cannot be throttled with it; the longest hold reads one event
 *	of a control group and of its monitor groups.
 * @machine: whose events it counts
 * @package: what it counts
 * @rest: what no group can be charged with
 * @folded: by event id, what groups used that are listed no more. Under the books' lock.
 * @rows: by RMID. The room for their counts, and for those of @rest, follows.
 */
struct aet_ledger {
	spinlock_t lock; /* see above */
	struct aet_machine *machine;
	struct aet_package *package;
	struct aet_account rest;
	u64 folded[AET_MAX_EVENTS];
	struct aet_row rows[];
};

/* An account as the snapshot shows it. */
struct aet_statement {
	u32 available, flags;
	u64 own[AET_MAX_EVENTS];
};

struct aet_ledger *aet_ledger_create(struct aet_machine *machine, struct aet_package *package);
void aet_ledger_sweep(struct aet_ledger *ledger, bool all);

size_t aet_account_room(const struct aet_machine *machine, bool has_parent);
void aet_account_open(struct aet_ledger *ledger, struct aet_account *account,
		      struct aet_account *parent, u64 *room);
void aet_account_doubt(struct aet_ledger *ledger, struct aet_account *account);
void aet_account_assign(struct aet_ledger *ledger, struct aet_account *account, u32 rmid);
void aet_account_move(struct aet_ledger *ledger, struct aet_account *account,
		      struct aet_account *parent);
void aet_account_close(struct aet_ledger *ledger, struct aet_account *account, ktime_t now);
void aet_account_reopen(struct aet_ledger *ledger, struct aet_account *account);
void aet_account_fold(struct aet_ledger *ledger, struct aet_account *account);

int aet_account_read(struct aet_ledger *ledger, struct aet_account *account, unsigned int event,
		     bool raw, u64 *count);
void aet_account_state(struct aet_ledger *ledger, struct aet_account *account, u32 events,
		       u64 losses, ktime_t now, struct aet_statement *statement);

#endif
