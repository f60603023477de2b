// SPDX-License-Identifier: GPL-2.0-only
/* /metrics over HTTP. One loop serves every connection, so the watchdog sees any hang. */
#include <malloc.h>
#include <microhttpd.h>
#include <netdb.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>

#include "cli/daemon.h"
#include "cli/options.h"
#include "scrape.h"
#include "server.h"

#define MAX_CONNECTIONS		32U
#define MAX_REQUEST_BYTES	((size_t)16 << 10)
#define IDLE_SECONDS		10U
#define BEARER			"Bearer "
#define SPACES			" \t\r\n"

/* The last scrape, good or bad, which any number of connections may be sending. */
struct server {
	struct MHD_Response *page;
	unsigned int status;
	__u64 scraped, cache_ns;
	const char *token_file;
	const struct filter *filter;
};

static struct MHD_Response *make_response(const char *text, size_t size,
					  enum MHD_ResponseMemoryMode owner)
{
	struct MHD_Response *response;

	response = MHD_create_response_from_buffer(size, (void *)text, owner);
	if (!response || !MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
						  "text/plain; version=0.0.4; charset=utf-8"))
		die("out of memory");
	return response;
}

static void scrape(struct server *server)
{
	unsigned int before = server->status;
	size_t size;
	char *text;
	FILE *out;

	if (server->page)
		MHD_destroy_response(server->page);
	out = open_memstream(&text, &size);
	if (!out)
		die("out of memory");
	server->scraped = now();
	server->status = scrape_write(out, server->filter) ? MHD_HTTP_SERVICE_UNAVAILABLE :
							     MHD_HTTP_OK;
	if (server->status != MHD_HTTP_OK) {
		fprintf(out, "%s\n", aet_error());
		if (server->status != before)
			print_failure();
	}
	if (ferror(out) || fclose(out))
		die("out of memory");
	server->page = make_response(text, size, MHD_RESPMEM_MUST_FREE);
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned int status)
{
	const char *text = status == MHD_HTTP_UNAUTHORIZED ? "Present the bearer token\n" :
							     "Use GET /metrics\n";
	struct MHD_Response *response = make_response(text, strlen(text), MHD_RESPMEM_PERSISTENT);
	enum MHD_Result result;

	MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
	if (status == MHD_HTTP_UNAUTHORIZED)
		MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
	result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

/* It is read each time, so that it can be replaced. NULL unless the file has one word. */
static char *read_token(const char *path)
{
	char *text __free(malloc) = read_file("%s", path);
	char *rest, *token = text ? strtok_r(text, SPACES, &rest) : NULL;

	return token && !strtok_r(NULL, SPACES, &rest) ? xstrdup(token) : NULL;
}

static bool has_token(struct MHD_Connection *connection, const char *path)
{
	const char *given = MHD_lookup_connection_value(connection, MHD_HEADER_KIND,
							MHD_HTTP_HEADER_AUTHORIZATION);
	char *token __free(malloc) = read_token(path);
	unsigned char difference = 0;

	if (!token || !given || strncasecmp(given, BEARER, strlen(BEARER)) ||
	    strlen(given) != strlen(BEARER) + strlen(token))
		return false;
	/* To its end, so that the time does not tell how much was right. */
	for (size_t i = 0; token[i]; i++)
		difference |= token[i] ^ given[strlen(BEARER) + i];
	return !difference;
}

/* Answering as soon as the headers are in means that no request's body is ever read. */
static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *url,
			      const char *method, const char *version, const char *body,
			      size_t *body_size, void **request)
{
	struct server *server = context;

	(void)version, (void)body, (void)body_size, (void)request;
	if (strcmp(method, MHD_HTTP_METHOD_GET) && strcmp(method, MHD_HTTP_METHOD_HEAD))
		return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED);
	if (strcmp(url, "/metrics"))
		return refuse(connection, MHD_HTTP_NOT_FOUND);
	if (server->token_file && !has_token(connection, server->token_file))
		return refuse(connection, MHD_HTTP_UNAUTHORIZED);
	if (!server->page || now() - server->scraped >= server->cache_ns)
		scrape(server);
	return MHD_queue_response(connection, server->status, server->page);
}

static struct addrinfo *resolve(const char *address)
{
	struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV }, *found;
	char *copy = strdupa(address);
	char *colon = strrchr(copy, ':'), *port = colon ? colon + 1 : copy;
	const char *host = colon > copy ? copy : DEFAULT_HOST;
	int err;

	option_number("the port of --listen", port, 1, 65535);
	if (colon)
		*colon = '\0';
	if (*host == '[' && colon[-1] == ']') {
		colon[-1] = '\0';
		host++;
	}
	err = getaddrinfo(host, port, &hints, &found);
	if (err)
		die("cannot listen on %s: %s; use [ADDRESS:]PORT", address, gai_strerror(err));
	return found;
}

/* libmicrohttpd could do this, but would not tell us why it failed. */
static int listen_on(const char *address)
{
	struct addrinfo *found = resolve(address);
	int fd = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), on = 1;
	char host[NI_MAXHOST], port[NI_MAXSERV];

	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) ||
	    bind(fd, found->ai_addr, found->ai_addrlen) || listen(fd, MAX_CONNECTIONS))
		die("cannot listen on %s: %m; choose another address or port", address);
	if (!getnameinfo(found->ai_addr, found->ai_addrlen, host, sizeof(host), port, sizeof(port),
			 NI_NUMERICHOST | NI_NUMERICSERV))
		warning("serving /metrics on %s port %s", host, port);
	/* To node_exporter, this form means every address. */
	if (*address == ':' && address[1] != ':')
		warning("only this machine can connect; for every address, use --listen 0.0.0.0%s",
			address);
	freeaddrinfo(found);
	return fd;
}

/* When a connection will have been idle for too long, or has work that epoll does not show. */
static __u64 next_due(struct MHD_Daemon *http)
{
	MHD_UNSIGNED_LONG_LONG ms;

	return MHD_get_timeout(http, &ms) ? now() + ms * NSEC_PER_MSEC : NEVER;
}

static void check_token(const char *path)
{
	char *token __free(malloc) = read_token(path);

	if (access(path, R_OK))
		die("cannot read %s: %m; let this user read it", path);
	if (!token)
		die("%s does not have one token; put one long random word in it", path);
}

void server_run(const char *address, __u64 cache_ns, const char *token_file,
		const struct filter *filter)
{
	struct server server = { .cache_ns = cache_ns, .token_file = token_file, .filter = filter };
	struct daemon daemon = daemon_start();
	struct MHD_Daemon *http;
	struct wakeup wakeup;

	if (token_file)
		check_token(token_file);
	/* Left to itself, malloc raises this and then keeps megabytes of outgrown pages. */
	mallopt(M_MMAP_THRESHOLD, 64 << 10);
	signal(SIGPIPE, SIG_IGN);
	http = MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, answer, &server,
				MHD_OPTION_LISTEN_SOCKET, listen_on(address),
				MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS,
				MHD_OPTION_CONNECTION_MEMORY_LIMIT, MAX_REQUEST_BYTES,
				MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
	if (!http)
		die("cannot start the server; check the limits on files and memory");
	daemon.news_fd = MHD_get_daemon_info(http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
	daemon_tell_ready();
	do {
		/* Only the run after the one that frees a place listens for clients again. */
		MHD_run(http);
		MHD_run(http);
		wakeup = daemon_wait(&daemon, next_due(http));
	} while (!wakeup.signal || wakeup.signal == SIGHUP);
	MHD_stop_daemon(http);
	if (server.page)
		MHD_destroy_response(server.page);
}
