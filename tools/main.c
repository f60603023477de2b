// SPDX-License-Identifier: GPL-2.0-only
/* The aet command: pick the subcommand, and make sure that its output was written. */
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "common/util.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "stat", stat_main, "measure a command, a process, a cgroup or a group" },
	{ "top", top_main, "show which groups are drawing power now" },
	{ "report", report_main, "show who used what in a month, or any other period" },
	{ "follow", follow_main, "give every service, container and user a group" },
	{ "record", record_main, "keep the history that reports are made from" },
	{ "run", run_main, "run a command in a group that lasts" },
	{ "remove", remove_main, "remove groups that have served" },
	{ "export", export_main, "give the counts to Prometheus" },
	{ "list", list_main, "show the groups and the events" },
	{ "doctor", doctor_main, "check the set-up, and say how to mend it" },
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

static int dispatch(int argc, char **argv)
{
	if (!argc)
		die("no command given; see 'aet --help'");
	if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") || !strcmp(argv[0], "help"))
		return argc > 1 && *argv[1] != '-' && strcmp(argv[1], "help") ?
		       dispatch(2, (char *[]){ argv[1], "--help", NULL }) : print_help();
	if (!strcmp(argv[0], "--version")) {
		printf("aet %s\n", aet_version());
		return 0;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(argv[0], commands[i].name))
			return commands[i].run(argc, argv);
	}
	die("unknown command '%s'; see 'aet --help'", argv[0]);
}

int main(int argc, char **argv)
{
	int status;

	/* Only the character set: numbers have a decimal point in every locale. */
	setlocale(LC_CTYPE, "");
	status = dispatch(argc - 1, argv + 1);
	if (fflush(stdout) || ferror(stdout))
		die("cannot write to standard output: %s", strerror(errno));
	return status;
}
