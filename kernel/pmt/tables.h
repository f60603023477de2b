/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_TABLES_H
#define _AET_TABLES_H

#include "intel_aet.h"

#define AET_BARS		6
/* Telemetry entries of one function. A real one has 13. */
#define AET_MAX_ENTRIES		256
/* A feature table counts its GUIDs in eight bits. */
#define AET_MAX_FEATURE_GUIDS	255

/**
 * struct aet_function - a PCI function, as bytes to be parsed
 * @read_config: the aligned word at an offset below 4096
 * @read_bar: the aligned word at an offset within @bar_size
 * @bar_size: in bytes; 0 for a BAR that cannot be read
 * @found: takes each telemetry region. Unless it has a fault, it lies whole and
 *	8-byte aligned at @offset in @bar. An error ends the parse.
 * @complain: takes a fault that belongs to no one region
 * @pass_over: takes the id of each feature that is not per RMID
 */
struct aet_function {
	u32 (*read_config)(struct aet_function *function, u32 offset);
	u32 (*read_bar)(struct aet_function *function, unsigned int bar, u64 offset);
	u64 bar_size[AET_BARS];
	int (*found)(struct aet_function *function, struct aet_region_info *info,
		     unsigned int bar, u64 offset);
	void (*complain)(struct aet_function *function, const char *reason);
	void (*pass_over)(struct aet_function *function, u32 feature);
};

bool aet_tables_have_features(struct aet_function *function);
int aet_tables_parse(struct aet_function *function);

#endif
