/* SPDX-License-Identifier: MIT */
/* The CPU time that a meter's cycles stand for. */
#ifndef LIBAET_CPU_TIME_H
#define LIBAET_CPU_TIME_H

#include "meter.h"

/* In nanoseconds, since the last clear. False if the events or their flags leave it unknown. */
bool meter_cpu_time(const struct aet_meter *meter, double *ns);

#endif
