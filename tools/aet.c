// SPDX-License-Identifier: GPL-2.0-only
/*
 * The aet command only starts another program, one for each of its commands. So none pays
 * for the libraries of the others, which would cost "aet stat" more than its own work.
 */
#include <libgen.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "cli/error.h"

static const struct command {
	const char *name;
	const char *summary;
} commands[] = {
	{ "stat", "measure a command, a process, a cgroup or a group" },
	{ "top", "show which groups are drawing power now" },
	{ "report", "show who used what in a month, or any other period" },
	{ "follow", "give every service, container and user a group" },
	{ "record", "keep the history that reports are made from" },
	{ "history", "back that history up, check it, or delete its oldest records" },
	{ "run", "run a command in a group that lasts" },
	{ "remove", "remove groups that have served" },
	{ "export", "give the counts to Prometheus" },
	{ "guests", "give virtual machines their own energy" },
	{ "list", "show the groups and the events" },
	{ "doctor", "check the set-up, and say how to mend it" },
};

static int print_help(void)
{
	puts("Usage: aet COMMAND [OPTION]...\n"
	     "       aet help [COMMAND] | --version\n"
	     "Measure the energy of workloads with Intel Application Energy Telemetry.\n");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		printf("  %-8s%s\n", commands[i].name, commands[i].summary);
	puts("\nSee 'aet help COMMAND' and aet(1).");
	return 0;
}

/* They are found from our own place, so an installation can be moved as a whole. */
static __noreturn void start(const char *name, char **argv)
{
	char self[PATH_MAX], *program;

	if (!realpath((const char *)getauxval(AT_EXECFN), self))
		die("cannot tell where aet is installed: %m; run it by its path");
	program = xasprintf("%s/libexec/intel-aet/aet-%s", dirname(dirname(self)), name);
	execv(program, argv);
	die("cannot run %s: %m; install aet again", program);
}

static int dispatch(int argc, char **argv)
{
	if (argc < 2)
		die("no command given; see 'aet --help'");
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
		return argc > 2 && *argv[2] != '-' && strcmp(argv[2], "help") ?
		       dispatch(3, (char *[]){ argv[0], argv[2], "--help", NULL }) : print_help();
	if (!strcmp(argv[1], "--version")) {
		printf("aet %s\n", aet_version());
		return 0;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(argv[1], commands[i].name))
			start(argv[1], argv);
	}
	die("unknown command '%s'; see 'aet --help'", argv[1]);
}

int main(int argc, char **argv)
{
	return if_written(dispatch(argc, argv));
}
