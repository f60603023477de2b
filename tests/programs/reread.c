// SPDX-License-Identifier: GPL-2.0-only
/* Read a file from its start, many times and at full speed. Print the milliseconds taken. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct timespec start, end;
	char text[4096];
	int fd;

	if (argc != 3)
		errx(2, "usage: reread TIMES FILE");
	clock_gettime(CLOCK_MONOTONIC, &start);
	fd = open(argv[2], O_RDONLY);
	for (int times = atoi(argv[1]); times > 0; times--) {
		if (fd < 0 || pread(fd, text, sizeof(text), 0) <= 0)
			err(1, "%s", argv[2]);
	}
	clock_gettime(CLOCK_MONOTONIC, &end);
	printf("%ld\n",
	       (end.tv_sec - start.tv_sec) * 1000 + (end.tv_nsec - start.tv_nsec) / 1000000);
	return 0;
}
