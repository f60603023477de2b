/* SPDX-License-Identifier: GPL-2.0-only */
/* Owners' rules from a CSV file, one in each row. */
#ifndef AET_BILL_OWNERS_FILE_H
#define AET_BILL_OWNERS_FILE_H

#include "owners.h"

#define MAX_RULES	20000
/* In bytes. With each of them escaped, it still fits in a file's name. */
#define MAX_OWNER_NAME	80

/* Returns NULL, or the error, to be freed. */
char *owners_read(struct owners *owners, const char *path);

#endif
