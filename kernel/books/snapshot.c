// SPDX-License-Identifier: GPL-2.0-only
/*
 * The text of info/PERF_PKG_MON/snapshot; see Documentation/snapshot.md.
 *
 * A counter may be read only once, so there is no second try with a larger
 * buffer: the buffer is made large enough for the longest possible text.
 * The reader may be throttled at any point, so no lock is held from row to row.
 */
#include <linux/ctype.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "counters/format.h"
#include "books/listing.h"

#define SNAPSHOT_VERSION	1
#define FIELD_SIZE		(AET_INTEGER_SIZE + 1)
#define HEAD_SIZE		(256 + AET_MAX_EVENTS * (3 * AET_NAME_SIZE + 16))
/* Seven short fields, all the flags, and the fixed parts of a path. */
#define ROW_SIZE		(7 * FIELD_SIZE + 64 + sizeof("//mon_groups/\n"))
#define ESCAPED_SIZE		4

struct pass {
	struct aet_books *books;
	struct aet_listing *listing;
	char *end;		/* of the text so far */
	ktime_t now;
	u32 events;
	unsigned int nr_events;
	u8 order[AET_MAX_EVENTS];
};

static void put_text(struct pass *pass, const char *text)
{
	char *end = pass->end;

	while (*text)
		*end++ = *text++;
	pass->end = end;
}

static void put_field(struct pass *pass, bool known, u64 value)
{
	if (known)
		pass->end = aet_format_integer(pass->end, value);
	else
		*pass->end++ = '-';
	*pass->end++ = '\t';
}

static void put_name(struct pass *pass, const char *name)
{
	*pass->end++ = '/';
	for (const u8 *c = name; *c; c++) {
		if (isascii(*c) && isgraph(*c) && *c != '\\')
			*pass->end++ = *c;
		else
			pass->end += sprintf(pass->end, "\\%03o", *c);
	}
}

static void put_path(struct pass *pass, const struct aet_listed *group)
{
	if (group->parent) {
		if (*group->parent->name)
			put_name(pass, group->parent->name);
		put_text(pass, "/mon_groups");
	}
	put_name(pass, group->name);
}

static void put_flags(struct pass *pass, u32 flags)
{
	static const char *const names[AET_FLAGS] = {
		[AET_HELD] = "held,",
		[AET_RESTARTED] = "restarted,",
		[AET_DATA_LOSS] = "data_loss,",
		[AET_UNMEASURED] = "unmeasured,",
		[AET_FORCED_ON] = "forced,",
	};

	if (!flags)
		put_text(pass, "-,");
	for (; flags; flags &= flags - 1)
		put_text(pass, names[__ffs(flags)]);
	pass->end[-1] = '\t';
}

static void put_counts(struct pass *pass, const struct aet_statement *statement)
{
	*pass->end++ = '\t';
	for (unsigned int i = 0; i < pass->nr_events; i++)
		put_field(pass, statement->available & BIT(pass->order[i]),
			  statement->own[pass->order[i]]);
	pass->end[-1] = '\n';
}

static void put_group(struct pass *pass, const struct aet_listed *listed, unsigned int index,
		      u64 losses)
{
	struct aet_ledger *ledger = pass->books->ledgers[index];
	struct aet_statement statement;

	aet_account_state(ledger, &listed->group->accounts[index], pass->events, losses, pass->now,
			  &statement);
	put_field(pass, true, listed->group->id);
	put_field(pass, listed->parent, listed->parent ? listed->parent->id : 0);
	put_text(pass, listed->parent ? "monitor\t" : "control\t");
	put_field(pass, listed->rmid != AET_NO_RMID, listed->rmid);
	put_field(pass, true, listed->group->created);
	put_field(pass, listed->removed, listed->removed);
	put_field(pass, true, ledger->package->id);
	put_flags(pass, statement.flags);
	put_path(pass, listed);
	put_counts(pass, &statement);
}

