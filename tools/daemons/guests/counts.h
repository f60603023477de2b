/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Each VM's count is the sum of what its accounts have measured, in all its runs. Accounts last for
 * one boot, and the history is late and may be pruned, so the sums have a small file of their own.
 */
#ifndef AET_GUESTS_COUNTS_H
#define AET_GUESTS_COUNTS_H

#include "lib/workload/accounts.h"

#define COUNTS_DIR	"/var/lib/aet-guests"
#define COUNTS_FILE	COUNTS_DIR "/counts.json"

struct counts {
	struct json_object *all;
	struct json_object *guests;	/* microjoules by name */
	struct json_object *accounts;	/* by id: the microjoules that are in those already */
	bool changed;			/* since they were stored */
};

/* Returns why it cannot be read, or NULL. Without the file, all start at zero. */
const char *counts_load(struct counts *counts);
/* Forget where those accounts stood that are no longer among @accounts. */
void counts_forget_gone(struct counts *counts, const struct accounts *accounts);
/* Add to the count of @name what @account has measured since the last time. */
void counts_add(struct counts *counts, const char *name, const struct accounts *accounts,
		const struct account *account);
__u64 counts_get(const struct counts *counts, const char *name);
/* So that they outlast a power cut. False, with errno set, if they are not stored. */
bool counts_store(struct counts *counts);
void free_counts(struct counts *counts);

#endif
