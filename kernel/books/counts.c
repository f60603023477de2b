// SPDX-License-Identifier: GPL-2.0-only
/* The binary form of the snapshot; see uapi/aet_counts.h. Like the text, it is made in one try. */
#include <linux/sched.h>
#include <linux/slab.h>

#include "books/listing.h"

#define MON_GROUPS "/mon_groups"

static_assert(AET_COUNTS_WORD_SIZE == AET_NAME_SIZE);

struct pass {
	struct aet_books *books;
	const struct aet_choice *choice;
	struct aet_listing *listing;
	struct aet_counts_package *packages;
	void *end;		/* of what is written so far */
	ktime_t now;
	u32 events;
	unsigned int nr_events;
	u8 order[AET_MAX_EVENTS];
};

int aet_choice_check(const struct aet_choice *choice)
{
	if (choice->flags & ~(AET_CHOOSE_EVENTS | AET_CHOOSE_GROUPS) || choice->reserved ||
	    choice->nr_events > AET_CHOICE_EVENTS || choice->nr_groups > AET_CHOICE_GROUPS)
		return -EINVAL;
	for (unsigned int i = 0; i < choice->nr_events; i++) {
		if (!memchr(choice->events[i], 0, sizeof(choice->events[i])))
			return -EINVAL;
	}
	for (unsigned int i = 0; i < choice->nr_groups; i++) {
		if (!memchr(choice->groups[i].name, 0, sizeof(choice->groups[i].name)))
			return -EINVAL;
	}
	return 0;
}

static u32 chosen_events(const struct aet_machine *machine, const struct aet_choice *choice)
{
	u32 served = aet_machine_served(machine), chosen = 0;

	if (!(choice->flags & AET_CHOOSE_EVENTS))
		return served;
	while (served) {
		unsigned int id = aet_events_pop(&served);

		for (unsigned int i = 0; i < choice->nr_events; i++) {
			if (!strcmp(choice->events[i], machine->events[id]->name))
				chosen |= BIT(id);
		}
	}
	return chosen;
}

static bool picks(const struct aet_chosen_group *chosen, const struct aet_listed *listed)
{
	if (chosen->id && (chosen->id == listed->group->id || chosen->id == listed->lender))
		return true;
	for (const char *tail = listed->name; strcmp(tail, chosen->name); tail++) {
		tail = strchr(tail, '@');
		if (!tail)
			return false;
	}
	return true;
}

static bool is_chosen(const struct aet_choice *choice, const struct aet_listed *listed)
{
	if (!(choice->flags & AET_CHOOSE_GROUPS))
		return true;
	for (unsigned int i = 0; i < choice->nr_groups; i++) {
		if (picks(&choice->groups[i], listed))
			return true;
	}
	return false;
}

static void *take(struct pass *pass, size_t size)
{
	pass->end += size;
	return pass->end - size;
}

static char *put_text(char *end, const char *text)
{
	while (*text)
		*end++ = *text++;
	return end;
}

/* Returns its size. */
static size_t put_path(struct pass *pass, const struct aet_listed *listed)
{
	char *start = pass->end, *end = start;

	if (listed->parent && *listed->parent->name)
		end = put_text(put_text(end, "/"), listed->parent->name);
	end = put_text(put_text(end, listed->parent ? MON_GROUPS "/" : "/"), listed->name);
	/* A row follows, so there is room. */
	memset(end, 0, sizeof(u64));
	pass->end += ALIGN(end + 1 - start, sizeof(u64));
	return (char *)pass->end - start;
}

static void put_counts(struct pass *pass, const u64 *by_id)
{
	u64 *counts = take(pass, pass->nr_events * sizeof(u64));

	for (unsigned int i = 0; i < pass->nr_events; i++)
		counts[i] = by_id[pass->order[i]];
}

static void put_row(struct pass *pass, const struct aet_statement *statement)
{
	struct aet_counts_row *row = take(pass, sizeof(*row));

	row->flags = statement->flags;
	row->available = BIT_ULL(pass->nr_events) - 1;
	for (unsigned int i = 0; statement->available != pass->events && i < pass->nr_events; i++) {
		if (!(statement->available & BIT(pass->order[i])))
			row->available &= ~BIT(i);
	}
	put_counts(pass, statement->own);
}

