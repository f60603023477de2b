// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.19: start_renaming() replaces lock_rename() and the two look-ups. */
#include <linux/namei.h>

void *probe = start_renaming;
