// SPDX-License-Identifier: GPL-2.0-only
/*
 * A trace instance of our own, read as text. Its one pipe serves every CPU, also those
 * that come online later, where the binary interfaces need a descriptor for each.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trace.h"

#define TRACEFS		"/sys/kernel/tracing"
#define INSTANCE	TRACEFS "/instances/aet-follow"
/* RHEL 9 warns if a line overflows the page of a read. With its path, one has under 1,200 bytes. */
#define PIECE_SIZE	2048
#define BATCH_SIZE	8192

static const struct {
	const char *file, *text;
} settings[] = {
	{ INSTANCE "/buffer_size_kb", "32" },
	{ INSTANCE "/buffer_percent", "0" },
	{ INSTANCE "/options/context-info", "0" },
	{ INSTANCE "/events/cgroup/cgroup_attach_task/filter", "dst_root == 0" },
	{ INSTANCE "/events/cgroup/cgroup_attach_task/enable", "1" },
	{ INSTANCE "/events/cgroup/cgroup_notify_populated/filter", "root == 0 && val == 0" },
	{ INSTANCE "/events/cgroup/cgroup_notify_populated/enable", "1" },
	/* CLONE_INTO_CGROUP, so that a plain fork wakes nobody. */
	{ INSTANCE "/events/task/task_newtask/filter", "clone_flags & 0x200000000" },
	{ INSTANCE "/events/task/task_newtask/enable", "1" },
};

static bool put(const char *file, const char *text)
{
	FILE *stream = fopen(file, "we");

	return stream && (fputs(text, stream), !fclose(stream));
}

void trace_remove(void)
{
	rmdir(INSTANCE);
}

/* By an earlier daemon, to the last setting. Making it again would leave a time without news. */
static bool is_set_up(void)
{
	char *text __free(malloc) = read_file("%s", settings[ARRAY_SIZE(settings) - 1].file);

	return text && *text == '1';
}

static int set_up(void)
{
	int error;

	if (access(TRACEFS "/instances", F_OK) &&
	    mount("tracefs", TRACEFS, "tracefs", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL))
		return -1;
	trace_remove();
	if (mkdir(INSTANCE, 0700))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		if (put(settings[i].file, settings[i].text))
			continue;
		error = errno;
		trace_remove();
		errno = error;
		return -1;
	}
	return 0;
}

int trace_open(void)
{
	if (!is_set_up() && set_up())
		return -1;
	return open(INSTANCE "/trace_pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static void take_line(char *line, const struct trace_handlers *handlers, void *context)
{
	char *path = strstr(line, " path=/"), *end = strrchr(line, ' ');

	if (starts_with(line, "CPU:") && strstr(line, " [LOST ")) {
		handlers->events_lost(context);
	} else if (starts_with(line, "cgroup_notify_populated:") && path && end > path) {
		*end = '\0';
		handlers->cgroup_emptied(context, path + strlen(" path="));
	} else {
		/* Each of them, since a cgroup's name can have this in it too. */
		while ((line = strstr(line, " pid="))) {
			line += strlen(" pid=");
			handlers->task_arrived(context, atoi(line));
		}
	}
}

bool trace_read(int fd, const struct trace_handlers *handlers, void *context)
{
	char text[2 * BATCH_SIZE];
	size_t length = 0;
	ssize_t got;

	/* A full piece can end inside a line, whose rest is all that the next read gives. */
	do {
		got = read(fd, text + length, PIECE_SIZE);
		length += got > 0 ? got : 0;
	} while (got > 0 && length + PIECE_SIZE < sizeof(text) &&
		 (text[length - 1] != '\n' || (got == PIECE_SIZE && length < BATCH_SIZE)));
	if (!length)
		return false;
	text[length] = '\0';
	for (char *rest = text; rest;)
		take_line(strsep(&rest, "\n"), handlers, context);
	return true;
}
