/* SPDX-License-Identifier: GPL-2.0-only */
/* A request to the API server from inside a pod, with its certificate verified. */
#ifndef AET_PODS_API_H
#define AET_PODS_API_H

#include <curl/curl.h>

#include "lib/base/base.h"

/* We ask the server to end a watch after this time, and give up soon after. */
#define WATCH_SECONDS 600

struct api {
	const char *credentials;	/* the folder of "token" and "ca.crt" */
	/* It gets each line of a good reply, or NULL for one that is too long. False ends that. */
	bool (*take_line)(void *context, char *line);
	void *context;
	char error[CURL_ERROR_SIZE];	/* of the last request, or "" */
};

/* @path is escaped already. Returns the HTTP status, or 0 if there was no answer. */
long api_get(struct api *api, const char *path);

#endif
