// SPDX-License-Identifier: GPL-2.0-only
/* aet report: who used what, and when. */
#include <sys/utsname.h>
#include <unistd.h>

#include "arguments.h"
#include "cli/command.h"
#include "focus.h"
#include "folder.h"
#include "formats.h"
#include "lib/bill/make.h"
#include "lib/bill/remarks.h"
#include "lib/history/recorder.h"

static void gather_histories(struct fleet *fleet, const struct arguments *arguments)
{
	for (size_t i = 0; i < arguments->nr_histories; i++)
		fleet_add(fleet, arguments->histories[i]);
	if (arguments->nr_histories)
		return;
	if (arguments->request.until > arguments->request.now - MINUTE &&
	    recorder_ask() == RECORDER_FAILED && !access(HISTORY_FILE, R_OK))
		warning("the latest use is not recorded yet; see 'systemctl status aet-record'");
	fleet_add(fleet, HISTORY_FILE);
}

static void insist_on_whole(const struct bill *bill)
{
	static const char cure[] = "choose another period, or leave out --strict";
	const struct fleet *fleet = bill->fleet;

	for (const struct server *server = fleet->servers;
	     server < fleet->servers + fleet->nr_servers; server++) {
		for (size_t i = 0; i < server->coverage.nr_gaps; i++) {
			if (gap_causes[server->coverage.gaps[i].cause].lost)
				die("the bill is not whole: for %s; %s",
				    describe_gap(&server->coverage.gaps[i], server->name), cure);
		}
	}
	if (bill->unmetered)
		die("the bill is not whole: for %s the meter's figure is missing; %s",
		    format_duration(bill->unmetered).text, cure);
}

static void write_bill(struct bill *bill, const struct arguments *arguments)
{
	struct utsname system;

	if (!arguments->statements && !arguments->focus)
		return report_write(bill, &arguments->style, arguments->options);
	uname(&system);
	if (arguments->focus)
		focus_write(bill, arguments->issuer && *arguments->issuer ? arguments->issuer :
									    system.nodename);
	else
		folder_write(bill, arguments->statements, arguments->issuer);
	if (!bill->nr_lines)
		warning("nothing that was asked for is recorded in this period");
	report_warn(bill);
}

int command_main(int argc, char **argv)
{
	struct arguments arguments;
	struct fleet fleet = {};
	struct bill bill;

	tzset();
	arguments_parse(&arguments, argc, argv);
	gather_histories(&fleet, &arguments);
	/* Nothing is written before this, so a slow reader holds no history open. */
	bill_make(&bill, &fleet, &arguments.request);
	if (fleet.error)
		die("%s", fleet.error);
	if (arguments.strict)
		insist_on_whole(&bill);
	write_bill(&bill, &arguments);

	free_bill(&bill);
	free_fleet(&fleet);
	free_arguments(&arguments);
	return 0;
}
