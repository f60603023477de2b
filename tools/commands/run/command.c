// SPDX-License-Identifier: GPL-2.0-only
/* aet run: put a program in a lasting group, before its first instruction if it is new. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "join.h"

static const char help[] =
	"Usage: aet run --group NAME [--steal] [--] COMMAND [ARGUMENT]...\n"
	"       aet run --group NAME [--steal] --pid PID,...\n"
	"Join a group that outlasts the command, and become the command.\n\n"
	"  -g, --group NAME   a monitor group in the caller's control group, made if need be;\n"
	"                     or the path of a group that exists, such as /gold\n"
	"  -p, --pid PID,...  move running processes instead, with their threads and descendants\n"
	"      --steal        leave the monitor group that the caller, or a process, is in\n";

/* As pgrep and pidof print them. */
static void add_pids(struct tids *pids, char *list)
{
	do {
		tids_add(pids, option_number("--pid", strsep(&list, ",\n "), 1, INT_MAX));
	} while (list);
}

static int become(const struct aet *aet, const char *name, bool steal, char **command)
{
	int error;

	join_thread(aet, 0, name, steal);
	execvp(command[0], command);
	error = errno;
	warning("cannot run '%s': %m", command[0]);
	return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

int command_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "group", required_argument, NULL, 'g' },
		{ "pid", required_argument, NULL, 'p' },
		{ "steal", no_argument, NULL, 's' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	bool steal = false;
	const char *name = NULL;
	int option;

	struct aet *aet __free(context) = NULL;
	struct tids pids __free(tids) = {};

	while ((option = next_option(argc, argv, "g:p:", options, help)) != -1) {
		if (option == 'g')
			name = optarg;
		if (option == 'p')
			add_pids(&pids, optarg);
		steal |= option == 's';
	}
	if (pids.count && optind < argc)
		die("--pid and a command exclude each other; give one of them");
	if (!name || (!pids.count && optind == argc))
		die("a group and a command are needed; use 'aet run --group NAME -- COMMAND'");
	aet = open_context();
	if (!pids.count)
		return become(aet, name, steal, argv + optind);
	join_processes(aet, &pids, name, steal);
	return 0;
}
