// SPDX-License-Identifier: GPL-2.0-only
#include "gauges.h"
#include "groups.h"
#include "kernel/uapi/aet_gauges.h"

struct batch {
	struct aet_gauges gauges;
	struct group *pools[AET_MAX_GAUGES];
};

static void read_batch(struct follower *follower, struct batch *batch)
{
	bool is_read = batch->gauges.count && follower->has_totals &&
		       !groups_ask_module(follower, AET_IOC_GAUGES, &batch->gauges);

	for (size_t i = 0; i < batch->gauges.count; i++) {
		struct group *pool = batch->pools[i];
		__u64 rise = batch->gauges.totals[i] - pool->gauge;

		if (is_read && pool->gauged && rise)
			policy_warm(&pool->control->policy, &pool->place, rise * follower->joules,
				    follower->gauged - pool->gauged);
		pool->gauge = batch->gauges.totals[i];
		pool->gauged = is_read ? follower->gauged : 0;
	}
	batch->gauges.count = 0;
}

void gauges_read(struct follower *follower)
{
	struct batch batch = {};
	struct control *control;
	struct place *place;

	follower->gauged = now();
	TAILQ_FOREACH(control, &follower->controls, in_all) {
		control->policy.now = follower->gauged;
		TAILQ_FOREACH(place, &control->policy.places[PLACE_POOL], in_state) {
			batch.pools[batch.gauges.count] = group_at(place);
			batch.gauges.rmids[batch.gauges.count++] = group_at(place)->rmid;
			if (batch.gauges.count == AET_MAX_GAUGES)
				read_batch(follower, &batch);
		}
	}
	read_batch(follower, &batch);
}
