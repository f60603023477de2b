/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_CATALOG_H
#define _AET_CATALOG_H

#include <linux/list.h>

#include "events/layout.h"

struct device;

/* The layouts known so far. Its user serializes calls. */
struct aet_catalog {
	struct list_head entries;
};

extern const char aet_builtin_layouts[];

int aet_catalog_init(struct aet_catalog *catalog);
void aet_catalog_destroy(struct aet_catalog *catalog);
int aet_catalog_add(struct aet_catalog *catalog, const u32 *guid, const char *text, size_t size,
		    char *reason);
int aet_catalog_load(struct aet_catalog *catalog, u32 guid, struct device *dev, char *reason);
const struct aet_layout *aet_catalog_find(const struct aet_catalog *catalog, u32 guid);
bool aet_catalog_is_file(const struct aet_layout *layout);
void aet_catalog_keep(const struct aet_layout *layout);
void aet_catalog_forget_unused(struct aet_catalog *catalog);

#endif
