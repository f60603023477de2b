/* SPDX-License-Identifier: MIT */
#ifndef LIBAET_METER_H
#define LIBAET_METER_H

#include "error.h"

/* Count that group from the next step on, unless it is counted already. */
int meter_add_later(struct aet_meter *meter, const char *path);
bool meter_has_path(const struct aet_meter *meter, const char *path);
void meter_forget_groups(struct aet_meter *meter);
/* Its position, or the one past the last, which aet_meter_count() takes for unavailable. */
size_t meter_find_event(const struct aet_meter *meter, const char *name);
/* Cast doubt on every count. */
void meter_flag(struct aet_meter *meter, enum aet_flag flag);
/* The pace of the time stamp counter, over the meter's life. */
double meter_tsc_per_ns(const struct aet_meter *meter);

#endif
