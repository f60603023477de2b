/* SPDX-License-Identifier: GPL-2.0-only */
/* The folder that is shared with one VM, in the shape of /sys/class/powercap. */
#ifndef AET_GUESTS_FOLDER_H
#define AET_GUESTS_FOLDER_H

#include "lib/base/base.h"

#define FOLDERS_DIR "/run/aet-guests"

/* @folders is FOLDERS_DIR, opened. They return false, with errno set, if they fail. */
bool folder_make(int folders, const char *name);
/* With @lay_out, also make or mend all that does not change. */
bool folder_write(int folders, const char *name, __u64 microjoules, bool lay_out);

#endif
