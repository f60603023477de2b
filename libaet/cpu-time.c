// SPDX-License-Identifier: MIT
#include "cpu-time.h"

/* No core runs this many times faster than the time stamp counter. */
#define MAX_TURBO	8
/* CPU time that may be missing from it: a share, and what the kernel's clocks are off by. */
#define MISSING_SHARE	0.05
#define MISSING_NS	(10 * NSEC_PER_MSEC)
/* The scheduler starts a task's clock as it wakes it, while its CPU may still be asleep. */
#define WAKE_UP_NS	200000

/* Of all packages. False if it is not counted, or a flag says already that it may be low. */
static bool read_sound_sum(const struct aet_meter *meter, const char *name, double *sum)
{
	size_t event = meter_find_event(meter, name);

	*sum = 0;
	for (size_t p = 0; p < meter->topology->count; p++) {
		struct aet_count count = aet_meter_count(meter, p, event);

		if (!count.known || count.flags)
			return false;
		*sum += count.value;
	}
	return true;
}

/* Reference cycles keep pace with the time stamp counter, unless core cycles show otherwise. */
bool meter_cpu_time(const struct aet_meter *meter, double *ns)
{
	double reference, core;

	if (!read_sound_sum(meter, "unhalted_ref_cycles", &reference) ||
	    !read_sound_sum(meter, "unhalted_core_cycles", &core) || core > MAX_TURBO * reference)
		return false;
	*ns = reference / meter_tsc_per_ns(meter);
	return true;
}

void aet_meter_check_cpu_time(struct aet_meter *meter, __u64 cpu_ns, __u64 sleeps)
{
	double ns;

	if (meter_cpu_time(meter, &ns) &&
	    ns + MISSING_NS + sleeps * WAKE_UP_NS < (1 - MISSING_SHARE) * cpu_ns)
		meter_flag(meter, AET_INCOMPLETE);
}
