// SPDX-License-Identifier: GPL-2.0-only
#include "gauge.h"

static void add_steps(struct tally *tally, const struct aet_meter *meter)
{
	for (size_t p = 0; p < meter->topology->count; p++) {
		tally->fallen[p] = 0;
		for (size_t e = 0; e < meter->nr_events; e++) {
			struct aet_count step = aet_meter_count(meter, p, e);
			struct aet_count *sum = &tally->counts[p][e];

			sum->value += step.value;
			sum->known |= step.known;
			sum->flags |= step.flags;
			if (aet_meter_has_fallen(meter, p, e))
				tally->fallen[p] |= BIT(e);
		}
	}
}

void gauge_collect(struct gauge *gauge)
{
	add_steps(&gauge->total, gauge->meter);
	add_steps(&gauge->interval, gauge->meter);
	aet_meter_clear(gauge->meter);
}

void gauge_flag(struct gauge *gauge, enum aet_flag flag)
{
	gauge->total.flags |= flag;
	gauge->interval.flags |= flag;
}
