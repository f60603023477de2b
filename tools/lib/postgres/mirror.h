/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A history in the fleet's database, opened as one of SQLite's whose tables are fetched as they
 * are read. So one piece of code reads both, and their figures cannot differ.
 */
#ifndef AET_POSTGRES_MIRROR_H
#define AET_POSTGRES_MIRROR_H

#include "connection.h"

/* The numbers of the histories that it has. Returns how many; free() them. */
size_t postgres_list(struct postgres *postgres, __s64 **numbers);
/* As history_open_to_read(). @postgres and @name must outlast it. */
bool postgres_open_history(struct postgres *postgres, __s64 number, const char *name,
			   struct history *history);

#endif
