// SPDX-License-Identifier: GPL-2.0-only
#include "lib/energy/share.h"
#include "overhead.h"

static __u64 own_use(const struct sharer *sharer)
{
	return energy_total(sharer->portion.energy);
}

static __u64 sum_of(const struct sharer *sharers, size_t count, enum role role)
{
	__u64 sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += sharers[i].role == role ? portion_total(&sharers[i].portion) : 0;
	return sum;
}

void share_idle_by_use(struct sharer *sharers, size_t count)
{
	__u64 *parts __free(malloc) = xcalloc(count, sizeof(*parts));

	for (size_t i = 0; i < count; i++)
		parts[i] = sharers[i].role == ROLE_IDLE ? 0 : own_use(&sharers[i]);
	if (!apportion(sum_of(sharers, count, ROLE_IDLE), parts, parts, count))
		return;
	for (size_t i = 0; i < count; i++) {
		sharers[i].portion.idle = parts[i];
		if (sharers[i].role == ROLE_IDLE)
			sharers[i].portion = (struct portion){};
	}
}

static __u64 part_of(__u64 whole, __u64 part, __u64 all)
{
	return (__uint128_t)whole * part / all;
}

void share_idle_by_size(struct sharer *sharers, size_t count, __u64 capacity)
{
	__u64 *parts __free(malloc) = xcalloc(count, sizeof(*parts));
	__u64 idle = sum_of(sharers, count, ROLE_IDLE), reserved = 0, spare;

	for (size_t i = 0; i < count; i++) {
		parts[i] = sharers[i].reserved;
		reserved += parts[i];
	}
	if (!reserved || !capacity)
		return;
	/* On a server that is overbooked, nothing is spare. */
	spare = capacity - MIN(reserved, capacity);
	for (size_t i = 0; i < count; i++) {
		struct energy *energy = &sharers[i].portion.energy;

		if (sharers[i].role != ROLE_IDLE)
			continue;
		energy->core = part_of(energy->core, spare, capacity);
		energy->core_estimated = part_of(energy->core_estimated, spare, capacity);
		energy->package = part_of(energy->package, spare, capacity);
		energy->dram = part_of(energy->dram, spare, capacity);
	}
	apportion(idle - sum_of(sharers, count, ROLE_IDLE), parts, parts, count);
	for (size_t i = 0; i < count; i++)
		sharers[i].portion.idle = parts[i];
}

void share_services(struct sharer *sharers, size_t count)
{
	__u64 *parts __free(malloc) = xcalloc(count, sizeof(*parts));

	for (size_t i = 0; i < count; i++)
		parts[i] = sharers[i].role == ROLE_TENANT ? own_use(&sharers[i]) : 0;
	if (!apportion(sum_of(sharers, count, ROLE_HOST), parts, parts, count))
		return;
	for (size_t i = 0; i < count; i++) {
		sharers[i].portion.services = parts[i];
		if (sharers[i].role == ROLE_HOST)
			sharers[i].portion = (struct portion){};
	}
}

void share_meter(struct sharer *sharers, size_t count, __u64 meter)
{
	__u64 *parts __free(malloc) = xcalloc(count, sizeof(*parts));

	for (size_t i = 0; i < count; i++)
		parts[i] = portion_total(&sharers[i].portion);
	if (!apportion(meter, parts, parts, count))
		parts[count - 1] = meter;
	for (size_t i = 0; i < count; i++)
		sharers[i].portion.meter = parts[i] - portion_total(&sharers[i].portion);
}
