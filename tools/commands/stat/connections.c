// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "connections.h"
#include "lib/base/base.h"

/* A command that connects to more is a crawler or a server, and is not followed further. */
#define MAX_ADDRESSES	256
/* In /proc/net/tcp and /proc/net/unix. */
#define TCP_LISTENING	0x0a
#define UNIX_LISTENING	0x10000

union address {
	struct sockaddr any;
	struct sockaddr_in in;
	struct sockaddr_in6 in6;
	struct sockaddr_un un;
	char bytes[sizeof(struct sockaddr_un) + 1];
};

static bool is_new(struct connections *connections, const char *address)
{
	for (size_t i = 0; i < connections->nr_addresses; i++) {
		if (!strcmp(connections->addresses[i], address))
			return false;
	}
	if (connections->nr_addresses == MAX_ADDRESSES)
		return false;
	*(char **)append(&connections->addresses, &connections->nr_addresses, sizeof(char *)) =
		xstrdup(address);
	return !connections->ignoring;
}

/* Add the processes that have that open, as its link in /proc/PID/fd reads. False if none. */
static bool add_holders(struct connections *connections, const char *target)
{
	size_t before = connections->servers.count;
	char link[PATH_MAX];
	glob_t files = {};

	glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		ssize_t length = readlink(files.gl_pathv[i], link, sizeof(link));
		pid_t pid = atoi(files.gl_pathv[i] + strlen("/proc/"));

		if (length == (ssize_t)strlen(target) && !memcmp(link, target, length))
			tids_add(&connections->servers, pid);
	}
	globfree(&files);
	return connections->servers.count > before;
}

/* The inode of the socket that listens on that port, or 0. */
static unsigned long find_tcp_listener(const char *table, unsigned int wanted)
{
	char *text __free(malloc) = read_file("/proc/net/%s", table);
	unsigned int port, state;
	unsigned long inode;

	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		if (sscanf(line, "%*s %*[^:]:%x %*s %x %*s %*s %*s %*s %*s %lu", &port, &state,
			   &inode) == 3 && port == wanted && state == TCP_LISTENING)
			return inode;
	}
	return 0;
}

static unsigned long find_unix_listener(const char *path)
{
	char *text __free(malloc) = read_file("/proc/net/unix");
	unsigned long inode;
	unsigned int flags;
	int end;

	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		if (sscanf(line, "%*s %*s %*s %x %*s %*s %lu %n", &flags, &inode, &end) == 2 &&
		    flags == UNIX_LISTENING && !strcmp(line + end, path))
			return inode;
	}
	return 0;
}

static void add_listeners(struct connections *connections, unsigned long inode)
{
	char *link __free(malloc) = xasprintf("socket:[%lu]", inode);

	/* Only root can see the descriptors of other users' processes. */
	if (inode && !add_holders(connections, link))
		connections->unknown_server = true;
}

static void add_unix(struct connections *connections, int fd, char *path)
{
	struct ucred peer = {};
	socklen_t size = sizeof(peer);

	/* An abstract name, as /proc writes it. A pair of sockets has none. */
	if (!path[0] && path[1])
		path[0] = '@';
	if (!*path || !is_new(connections, path))
		return;
	getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size);
	if (peer.pid)
		tids_add(&connections->servers, peer.pid);
	/* systemd makes the sockets of many daemons, and hands them over. */
	if (peer.pid <= 1)
		add_listeners(connections, find_unix_listener(path));
}

/* A connection within the machine comes from the address that it goes to, or from 127.0.0.1. */
static bool is_local(int fd, const union address *peer)
{
	union address own = {};
	socklen_t size = sizeof(own);

	getsockname(fd, &own.any, &size);
	if (peer->any.sa_family == AF_INET6)
		return IN6_ARE_ADDR_EQUAL(&own.in6.sin6_addr, &peer->in6.sin6_addr);
	return own.in.sin_addr.s_addr == peer->in.sin_addr.s_addr ||
	       own.in.sin_addr.s_addr == htonl(INADDR_LOOPBACK);
}

static void add_tcp(struct connections *connections, int fd, const union address *peer)
{
	unsigned int port = ntohs(peer->in.sin_port);

	char *name __free(malloc) = xasprintf(":%u", port);

	if (!is_local(fd, peer))
		connections->other_machine = true;
	else if (is_new(connections, name))
		add_listeners(connections,
			      find_tcp_listener("tcp", port) ?: find_tcp_listener("tcp6", port));
}

/* Only a copy of its descriptor can be asked, unless the kernel has the modules for sock_diag. */
static void add_socket(struct connections *connections, int pidfd, int number)
{
	int fd = syscall(SYS_pidfd_getfd, pidfd, number, 0), type = SOCK_DGRAM;
	socklen_t size = sizeof(struct sockaddr_un), type_size = sizeof(type);
	union address peer = { .bytes = {} };

	if (fd < 0)
		return;
	getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &type_size);
	if (type != SOCK_DGRAM && !getpeername(fd, &peer.any, &size)) {
		if (peer.any.sa_family == AF_UNIX)
			add_unix(connections, fd, peer.un.sun_path);
		else if (peer.any.sa_family == AF_INET || peer.any.sa_family == AF_INET6)
			add_tcp(connections, fd, &peer);
	}
	close(fd);
}

static bool is_named_pipe(DIR *dir, const char *name, const char *link)
{
	struct statx status;

	/* The file may be on a server that is slow to answer, and its type cannot change. */
	return *link == '/' && !statx(dirfd(dir), name, AT_STATX_DONT_SYNC, STATX_TYPE, &status) &&
	       S_ISFIFO(status.stx_mode);
}

void connections_add(struct connections *connections, pid_t pid)
{
	char *path __free(malloc) = xasprintf("/proc/%d/fd", pid);
	char *waits_in __free(malloc) = read_file("/proc/%d/wchan", pid);
	DIR *dir __free(dir) = opendir(path);
	int pidfd = syscall(SYS_pidfd_open, pid, 0);
	struct dirent *entry;
	char link[PATH_MAX];

	/* It has no descriptor yet for a named pipe whose other end is not open. */
	if (waits_in && (!strcmp(waits_in, "wait_for_partner") || !strcmp(waits_in, "fifo_open")))
		connections->unknown_server = true;
	while (dir && (entry = readdir(dir))) {
		ssize_t length = readlinkat(dirfd(dir), entry->d_name, link, sizeof(link) - 1);

		link[MAX(length, 0)] = '\0';
		if (starts_with(link, "socket:"))
			add_socket(connections, pidfd, atoi(entry->d_name));
		else if (is_named_pipe(dir, entry->d_name, link) && is_new(connections, link))
			add_holders(connections, link);
	}
	if (pidfd >= 0)
		close(pidfd);
}

void connections_ignore_ours(struct connections *connections)
{
	connections->ignoring = true;
	connections_add(connections, getpid());
	connections->ignoring = false;
	connections->other_machine = false;
}

void free_connections(struct connections *connections)
{
	while (connections->nr_addresses)
		free(connections->addresses[--connections->nr_addresses]);
	free(connections->addresses);
	free_tids(&connections->servers);
}
