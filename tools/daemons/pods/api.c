// SPDX-License-Identifier: GPL-2.0-only
#include "api.h"
#include "cli/error.h"

/* etcd keeps no object of over 1.5 MiB. */
#define MAX_LINE_SIZE	(2 << 20)
#define BYTES_A_SECOND	(4 << 20)
#define PATIENCE_SECONDS 10L

struct reply {
	struct api *api;
	CURL *curl;
	char *line;
	size_t size;	/* also of what there was no room for */
};

static long status_of(CURL *curl)
{
	long status = 0;

	curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
	return status;
}

static size_t take_bytes(char *bytes, size_t one, size_t count, void *context)
{
	struct reply *reply = context;
	const char *end = bytes + one * count;

	if (status_of(reply->curl) != 200)
		return 0;
	while (bytes < end) {
		const char *newline = memchr(bytes, '\n', end - bytes);
		size_t size = (newline ?: end) - bytes;
		char *line = NULL;

		if (reply->size + size <= MAX_LINE_SIZE) {
			reply->line = allocated(realloc(reply->line, reply->size + size + 1));
			*(char *)mempcpy(reply->line + reply->size, bytes, size) = '\0';
		}
		reply->size += size;
		if (!newline)
			break;
		if (reply->size <= MAX_LINE_SIZE) {
			line = reply->line;
			reply->line = NULL;
		}
		reply->size = 0;
		if (!reply->api->take_line(reply->api->context, line))
			return 0;
		bytes += size + 1;
	}
	return one * count;
}

static char *url_of(const char *path)
{
	const char *host = getenv("KUBERNETES_SERVICE_HOST");
	const char *port = getenv("KUBERNETES_SERVICE_PORT");

	if (!host || !port)
		die("KUBERNETES_SERVICE_HOST or _PORT is not set; run this in a pod");
	return xasprintf(strchr(host, ':') ? "https://[%s]:%s%s" : "https://%s:%s%s", host, port,
			 path);
}

/* kubelet replaces the token and the certificate, so both are read each time. */
long api_get(struct api *api, const char *path)
{
	char *authority __free(malloc) = xasprintf("%s/ca.crt", api->credentials);
	char *token __free(malloc) = read_file("%s/token", api->credentials);
	char *url __free(malloc) = NULL;
	struct reply reply = { api };
	CURLcode result;
	long status;
	CURL *curl;

	if (!token)
		die("cannot read %s/token: %m; give the pod a service account", api->credentials);
	token[strcspn(token, "\r\n")] = '\0';
	url = url_of(path);
	curl = allocated(curl_easy_init());
	reply.curl = curl;
	curl_easy_setopt(curl, CURLOPT_URL, url);
	curl_easy_setopt(curl, CURLOPT_CAINFO, authority);
	curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
	curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
	curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token);
	curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, CURL_HTTP_VERSION_1_1);
	curl_easy_setopt(curl, CURLOPT_USERAGENT, "aet-pods");
	curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, PATIENCE_SECONDS);
	curl_easy_setopt(curl, CURLOPT_TIMEOUT, WATCH_SECONDS + PATIENCE_SECONDS);
	/* A watch can be silent for long, so only these tell that the server has vanished. */
	curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
	curl_easy_setopt(curl, CURLOPT_TCP_KEEPIDLE, 3 * PATIENCE_SECONDS);
	curl_easy_setopt(curl, CURLOPT_TCP_KEEPINTVL, PATIENCE_SECONDS / 2);
	curl_easy_setopt(curl, CURLOPT_MAX_RECV_SPEED_LARGE, (curl_off_t)BYTES_A_SECOND);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_bytes);
	curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply);
	curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, api->error);
	result = curl_easy_perform(curl);
	status = status_of(curl);
	if (status && status != 200)
		snprintf(api->error, sizeof(api->error), "it answers with status %ld", status);
	else if (!result || result == CURLE_WRITE_ERROR)
		*api->error = '\0';
	curl_easy_cleanup(curl);
	free(reply.line);
	return status;
}
