// SPDX-License-Identifier: GPL-2.0-only
/* aet export: Prometheus metrics on standard output, in a file, or over HTTP. */
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"
#include "scrape.h"
#include "server.h"

#define DEFAULT_CACHE_MS	1000
#define MAX_CACHE_MS		3600000

static const char help[] =
	"Usage: aet export [OPTION]... [--textfile PATH | --listen [[ADDRESS:]PORT]]\n"
	"Print workloads' energy, groups' counts and the machine's health for Prometheus.\n\n"
	"  --textfile PATH  replace PATH with them, for node_exporter\n"
	"  --listen WHERE   serve /metrics (default " DEFAULT_HOST ":" DEFAULT_PORT ")\n"
	"  --cache MS       serve one reading for this long (default 1000), so that\n"
	"                   clients cannot watch energy finely\n"
	"  --token-file FILE\n"
	"                   serve only clients that present the bearer token in FILE\n"
	"  -e, --event EVENT,...\n"
	"                   only these events\n"
	"  --group PATTERN  only workloads that match, and groups whose last name does, or\n"
	"                   whose path does if it has a slash; it may be repeated\n"
	"  --workload-events EVENT,...\n"
	"                   also give these events of each workload, while it has an RMID\n"
	"                   to itself\n"
	"  --history FILE   take the workloads' energy from this history\n";

/* Only root can give a file away, but anyone can keep its group who is in that. */
static bool copy_ownership(int fd, const struct stat *old)
{
	if (fchown(fd, old->st_uid, old->st_gid) && fchown(fd, -1, old->st_gid))
		warning("cannot keep the file's group %d: %m; join that group", old->st_gid);
	return !fchmod(fd, old->st_mode & ALLPERMS);
}

/* Written aside, under a name that does not end in .prom, so nobody reads half a file. */
static int write_textfile(const char *path, const struct filter *filter)
{
	char *aside __free(malloc) = xasprintf("%s.XXXXXX", path);
	mode_t mask = umask(0);
	struct stat old;
	bool replaces = !lstat(path, &old);
	sigset_t all;
	int fd, err;
	FILE *out;

	if (replaces && !S_ISREG(old.st_mode))
		die("%s is not a regular file; name one that is", path);
	/* A signal would leave the other file behind. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	fd = mkstemp(aside);
	out = fd < 0 ? NULL : fdopen(fd, "w");
	if (!out)
		die("cannot write beside %s: %m; check its folder", path);
	err = scrape_write(out, filter);
	/* The old file would go on saying that all is well. */
	if (err)
		scrape_write_silence(out);
	if (fflush(out) || ferror(out) ||
	    (replaces ? !copy_ownership(fd, &old) : fchmod(fd, 0666 & ~mask)) ||
	    rename(aside, path)) {
		warning("cannot write %s: %m; it is left as it was", path);
		unlink(aside);
		exit(EXIT_AET_FAILED);
	}
	fclose(out);
	return err;
}

/* getopt takes an optional value only after '=', but people also type a space. */
static const char *listen_address(int argc, char **argv)
{
	if (optarg)
		return optarg;
	return optind < argc && *argv[optind] != '-' ? argv[optind++] : DEFAULT_PORT;
}

int command_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "textfile", required_argument, NULL, 't' },
		{ "listen", optional_argument, NULL, 'l' },
		{ "cache", required_argument, NULL, 'c' },
		{ "token-file", required_argument, NULL, 'T' },
		{ "event", required_argument, NULL, 'e' },
		{ "group", required_argument, NULL, 'g' },
		{ "workload-events", required_argument, NULL, 'w' },
		{ "history", required_argument, NULL, 'H' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	const char *textfile = NULL, *address = NULL, *cache = NULL, *token_file = NULL;
	static char buffer[64 << 10];
	int option;

	struct filter filter __free(filter) = {};

	while ((option = next_option(argc, argv, "e:", options, help)) != -1) {
		if (option == 't')
			textfile = optarg;
		else if (option == 'l')
			address = listen_address(argc, argv);
		else if (option == 'e')
			filter_add_events(&filter.events, "-e", optarg);
		else if (option == 'w')
			filter_add_events(&filter.workload_events, "--workload-events", optarg);
		else if (option == 'H')
			filter.history = optarg;
		else if (option == 'T')
			token_file = optarg;
		else if (option == 'g')
			words_add(&filter.patterns, optarg);
		else
			cache = optarg;
	}
	if (optind < argc)
		die("'%s' is not an option; see 'aet export --help'", argv[optind]);
	if (textfile && address)
		die("--textfile and --listen exclude each other; use one");
	if ((cache || token_file) && !address)
		die("%s is only for --listen; add that", cache ? "--cache" : "--token-file");
	if (words_have(&filter.workload_events, AET_ENERGY_EVENT))
		die("workloads' %s is given anyway; leave it out of --workload-events",
		    AET_ENERGY_EVENT);

	if (address) {
		server_run(address, NSEC_PER_MSEC *
			   (cache ? option_number("--cache", cache, 0, MAX_CACHE_MS) :
				    DEFAULT_CACHE_MS), token_file, &filter);
		return 0;
	}
	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	return must(textfile ? write_textfile(textfile, &filter) : scrape_write(stdout, &filter));
}
