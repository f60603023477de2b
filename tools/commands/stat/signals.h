/* SPDX-License-Identifier: GPL-2.0-only */
/* The signals that would otherwise end us before we report and clean up. */
#ifndef AET_STAT_SIGNALS_H
#define AET_STAT_SIGNALS_H

#include <stdbool.h>
#include <sys/types.h>

/*
 * From now on they only make the returned descriptor readable. Those that we inherited as
 * ignored stay so, but for SIGINT if it is the way to end a @watch.
 */
int signals_hold(bool watch);
/* Take what has arrived, and pass it on to @child unless that is 0. */
void signals_handle(pid_t child);
/* The last signal that asked us to stop, or 0. */
int signals_received(void);
/* In a child, before its exec. */
void signals_restore(void);
/* If SIGINT stopped us, die of it: a shell ends its loop only then. */
void signals_die_if_interrupted(void);

#endif
