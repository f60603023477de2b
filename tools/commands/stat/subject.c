// SPDX-License-Identifier: GPL-2.0-only
#include "subject.h"

static void add_steps(struct sums *sums, const struct aet_meter *meter)
{
	for (size_t p = 0; p < meter->topology->count; p++) {
		sums->fallen[p] = 0;
		for (size_t e = 0; e < meter->nr_events; e++) {
			struct aet_count step = aet_meter_count(meter, p, e);
			struct aet_count *sum = &sums->counts[p][e];

			sum->value += step.value;
			sum->known |= step.known;
			sum->flags |= step.flags;
			if (aet_meter_has_fallen(meter, p, e))
				sums->fallen[p] |= BIT(e);
		}
	}
}

void subject_collect(struct subject *subject)
{
	add_steps(&subject->total, subject->meter);
	add_steps(&subject->interval, subject->meter);
	aet_meter_clear(subject->meter);
}

void subject_flag(struct subject *subject, enum aet_flag flag)
{
	subject->total.flags |= flag;
	subject->interval.flags |= flag;
}
