/* SPDX-License-Identifier: GPL-2.0-only */
/* The time of an entry, and what it lacks. */
#ifndef AET_RECORD_GAPS_H
#define AET_RECORD_GAPS_H

#include "lib/energy/step.h"
#include "lib/history/entry.h"
#include "lib/history/position.h"

/*
 * An entry with the times and the gaps of the @step from @before to @after, and no uses yet.
 * @after learns which sources there are.
 */
struct entry gaps_begin_entry(const struct step *step, const struct position *before,
			      struct position *after);

#endif
