// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "recorder.h"

#define PATIENCE_SECONDS	5
#define BACKLOG			128

static const struct sockaddr_un address = { AF_UNIX, RECORDER_DIR "/socket" };

int recorder_listen(void)
{
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	unlink(address.sun_path);
	if (fd < 0 || bind(fd, &address, sizeof(address)) || chmod(address.sun_path, 0660) ||
	    listen(fd, BACKLOG))
		return -1;
	return fd;
}

void recorder_answer(int client, bool stored)
{
	send(client, &stored, sizeof(stored), MSG_NOSIGNAL | MSG_DONTWAIT);
	close(client);
}

enum recorder_answer recorder_ask(void)
{
	const struct timeval patience = { .tv_sec = PATIENCE_SECONDS };
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	enum recorder_answer answer = RECORDER_FAILED;
	char stored = false;

	if (fd < 0)
		return answer;
	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	if (connect(fd, &address, sizeof(address)))
		answer = errno == ENOENT || errno == ECONNREFUSED ? RECORDER_ABSENT : answer;
	else if (read(fd, &stored, sizeof(stored)) > 0 && stored)
		answer = RECORDER_STORED;
	close(fd);
	return answer;
}
