/* SPDX-License-Identifier: MIT */
/* What a context keeps for one process's sections and stopwatches. */
#ifndef LIBAET_PROCESS_H
#define LIBAET_PROCESS_H

struct process;

/* Drop the sections that are open, and remove the groups. */
void process_close(struct process *process);

#endif
