// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.5: copy_splice_read() replaces generic_file_splice_read(). */
#include <linux/fs.h>

void *probe = copy_splice_read;
