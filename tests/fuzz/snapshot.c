// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes, as either form of a snapshot, give a reason or a snapshot as aet.h promises. */
#include <assert.h>

#include "libaet/snapshot-binary.h"

static void check_counts(const struct aet_snapshot *snapshot, const struct aet_group *group)
{
	for (size_t p = 0; p < snapshot->nr_packages; p++) {
		int package = snapshot->packages[p];
		__u64 fallen = 0;

		assert(package > (p ? snapshot->packages[p - 1] : -1));
		for (size_t e = 0; e < AET_MAX_EVENTS; e++) {
			struct aet_count count = aet_group_count(group, package, e);

			assert(count.known ? e < snapshot->nr_events : !count.value);
		}
		assert(!aet_snapshot_delta(snapshot, snapshot, group, package,
					   snapshot->events->name, &fallen).value);
	}
}

static void check(const struct aet_snapshot *snapshot)
{
	const struct aet_group *group;

	for (size_t i = 0; (group = aet_snapshot_group(snapshot, i)); i++) {
		assert(aet_snapshot_find_id(snapshot, group->id) == group);
		assert(strlen(group->path) < AET_PATH_SIZE && group->rmid >= -1);
		check_counts(snapshot, group);
	}
}

static void use(int err, struct aet_snapshot *snapshot)
{
	if (err) {
		assert(err == -EPROTO && !snapshot && *aet_error());
		return;
	}
	check(snapshot);
	aet_snapshot_bill_lenders(snapshot);
	check(snapshot);
	aet_snapshot_free(snapshot);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	char *text __free(malloc) = strndup(data, size);
	struct snapshot *new = snapshot_new();
	struct aet_snapshot *snapshot;
	int err;

	err = snapshot_hand_over(new, snapshot_unpack(new, data, size), &snapshot);
	use(err, snapshot);
	err = aet_snapshot_parse(text, &snapshot);
	use(err, snapshot);
	return 0;
}
