// SPDX-License-Identifier: GPL-2.0-only
/* aet remove: give back the RMIDs of groups that have served. */
#include "commands.h"
#include "common/util.h"

static const char help[] =
	"Usage: aet remove GROUP...\n"
	"Remove groups that have no task, by their names or their paths.\n";

int remove_main(int argc, char **argv)
{
	static const struct option options[] = { { "help", no_argument, NULL, 'h' }, {} };

	struct aet *aet __free(context) = NULL;

	next_option(argc, argv, "", options, help);
	if (optind == argc)
		die("no group is named; see 'aet remove --help'");
	aet = open_context();
	for (; optind < argc; optind++) {
		pid_t *tids __free(malloc) = NULL;
		char path[AET_PATH_SIZE];

		must(aet_group_find(aet, argv[optind], path));
		if (must(aet_group_tasks(aet, path, &tids)))
			die("%s has tasks; end them first", path);
		must(aet_group_remove(aet, path));
	}
	return 0;
}
