// SPDX-License-Identifier: GPL-2.0-only
/* aet doctor: from the hardware up to the groups, one line a check, with the cure. */
#include "cli/command.h"
#include "following.h"
#include "groups.h"
#include "history.h"
#include "lib/table/document.h"
#include "machine.h"
#include "report.h"
#include "rmids.h"
#include "self-test.h"
#include "verdict.h"

static const char help[] =
	"Usage: aet doctor [--self-test] [--report] [-j]\n"
	"Check the hardware, the module, the mounts and the groups. Exit with 1 if a check fails.\n"
	"\n"
	"      --self-test  spin on each node in a group of its own, and check the energy\n"
	"      --report     also print what a bug report needs\n"
	"  -j, --json       JSON\n"
	"  -h, --help\n";

/* @aet is NULL if there is no mount. */
static void examine(const struct aet *aet, bool test)
{
	struct aet_snapshot *snapshot __free(snapshot) = NULL;
	struct aet *again __free(context) = NULL;

	if ((!check_hardware() && !aet) || !check_module(aet))
		return;
	if (!aet && aet_open(NULL, &again)) {
		verdict_of_failure(FAIL, "mount");
		return;
	}
	aet = aet ?: again;
	verdict(GOOD, "mount", "%s on %s",
		aet_info(aet)->source == AET_SOURCE_AETFS ? "aetfs" : "resctrl",
		aet_info(aet)->mount);
	if (!check_permissions(aet, &snapshot))
		return;
	check_packages(snapshot);
	check_snc(aet);
	check_rmids(aet, snapshot);
	check_groups(aet, snapshot);
	check_neighbours(snapshot);
	check_following(aet, snapshot);
	check_zones();
	check_history();
	if (test)
		self_test(aet);
}

static void examine_as_json(const struct aet *aet, bool test, bool report)
{
	struct json_object *document = json_document("doctor");

	verdicts_collect(json_add(document, "checks", json_object_new_array()));
	examine(aet, test);
	json_add(document, "ok", json_object_new_boolean(!verdicts_have_failure()));
	if (report) {
		char *text __free(malloc) = NULL;
		size_t length;
		FILE *out = allocated(open_memstream(&text, &length));

		print_bug_report(out, aet);
		fclose(out);
		json_add(document, "report", json_object_new_string(text));
	}
	json_print(stdout, document, false);
}

int command_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "self-test", no_argument, NULL, 't' },
		{ "report", no_argument, NULL, 'r' },
		{ "json", no_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	bool test = false, report = false, json = false;
	int option;

	struct aet *aet __free(context) = NULL;

	while ((option = next_option(argc, argv, "j", options, help)) != -1) {
		test |= option == 't';
		report |= option == 'r';
		json |= option == 'j';
	}
	refuse_operands(argc, argv);
	aet_open(NULL, &aet);
	if (json)
		examine_as_json(aet, test, report);
	else
		examine(aet, test);
	if (report && !json)
		print_bug_report(stdout, aet);
	return verdicts_have_failure();
}
