// SPDX-License-Identifier: GPL-2.0-only
/* aet history: back the history up, check it, delete its oldest records, or push it. */
#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"
#include "lib/history/recorder.h"
#include "lib/history/scan.h"
#include "lib/history/upkeep.h"
#include "lib/postgres/push.h"

static const char help[] =
	"Usage: aet history backup FILE [--history FILE]\n"
	"       aet history check [--history FILE]\n"
	"       aet history prune --before TIME [--history FILE]\n"
	"       aet history push URI [--history FILE]\n"
	"Look after the history that 'aet record' keeps. Recording goes on meanwhile.\n\n"
	"  backup FILE         copy it into one new file, for 'aet report --history FILE'\n"
	"  check               read all of it, and fail if any of it is damaged\n"
	"  prune               delete its oldest records for good\n"
	"  push URI            send what is new to a fleet's database: postgresql://HOST/NAME\n\n"
	"      --before TIME   those that are over by then, such as 2026-01-01\n"
	"      --history FILE  in place of " HISTORY_FILE "\n"
	"  -h, --help\n";

struct request {
	const char *action, *target, *before, *path;
};

static void close_or_die(struct history *history)
{
	if (history->error)
		die("%s", history->error);
	history_close(history);
}

static bool sync_folder_of(const char *path)
{
	char *copy __free(malloc) = xstrdup(path);
	int fd = open(dirname(copy), O_RDONLY | O_CLOEXEC);

	/* One that we may write to but not read cannot be synced. */
	return fd < 0 || (!fsync(fd) && !close(fd));
}

/* It is written aside, so a file of the name that was asked for is always whole. */
static void backup(const struct request *request)
{
	char *aside __free(malloc) = xasprintf("%s.XXXXXX", request->target);
	mode_t mask = umask(077);
	struct history history;
	int fd;

	if (!faccessat(AT_FDCWD, request->target, F_OK, AT_SYMLINK_NOFOLLOW))
		die("%s exists; name a new file", request->target);
	if (!strcmp(request->path, HISTORY_FILE))
		recorder_ask();
	if (!history_open_to_read(&history, request->path))
		die("%s", history.error);
	fd = mkostemp(aside, O_CLOEXEC);
	if (fd < 0)
		die("cannot make %s: %m; name a file in a folder that you can write to",
		    request->target);
	history_copy(&history, aside);
	if (history.error) {
		unlink(aside);
		die("cannot write %s, as %s", request->target, history.error);
	}
	if (fchmod(fd, 0666 & ~mask) || fsync(fd) || close(fd) || rename(aside, request->target) ||
	    !sync_folder_of(request->target)) {
		warning("cannot write %s: %m; check its disk", request->target);
		unlink(aside);
		exit(EXIT_AET_FAILED);
	}
	history_close(&history);
}

static void check(const struct request *request)
{
	char *path __free(malloc) = text_escape(request->path);
	struct history_census census;
	struct history history;
	__s64 since, until;
	int format;

	history_open_to_read(&history, request->path);
	census = history_check(&history);
	history_extent(&history, &since, &until);
	format = history.format;
	close_or_die(&history);
	printf("%s is sound: format %d, %zu workloads, %zu rows", path, format,
	       census.nr_workloads, census.nr_rows);
	if (census.nr_rows)
		printf(" from %s to %s", format_moment(since, MOMENT_FORMAT).text,
		       format_moment(until, MOMENT_FORMAT).text);
	putchar('\n');
}

static void prune(const struct request *request)
{
	__s64 now = time(NULL), before;
	const char *problem = parse_moment(request->before, now, &before);
	struct history history;
	size_t count = 0;

	if (!problem && before > now)
		problem = "is in the future; name a time that is over";
	if (problem)
		die("--before '%s' %s", request->before, problem);
	if (history_open_to_change(&history, request->path)) {
		history_begin(&history);
		before = history_round_down(&history, before);
		count = history_prune(&history, before);
		history_commit(&history);
	}
	close_or_die(&history);
	printf("Deleted %zu rows from before %s\n", count,
	       format_moment(before, MOMENT_FORMAT).text);
}

static void send_news(const struct request *request)
{
	struct postgres postgres;
	struct history history;
	size_t count;

	if (!postgres_open(&postgres, request->target, false))
		die("%s", postgres.error);
	if (!strcmp(request->path, HISTORY_FILE))
		recorder_ask();
	if (!history_open_to_read(&history, request->path))
		die("%s", history.error);
	if (!*history.host)
		die("%s is of format 1, which does not name its host; %s", request->path,
		    "push it from its server, once 'aet record' has brought it up to date");
	count = postgres_push(&postgres, &history);
	close_or_die(&history);
	if (postgres.error)
		die("%s", postgres.error);
	postgres_close(&postgres);
	printf("Sent %zu rows\n", count);
}

static bool takes_target(const char *action)
{
	return !strcmp(action, "backup") || !strcmp(action, "push");
}

/* Options may come before, between and after the operands. */
static struct request parse(int argc, char **argv)
{
	static const struct option options[] = {
		{ "before", required_argument, NULL, 'b' },
		{ "history", required_argument, NULL, 'H' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	struct request request = {};

	for (;;) {
		int option = next_option(argc, argv, "", options, help);
		const char **value = option == 'b' ? &request.before : &request.path;

		if (option != -1 && *value)
			die("--%s is given twice; give it once", options[option != 'b'].name);
		if (option != -1)
			*value = optarg;
		else if (optind < argc && !request.action)
			request.action = argv[optind++];
		else if (optind < argc && !request.target && takes_target(request.action))
			request.target = argv[optind++];
		else
			break;
	}
	refuse_operands(argc, argv);
	request.path = request.path ?: HISTORY_FILE;
	return request;
}

int command_main(int argc, char **argv)
{
	struct request request = parse(argc, argv);
	const char *action = request.action ?: "";

	tzset();
	if (!strcmp(action, "backup") && request.target && *request.target && !request.before)
		backup(&request);
	else if (!strcmp(action, "push") && request.target && !request.before)
		send_news(&request);
	else if (!strcmp(action, "check") && !request.before)
		check(&request);
	else if (!strcmp(action, "prune") && request.before)
		prune(&request);
	else
		die("say 'backup FILE', 'check', 'prune --before TIME' or 'push URI'; %s",
		    "see 'aet help history'");
	return 0;
}