static void put_group(struct pass *pass, const struct aet_listed *listed)
{
	struct aet_counts_group *group = take(pass, sizeof(*group));
	unsigned int nr_packages = pass->books->machine->nr_packages;
	struct aet_statement statement;

	*group = (struct aet_counts_group){
		.id = listed->group->id,
		.parent = listed->parent ? listed->parent->id : 0,
		.lender = listed->lender,
		.created = listed->group->created,
		.removed = listed->removed,
		.rmid = listed->rmid,
		.path_size = put_path(pass, listed),
		.has_lent = !!listed->repaid,
	};
	for (unsigned int i = 0; i < nr_packages; i++) {
		aet_account_state(pass->books->ledgers[i], &listed->group->accounts[i],
				  pass->events, pass->packages[i].losses, pass->now, &statement);
		put_row(pass, &statement);
	}
	for (unsigned int i = 0; listed->repaid && i < nr_packages; i++)
		put_counts(pass, listed->repaid[i]);
}

static void put_rest(struct pass *pass)
{
	static const char path[sizeof(u64)] = "-";
	struct aet_counts_group *group = take(pass, sizeof(*group));
	struct aet_statement statement;

	*group = (struct aet_counts_group){
		.created = pass->books->opened, .rmid = -1, .path_size = sizeof(path),
	};
	memcpy(take(pass, sizeof(path)), path, sizeof(path));
	for (unsigned int i = 0; i < pass->books->machine->nr_packages; i++) {
		aet_listing_state_rest(pass->listing, pass->books, i, pass->events, &statement);
		put_row(pass, &statement);
	}
}

static void put_all(struct pass *pass)
{
	struct aet_counts_head *head = take(pass, sizeof(*head));
	struct aet_machine *machine = pass->books->machine;

	*head = (struct aet_counts_head){
		.time = pass->now,
		.realtime = ktime_mono_to_real(pass->now),
		.epoch = pass->books->epoch,
		.nr_events = pass->nr_events,
		.nr_packages = machine->nr_packages,
		.nr_groups = 1,
	};
	for (unsigned int i = 0; i < pass->nr_events; i++) {
		const struct aet_event *from = machine->events[pass->order[i]];
		struct aet_counts_event *event = take(pass, sizeof(*event));

		strscpy_pad(event->name, from->name, sizeof(event->name));
		strscpy_pad(event->unit, from->unit, sizeof(event->unit));
		event->fraction_bits = from->fraction_bits;
	}
	pass->packages = take(pass, machine->nr_packages * sizeof(*pass->packages));
	for (unsigned int i = 0; i < machine->nr_packages; i++) {
		pass->packages[i].id = machine->packages[i].id;
		pass->packages[i].losses = aet_package_losses(&machine->packages[i]);
	}
	for (unsigned int i = 0; i < pass->listing->nr_groups; i++) {
		if (!is_chosen(pass->choice, &pass->listing->groups[i]))
			continue;
		put_group(pass, &pass->listing->groups[i]);
		head->nr_groups++;
		cond_resched();
	}
	put_rest(pass);
}

static size_t largest_size(const struct pass *pass)
{
	unsigned int nr_packages = pass->books->machine->nr_packages;
	size_t rows = nr_packages * (sizeof(struct aet_counts_row) + pass->nr_events * sizeof(u64));
	size_t group = sizeof(struct aet_counts_group) + sizeof("//" MON_GROUPS) + sizeof(u64) +
		       rows;
	size_t size = sizeof(struct aet_counts_head) + group +
		      pass->nr_events * sizeof(struct aet_counts_event) +
		      nr_packages * sizeof(struct aet_counts_package);

	for (unsigned int i = 0; i < pass->listing->nr_groups; i++) {
		const struct aet_listed *listed = &pass->listing->groups[i];

		if (!is_chosen(pass->choice, listed))
			continue;
		size += group + strlen(listed->name) + (listed->repaid ? rows : 0);
		if (listed->parent)
			size += strlen(listed->parent->name);
	}
	return size;
}

/* NULL for lack of memory. Free the result with kvfree(). */
char *aet_books_counts(struct aet_books *books, const struct aet_choice *choice, ktime_t now,
		       size_t *length)
{
	struct pass pass = { .books = books, .choice = choice, .now = now };
	void *start;

	aet_books_expire(books, now);
	pass.events = chosen_events(books->machine, choice);
	pass.nr_events = aet_machine_list_events(books->machine, pass.events, pass.order);
	pass.listing = aet_listing_take(books);
	if (!pass.listing)
		return NULL;
	start = kvmalloc(largest_size(&pass), GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	if (start) {
		pass.end = start;
		put_all(&pass);
		*length = pass.end - start;
	}
	aet_listing_free(pass.listing);
	return start;
}
