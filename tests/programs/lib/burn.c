// SPDX-License-Identifier: GPL-2.0-only
#include <time.h>

#include "burn.h"

/* For the last of the time, only the clock is read, so that it is not overshot. */
#define EXACT_SECONDS 0.0002

static double thread_seconds(void)
{
	struct timespec t;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
	return t.tv_sec + t.tv_nsec / 1e9;
}

/* Under -icount this takes 20 us of the guest's time, and next to none of the emulator's. */
static void do_nothing(void)
{
	for (int i = 0; i < 50; i++)
		asm volatile(".rept 400; nop; .endr");
}

void burn(double seconds)
{
	double end = thread_seconds() + seconds;

	for (; seconds > 0; seconds = end - thread_seconds()) {
		if (seconds > EXACT_SECONDS)
			do_nothing();
	}
}
