/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_FOLLOW_PRIORITY_H
#define AET_FOLLOW_PRIORITY_H

/*
 * A new workload counts for another until we run, however busy the machine is. The threads
 * that we start later get an ordinary priority.
 */
void priority_raise(void);

#endif
