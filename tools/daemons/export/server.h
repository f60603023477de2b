/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_EXPORT_SERVER_H
#define AET_EXPORT_SERVER_H

#include "filter.h"

#define DEFAULT_HOST	"127.0.0.1"
#define DEFAULT_PORT	"9788"

/*
 * Serve on "[HOST:]PORT" until SIGINT or SIGTERM, reusing a page for @cache_ns. Unless
 * @token_file is NULL, only clients that present what is in it are served.
 */
void server_run(const char *address, __u64 cache_ns, const char *token_file,
		const struct filter *filter);

#endif
