/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_FEATURES_H
#define _AET_FEATURES_H

#include <linux/types.h>

/* The features seen so far that are not per RMID. Returns their number; takes no lock. */
unsigned int aet_pmt_other_features(const u32 **ids);

#endif
