/* SPDX-License-Identifier: GPL-2.0-only */
/* What a command's processes are connected to: sockets that others listen on, and named pipes. */
#ifndef AET_STAT_CONNECTIONS_H
#define AET_STAT_CONNECTIONS_H

#include "lib/base/task.h"

struct connections {
	struct tids servers;	/* the processes at the other ends, on this machine */
	bool unknown_server;	/* there is one that we cannot name */
	bool other_machine;

	char **addresses;	/* those that have been looked up */
	size_t nr_addresses;
	bool ignoring;		/* those that are found now */
};

/* Pass over those of our own, which a command inherits. */
void connections_ignore_ours(struct connections *connections);
void connections_add(struct connections *connections, pid_t pid);
void free_connections(struct connections *connections);

#endif
