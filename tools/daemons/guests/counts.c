// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <unistd.h>

#include "counts.h"
#include "lib/table/document.h"

#define FORMAT	1
#define EMPTY	"{\"format\": 1, \"epoch\": \"\", \"guests\": {}, \"accounts\": {}}"

static struct json_object *member(struct json_object *object, const char *key, json_type type)
{
	struct json_object *value = json_object_object_get(object, key);

	return json_object_is_type(value, type) ? value : NULL;
}

static bool has_only_counts(struct json_object *object)
{
	json_object_iter each;

	if (!object)
		return false;
	json_object_object_foreachC(object, each) {
		if (!member(object, each.key, json_type_int) || json_object_get_int64(each.val) < 0)
			return false;
	}
	return true;
}

const char *counts_load(struct counts *counts)
{
	char *text __free(malloc) = read_file(COUNTS_FILE);

	if (!text && errno != ENOENT)
		return strerror(errno);
	counts->all = json_tokener_parse(text ?: EMPTY);
	counts->guests = member(counts->all, "guests", json_type_object);
	counts->accounts = member(counts->all, "accounts", json_type_object);
	if (json_object_get_int(member(counts->all, "format", json_type_int)) != FORMAT ||
	    !member(counts->all, "epoch", json_type_string) || !has_only_counts(counts->guests) ||
	    !has_only_counts(counts->accounts))
		return "it is damaged, or from a newer aet";
	return NULL;
}

void counts_forget_gone(struct counts *counts, const struct accounts *accounts)
{
	const char *epoch = accounts->snapshot->epoch;
	bool same = !strcmp(epoch, json_object_get_string(member(counts->all, "epoch",
								 json_type_string)));

	json_add(counts->all, "epoch", json_object_new_string(epoch));
	json_object_object_foreach(counts->accounts, id, position) {
		/* Without aet follow's tally, nothing says which are gone. */
		if (!same || (accounts->tally.bytes && !accounts_find(accounts, atoll(id))))
			json_object_object_del(counts->accounts, id);
		(void)position;
	}
}

static __u64 get(struct json_object *object, const char *key)
{
	return json_object_get_int64(json_object_object_get(object, key));
}

/* What a pool has dealt to it depends on its neighbours, so that is left out. */
static __u64 measured(const struct accounts *accounts, const struct account *account)
{
	const struct aet_snapshot *snapshot = accounts->snapshot;
	__u64 sum = 0;

	for (size_t p = 0; p < snapshot->nr_packages; p++) {
		struct aet_count count = account_count(accounts, account, snapshot->packages[p]);

		if (count.known)
			sum += count.value -
			       account_estimated(accounts, account, snapshot->packages[p]);
	}
	return sum ? accounts_microjoules(accounts, sum) : 0;
}

void counts_add(struct counts *counts, const char *name, const struct accounts *accounts,
		const struct account *account)
{
	char *id __free(malloc) = xasprintf("%llu", account->id);
	__u64 before = get(counts->accounts, id), after = measured(accounts, account);

	/* It is lower while a package's count is not known, and makes up for that later. */
	if (after <= before)
		return;
	json_add(counts->accounts, id, json_object_new_int64(after));
	json_add(counts->guests, name,
		 json_object_new_int64(counts_get(counts, name) + after - before));
	counts->changed = true;
}

__u64 counts_get(const struct counts *counts, const char *name)
{
	return get(counts->guests, name);
}

bool counts_store(struct counts *counts)
{
	int dir __free(fd) = -1;
	int fd __free(fd) = -1;

	if (!counts->changed)
		return true;
	dir = open(COUNTS_DIR, O_RDONLY | O_CLOEXEC);
	fd = open(COUNTS_FILE ".new", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (fd < 0 || json_object_to_fd(fd, counts->all, JSON_C_TO_STRING_PRETTY) || fsync(fd))
		return false;
	counts->changed = rename(COUNTS_FILE ".new", COUNTS_FILE) || fsync(dir);
	return !counts->changed;
}

void free_counts(struct counts *counts)
{
	json_object_put(counts->all);
}
