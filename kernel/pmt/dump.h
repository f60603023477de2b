/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_DUMP_H
#define _AET_DUMP_H

#include <linux/seq_file.h>

#include "pmt/tables.h"

int aet_dump_function(struct seq_file *seq, struct aet_function *function,
		      void __iomem *const *bars);

#endif
