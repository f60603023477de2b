// SPDX-License-Identifier: GPL-2.0-only
/*
 * The text of info/PERF_PKG_MON/snapshot; see Documentation/snapshot.md.
 *
 * A counter may be read only once, so there is no second try with a larger
 * buffer: the buffer is made large enough for the longest possible text.
 */
#include <linux/ctype.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "counters/format.h"
#include "books/books.h"

#define SNAPSHOT_VERSION	1
#define FIELD_SIZE		(AET_INTEGER_SIZE + 1)
#define HEAD_SIZE		(256 + AET_MAX_EVENTS * (3 * AET_NAME_SIZE + 16))
/* Seven short fields, all the flags, and the fixed parts of a path. */
#define ROW_SIZE		(7 * FIELD_SIZE + 64 + sizeof("//mon_groups/\n"))
#define ESCAPED_SIZE		4

struct pass {
	struct aet_books *books;
	char *end;		/* of the text so far */
	ktime_t now;
	bool rmid_unknown;	/* of some group so far, so any ownerless RMID may be in use */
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

static void put_path(struct pass *pass, const struct aet_group *group)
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

static void put_group(struct pass *pass, struct aet_group *group, unsigned int index, u64 losses)
{
	struct aet_ledger *ledger = pass->books->ledgers[index];
	struct aet_statement statement;

	aet_account_state(ledger, &group->accounts[index], pass->events, losses, pass->now,
			  &statement);
	pass->rmid_unknown |= group->rmid == AET_NO_RMID;
	put_field(pass, true, group->id);
	put_field(pass, group->parent, group->parent ? group->parent->id : 0);
	put_text(pass, group->parent ? "monitor\t" : "control\t");
	put_field(pass, group->rmid != AET_NO_RMID, group->rmid);
	put_field(pass, true, group->created);
	put_field(pass, group->removed, group->removed);
	put_field(pass, true, ledger->package->id);
	put_flags(pass, statement.flags);
	put_path(pass, group);
	put_counts(pass, &statement);
}

static void put_package(struct pass *pass, unsigned int index)
{
	struct aet_books *books = pass->books;
	struct aet_ledger *ledger = books->ledgers[index];
	u64 losses = aet_package_losses(ledger->package);
	struct aet_statement statement;
	struct aet_group *group;

	list_for_each_entry(group, &books->live, node) {
		put_group(pass, group, index, losses);
		cond_resched();
	}
	list_for_each_entry(group, &books->removed, node)
		put_group(pass, group, index, losses);

	/* Last, since reading the others can add to it. */
	aet_ledger_sweep(ledger, pass->rmid_unknown);
	aet_account_state(ledger, &ledger->rest, pass->events, losses, pass->now, &statement);
	pass->end += sprintf(pass->end, "0\t-\tremoved\t-\t%lld\t-\t%u\t", books->opened,
			     ledger->package->id);
	put_flags(pass, statement.flags);
	put_text(pass, "-");
	put_counts(pass, &statement);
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
	put_text(pass, "columns\tid\tparent\tkind\trmid\tcreated\tremoved\tpackage\tflags\tpath");
	for (unsigned int i = 0; i < pass->nr_events; i++)
		pass->end += sprintf(pass->end, "\t%s", machine->events[pass->order[i]]->name);
	put_text(pass, "\n");
}

static size_t longest_rows(const struct list_head *groups, size_t row_size)
{
	const struct aet_group *group;
	size_t size = 0;

	list_for_each_entry(group, groups, node) {
		size += row_size + ESCAPED_SIZE * strlen(group->name);
		if (group->parent)
			size += ESCAPED_SIZE * strlen(group->parent->name);
	}
	return size;
}

/* Needs the books' lock. Free the text, which has no NUL, with kvfree(). */
char *aet_books_snapshot(struct aet_books *books, ktime_t now, size_t *length)
{
	struct aet_machine *machine = books->machine;
	struct pass pass = { .books = books, .now = now, .events = aet_machine_served(machine) };
	size_t row_size, package_size;
	char *text;

	aet_books_expire(books, now);
	pass.nr_events = aet_machine_list_events(machine, pass.events, pass.order);
	row_size = ROW_SIZE + pass.nr_events * FIELD_SIZE;
	package_size = row_size + longest_rows(&books->live, row_size) +
		       longest_rows(&books->removed, row_size);
	text = kvmalloc(HEAD_SIZE + package_size * machine->nr_packages,
			GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	if (!text)
		return NULL;

	pass.end = text;
	put_head(&pass);
	for (unsigned int i = 0; i < machine->nr_packages; i++)
		put_package(&pass, i);
	*length = pass.end - text;
	return text;
}
