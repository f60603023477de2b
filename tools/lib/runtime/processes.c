// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <pthread.h>

#include "processes.h"

/* A container's first processes are its oldest, but for when ids have wrapped. */
#define MAX_THREADS_ASKED	64
/* Searching /proc for daemons takes at most this part of the time. */
#define SEARCH_PART		1000

struct tids threads_of(const struct host *host, const struct identity *identity)
{
	char *dir __free(malloc) =
		xasprintf("%s%s", host->cgroups, workload_get(&identity->workload, ATTR_CGROUP));
	struct tids threads = {};

	tids_add_cgroup(&threads, dir);
	tids_sort(&threads);
	return threads;
}

/* The first number on a line of /proc/PID/status, or -1. */
static long status_number(const struct host *host, pid_t pid, const char *key)
{
	char *status __free(malloc) = read_file("%s/proc/%d/status", host->root, pid);
	char *value __free(malloc) = setting_in(status, key);

	return value ? atol(value) : -1;
}

uid_t process_uid(const struct host *host, pid_t pid)
{
	return status_number(host, pid, "Uid");
}

struct texts process_arguments(const struct host *host, pid_t pid)
{
	char *path __free(malloc) = xasprintf("%s/proc/%d/cmdline", host->root, pid);
	char *text __free(malloc) = NULL;
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct texts arguments = {};
	size_t size;

	if (fd >= 0)
		text = read_and_close(fd, BUFSIZ, &size);
	for (char *at = text; text && at < text + MIN(size, 4 * BUFSIZ); at += strlen(at) + 1)
		texts_add(&arguments, xstrdup(at));
	return arguments;
}

const char *option_in(const struct texts *arguments, const char *name)
{
	for (size_t i = 1; i < arguments->count; i++) {
		const char *argument = arguments->all[i];

		if (starts_with(argument, name) && argument[strlen(name)] == '=')
			return argument + strlen(name) + 1;
		if (!strcmp(argument, name) && i + 1 < arguments->count)
			return arguments->all[i + 1];
	}
	return NULL;
}

static bool is_outside(const struct host *host, pid_t pid, const char *cgroup)
{
	char *text __free(malloc) = read_file("%s/proc/%d/cgroup", host->root, pid);
	char *line __free(malloc) = xasprintf("0::%s", cgroup);
	const char *found = text ? strstr(text, line) : NULL;

	return text && (!found || (found[strlen(line)] && !strchr("/\n", found[strlen(line)])));
}

struct texts monitor_arguments(const struct host *host, const struct identity *identity)
{
	struct tids threads __free(tids) = threads_of(host, identity);

	for (size_t i = 0; i < MIN(threads.count, MAX_THREADS_ASKED); i++) {
		pid_t parent = status_number(host, threads.all[i], "PPid");

		if (parent > 1 && process_uid(host, parent) == identity->uid &&
		    is_outside(host, parent, workload_get(&identity->workload, ATTR_CGROUP)))
			return process_arguments(host, parent);
	}
	return (struct texts){};
}

static char *program_of(const struct host *host, pid_t pid)
{
	return read_file("%s/proc/%d/comm", host->root, pid);
}

bool process_runs(const struct host *host, pid_t pid, const char *program)
{
	char *name __free(malloc) = program_of(host, pid);

	return name && !strcmp(name, program);
}

/* A container's root is not the host's. Its processes have an id in each PID namespace. */
static bool is_in_container(const struct host *host, pid_t pid)
{
	char *status __free(malloc) = read_file("%s/proc/%d/status", host->root, pid);
	char *line = status ? strstr(status, "\nNSpid:") : NULL;
	int ids[2];

	return line && sscanf(line, " NSpid: %d %d", &ids[0], &ids[1]) == 2;
}

static void search_daemons(const struct host *host, struct tids *daemons)
{
	char *path __free(malloc) = xasprintf("%s/proc", host->root);
	DIR *dir __free(dir) = opendir(path);
	struct dirent *entry;

	free_tids(daemons);
	while (dir && (entry = readdir(dir))) {
		pid_t pid = atoi(entry->d_name);

		char *name __free(malloc) = pid ? program_of(host, pid) : NULL;

		if (name && (!strcmp(name, "dockerd") || !strcmp(name, "containerd")))
			tids_add(daemons, pid);
	}
}

/* Hundreds of containers can lack a name at once, so they share one search. */
static struct tids find_daemons(const struct host *host)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct tids found;
	static char *root;
	static __u64 due;
	struct tids copy = {};

	pthread_mutex_lock(&lock);
	if (clock_ns(CLOCK_MONOTONIC) >= due || strcmp(root, host->root)) {
		__u64 start = clock_ns(CLOCK_THREAD_CPUTIME_ID);

		identity_set(&root, "%s", host->root);
		search_daemons(host, &found);
		due = clock_ns(CLOCK_MONOTONIC) +
		      SEARCH_PART * (clock_ns(CLOCK_THREAD_CPUTIME_ID) - start);
	}
	for (size_t i = 0; i < found.count; i++)
		tids_add(&copy, found.all[i]);
	pthread_mutex_unlock(&lock);
	return copy;
}

void daemon_options(const struct host *host, uid_t uid, const char *program, const char *name,
		    struct texts *values)
{
	struct tids daemons __free(tids) = find_daemons(host);

	for (size_t i = 0; i < daemons.count; i++) {
		struct texts arguments __free(texts) = {};
		pid_t pid = daemons.all[i];

		if (!process_runs(host, pid, program) || process_uid(host, pid) != uid ||
		    (!uid && is_in_container(host, pid)))
			continue;
		arguments = process_arguments(host, pid);
		if (option_in(&arguments, name))
			texts_add(values, xstrdup(option_in(&arguments, name)));
	}
}
