/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sending a history to the fleet's database. A push is one transaction that sends what the
 * database lacks, so it can be killed or repeated at any point.
 */
#ifndef AET_POSTGRES_PUSH_H
#define AET_POSTGRES_PUSH_H

#include "connection.h"

/* Returns how many rows it sent. Check the errors of both. */
size_t postgres_push(struct postgres *postgres, struct history *history);

#endif
