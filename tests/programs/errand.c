// SPDX-License-Identifier: GPL-2.0-only
/* A daemon that runs shell commands for its clients, and a client that waits for one. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static void serve(int listener)
{
	for (;;) {
		int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
		char command[1024] = "";

		if (read(client, command, sizeof(command) - 1) < 0 || system(command) < 0)
			err(1, "a client");
		close(client);
	}
}

int main(int argc, char **argv)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	char byte;

	if (argc != 2 && argc != 3)
		errx(2, "usage: errand SOCKET [COMMAND]\nWithout a command, this is the daemon.");
	snprintf(address.sun_path, sizeof(address.sun_path), "%s", argv[1]);
	if (argc == 2 && !bind(fd, &address, sizeof(address)) && !listen(fd, 1))
		serve(fd);
	if (argc == 2 || connect(fd, &address, sizeof(address)) ||
	    write(fd, argv[2], strlen(argv[2])) < 0 || read(fd, &byte, 1) < 0)
		err(1, "%s", argv[1]);
	return 0;
}
