/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sharing out what no tenant used, within one quarter hour of one server. No step makes or
 * loses a microjoule, so a quarter hour adds up to what was counted, or to the meter.
 */
#ifndef AET_BILL_OVERHEAD_H
#define AET_BILL_OVERHEAD_H

#include "lib/energy/energy.h"

/* In microjoules. */
struct portion {
	struct energy energy;
	__u64 idle, services;	/* its parts of those */
	__s64 meter;		/* its part of the meter's figure less all the rest */
};

enum role { ROLE_TENANT, ROLE_HOST, ROLE_IDLE };

struct sharer {
	struct portion portion;
	enum role role;
	__u64 reserved;		/* thousandths of a CPU, times milliseconds */
};

void share_idle_by_use(struct sharer *sharers, size_t count);
/* @capacity is counted as their reservations are. What nobody reserved stays idle. */
void share_idle_by_size(struct sharer *sharers, size_t count, __u64 capacity);
/* The host's, among the tenants. */
void share_services(struct sharer *sharers, size_t count);
/* Bring their sum to @meter. If they have nothing, the last takes it. */
void share_meter(struct sharer *sharers, size_t count, __u64 meter);

static inline __u64 portion_total(const struct portion *portion)
{
	return energy_total(portion->energy) + portion->idle + portion->services + portion->meter;
}

static inline void portion_add(struct portion *sum, const struct portion *more)
{
	energy_add(&sum->energy, more->energy);
	sum->idle += more->idle;
	sum->services += more->services;
	sum->meter += more->meter;
}

#endif
