/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AETFS_THREADS_H
#define _AETFS_THREADS_H

#include "books/probe.h"
#include "compat/compat.h"
#include "uapi/aet_threads.h"

long aetfs_list_threads(const struct aet_probe *probe, const struct aet_thread_query __user *from);

#endif
