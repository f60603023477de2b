/* SPDX-License-Identifier: GPL-2.0-only */
/* To connect to the recorder's socket is to ask for a sample, and one byte is its answer. */
#ifndef AET_HISTORY_RECORDER_H
#define AET_HISTORY_RECORDER_H

#include "lib/base/base.h"

#define RECORDER_DIR "/run/aet-record"

enum recorder_answer { RECORDER_STORED, RECORDER_FAILED, RECORDER_ABSENT };

/* Returns the socket, or -1 with errno set. */
int recorder_listen(void);
void recorder_answer(int client, bool stored);
/* Wait, for some seconds at most, until all that was used so far is in the history. */
enum recorder_answer recorder_ask(void);

#endif