static void put_package(struct pass *pass, unsigned int index)
{
	struct aet_books *books = pass->books;
	struct aet_ledger *ledger = books->ledgers[index];
	u64 losses = aet_package_losses(ledger->package);
	struct aet_statement statement;

	for (unsigned int i = 0; i < pass->listing->nr_groups; i++) {
		put_group(pass, &pass->listing->groups[i], index, losses);
		cond_resched();
	}

	aet_listing_state_rest(pass->listing, books, index, pass->events, &statement);
	pass->end += sprintf(pass->end, "0\t-\tremoved\t-\t%lld\t-\t%u\t", books->opened,
			     ledger->package->id);
	put_flags(pass, statement.flags);
	put_text(pass, "-");
	put_counts(pass, &statement);
}

static void put_loans(struct pass *pass, const struct aet_listed *listed)
{
	const struct aet_machine *machine = pass->books->machine;

	if (listed->lender)
		pass->end += sprintf(pass->end, "lent\t%llu\t%llu\n", listed->group->id,
				     listed->lender);
	for (unsigned int i = 0; listed->repaid && i < machine->nr_packages; i++) {
		pass->end += sprintf(pass->end, "repaid\t%llu\t%u\t", listed->group->id,
				     machine->packages[i].id);
		for (unsigned int k = 0; k < pass->nr_events; k++)
			put_field(pass, true, listed->repaid[i][pass->order[k]]);
		pass->end[-1] = '\n';
	}
}

static void put_head(struct pass *pass)
{
	const struct aet_machine *machine = pass->books->machine;

	pass->end += sprintf(pass->end, "version\t%d\ntime\t%lld\nrealtime\t%lld\nepoch\t%016llx\n",
			     SNAPSHOT_VERSION, pass->now, ktime_mono_to_real(pass->now),
			     pass->books->epoch);
	for (unsigned int i = 0; i < pass->nr_events; i++) {
		const struct aet_event *event = machine->events[pass->order[i]];

		pass->end += sprintf(pass->end, "event\t%s\t%s\t%u\n", event->name, event->unit,
				     event->fraction_bits);
	}
	for (unsigned int i = 0; i < pass->listing->nr_groups; i++)
		put_loans(pass, &pass->listing->groups[i]);
	put_text(pass, "columns\tid\tparent\tkind\trmid\tcreated\tremoved\tpackage\tflags\tpath");
	for (unsigned int i = 0; i < pass->nr_events; i++)
		pass->end += sprintf(pass->end, "\t%s", machine->events[pass->order[i]]->name);
	put_text(pass, "\n");
}

static size_t longest_text(const struct pass *pass)
{
	size_t row_size = ROW_SIZE + pass->nr_events * FIELD_SIZE, package_size = row_size;

	for (unsigned int i = 0; i < pass->listing->nr_groups; i++) {
		const struct aet_listed *group = &pass->listing->groups[i];

		package_size += row_size + ESCAPED_SIZE * strlen(group->name);
		/* No line about a loan is longer than a row. */
		if (group->lender || group->repaid)
			package_size += row_size;
		if (group->parent)
			package_size += ESCAPED_SIZE * strlen(group->parent->name);
	}
	return HEAD_SIZE + package_size * pass->books->machine->nr_packages;
}

/* NULL for lack of memory. Free the text, which has no NUL, with kvfree(). */
char *aet_books_snapshot(struct aet_books *books, ktime_t now, size_t *length)
{
	struct aet_machine *machine = books->machine;
	struct pass pass = { .books = books, .now = now, .events = aet_machine_served(machine) };
	char *text;

	aet_books_expire(books, now);
	pass.nr_events = aet_machine_list_events(machine, pass.events, pass.order);
	pass.listing = aet_listing_take(books);
	if (!pass.listing)
		return NULL;
	text = kvmalloc(longest_text(&pass), GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	if (text) {
		pass.end = text;
		put_head(&pass);
		for (unsigned int i = 0; i < machine->nr_packages; i++)
			put_package(&pass, i);
		*length = pass.end - text;
	}
	aet_listing_free(pass.listing);
	return text;
}
