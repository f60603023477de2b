// SPDX-License-Identifier: GPL-2.0-only
#include "make.h"
#include "period.h"
#include "settle.h"
#include "tally.h"

void bill_make(struct bill *bill, struct fleet *fleet, struct request *request)
{
	*bill = (struct bill){ .request = request, .fleet = fleet };
	fleet_settle(fleet);
	if (fleet->error)
		return;
	bill->layout = layout_make(request, fleet->nr_servers > 1);
	period_close(bill);
	if (request->with_bars)
		period_lay_out_bars(bill);
	bill_tally(bill);
	bill->coverage = fleet_cover(fleet, bill->since, bill->until, request->now);
	fleet_close(fleet);
	bill_settle(bill);
}

void free_bill(struct bill *bill)
{
	for (size_t i = 0; i < bill->nr_lines; i++)
		free_line(bill->lines[i]);
	free(bill->lines);
	free(bill->bars);
	free_layout(&bill->layout);
}
