/* SPDX-License-Identifier: GPL-2.0-only */
/* Our standard input, which every run of a command must find as the first did. */
#ifndef AET_STAT_INPUT_H
#define AET_STAT_INPUT_H

#include <stdbool.h>
#include <sys/types.h>

struct input {
	off_t start;	/* of a file, or -1 */
	bool is_stream;	/* a pipe or a socket */
	bool ended;	/* its writer had gone */
	int waiting;	/* bytes that were in it */
};

/* Before the first run. */
struct input input_mark(void);
/* Before each later one. It dies if a run has read what cannot be read again. */
void input_rewind(struct input *input);

#endif
