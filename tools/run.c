// SPDX-License-Identifier: GPL-2.0-only
/* aet run: put a program in a lasting group before its first instruction. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "commands.h"
#include "common/util.h"

static const char help[] =
	"Usage: aet run --group NAME [--steal] [--] COMMAND [ARGUMENT]...\n"
	"Join a group that outlasts the command, and become the command.\n\n"
	"  -g, --group NAME  a monitor group in the caller's control group, made if need be;\n"
	"                    or the path of a group that exists, such as /gold\n"
	"      --steal       leave the monitor group that the caller is in\n"
	"      --for-unit    move the systemd service that is connected to standard input;\n"
	"                    only aet-join.socket has a use for this\n";

static void make_group(const struct aet *aet, const char *path)
{
	int err = aet_group_create(aet, path);

	if (err != -EEXIST)
		must(err);
}

static void join(const struct aet *aet, pid_t tid, const char *name, bool steal)
{
	char from[AET_PATH_SIZE], control[AET_PATH_SIZE], to[AET_PATH_SIZE];

	must(aet_group_of_task(tid, from));
	aet_path_control(from, control);
	if (*name != '/')
		must(aet_path_monitor(control, name, to));
	else if (aet_group_find(aet, name, to))
		die("there is no group %s; see 'aet list', or give a plain name to make one", name);
	if (!strcmp(from, to))
		return;
	if (aet_path_is_monitor(from) && !steal)
		die("this process is counted in %s, which would miss the command; %s", from,
		    "use --steal to leave that group");
	if (*name != '/')
		make_group(aet, to);
	must(aet_group_join(aet, to, tid));
}

static pid_t parent_of(pid_t pid)
{
	char *status __free(malloc) = read_file("/proc/%d/status", pid);
	const char *line = status ? strstr(status, "\nPPid:") : NULL;

	if (!line)
		die("the service's process %d is gone", pid);
	return atoi(line + strlen("\nPPid:"));
}

/*
 * systemd is fetching a credential for a service that it has forked, and waits until
 * we close the socket. Its end is named "\0RANDOM/unit/UNIT/CREDENTIAL": see
 * LoadCredential= in systemd.exec(5). The peer is the service's process, or a child of it.
 */
static void join_for_unit(const struct aet *aet)
{
	struct sockaddr_un address = {};
	struct ucred peer;
	socklen_t address_size = sizeof(address), peer_size = sizeof(peer);
	char name[sizeof(address.sun_path)] = "", *credential;
	pid_t parent;

	if (!getpeername(STDIN_FILENO, (struct sockaddr *)&address, &address_size))
		sscanf(strndupa(address.sun_path + 1, sizeof(name) - 1),
		       "%*[^/]/unit/%[^\n]", name);
	credential = strchr(name, '/');
	if (!credential || getsockopt(STDIN_FILENO, SOL_SOCKET, SO_PEERCRED, &peer, &peer_size))
		die("systemd is not on standard input; use --group NAME");
	*credential++ = '\0';
	credential = strchr(credential, '.');
	parent = parent_of(peer.pid);
	join(aet, parent > 1 ? parent : peer.pid, credential ? credential + 1 : name, false);
}

int run_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "group", required_argument, NULL, 'g' },
		{ "steal", no_argument, NULL, 's' },
		{ "for-unit", no_argument, NULL, 'u' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	bool steal = false, for_unit = false;
	const char *name = NULL;
	int option, error;

	struct aet *aet __free(context) = NULL;

	while ((option = next_option(argc, argv, "g:", options, help)) != -1) {
		if (option == 'g')
			name = optarg;
		steal |= option == 's';
		for_unit |= option == 'u';
	}
	if (for_unit && argc > 2)
		die("--for-unit takes nothing else; see 'aet run --help'");
	if (!for_unit && (!name || optind == argc))
		die("a group and a command are needed; use 'aet run --group NAME -- COMMAND'");
	aet = open_context();
	if (for_unit) {
		join_for_unit(aet);
		return 0;
	}
	join(aet, 0, name, steal);
	execvp(argv[optind], argv + optind);
	error = errno;
	warning("cannot run '%s': %m", argv[optind]);
	return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}
