// SPDX-License-Identifier: GPL-2.0-only
/* Read a file, or a perf event of ours, many times at full speed. Print the milliseconds taken. */
#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "files.h"

static int open_event(int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = atoi(must_read("/sys/bus/event_source/devices/intel_aet/type")),
	};

	return syscall(SYS_perf_event_open, &attr, -1, cpu, -1, 0);
}

int main(int argc, char **argv)
{
	struct timespec start, end;
	char text[4096];
	int fd;

	if (argc != 3)
		errx(2, "usage: reread TIMES /FILE|CPU");
	clock_gettime(CLOCK_MONOTONIC, &start);
	fd = argv[2][0] == '/' ? open(argv[2], O_RDONLY) : open_event(atoi(argv[2]));
	for (int times = atoi(argv[1]); times > 0; times--) {
		/* An event cannot seek, and need not. */
		if (fd >= 0)
			lseek(fd, 0, SEEK_SET);
		if (fd < 0 || read(fd, text, sizeof(text)) <= 0)
			err(1, "%s", argv[2]);
	}
	clock_gettime(CLOCK_MONOTONIC, &end);
	printf("%ld\n",
	       (end.tv_sec - start.tv_sec) * 1000 + (end.tv_nsec - start.tv_nsec) / 1000000);
	return 0;
}
