/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef BURN_H
#define BURN_H

/* Use that much CPU time in this thread. */
void burn(double seconds);

#endif
