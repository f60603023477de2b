// SPDX-License-Identifier: GPL-2.0-only
/* A look-up belongs to whoever has last read its address from a pipe, so nothing is locked. */
#include <fcntl.h>
#include <pthread.h>
#include <sys/queue.h>
#include <unistd.h>

#include "cli/error.h"
#include "lookups.h"

/* Users choose what is in their files, so reading those takes at most this part of a core. */
#define USERS_PART 50

struct lane {
	const struct runtime *runtime;	/* NULL for all that users have made */
	const struct lookups *lookups;
	int asked[2];

	SLIST_ENTRY(lane) in_all;
};

struct lookups {
	struct host host;
	int done[2];

	SLIST_HEAD(, lane) lanes;
};

/* Our end never blocks. */
static void open_pipe(int ends[2], int ours)
{
	if (pipe2(ends, O_CLOEXEC) || fcntl(ends[ours], F_SETFL, O_NONBLOCK))
		die("cannot make a pipe: %m; check the limit on open files");
}

static void *work(void *argument)
{
	const struct lane *lane = argument;
	struct lookup *lookup;

	while (TEMP_FAILURE_RETRY(read(lane->asked[0], &lookup, sizeof(lookup))) > 0) {
		__u64 start = clock_ns(CLOCK_THREAD_CPUTIME_ID);

		lookup->result = runtime_look_up(&lane->lookups->host, &lookup->identity);
		if (TEMP_FAILURE_RETRY(write(lane->lookups->done[1], &lookup, sizeof(lookup))) < 0)
			break;
		if (!lane->runtime)
			sleep_ns(USERS_PART * (clock_ns(CLOCK_THREAD_CPUTIME_ID) - start));
	}
	return NULL;
}

struct lookups *lookups_start(const struct host *host)
{
	struct lookups *lookups = xcalloc(1, sizeof(*lookups));

	lookups->host = *host;
	open_pipe(lookups->done, 0);
	return lookups;
}

int lookups_fd(const struct lookups *lookups)
{
	return lookups->done[0];
}

static struct lane *lane_for(struct lookups *lookups, const struct runtime *runtime)
{
	struct lane *lane;
	pthread_t thread;

	for (lane = SLIST_FIRST(&lookups->lanes); lane; lane = SLIST_NEXT(lane, in_all)) {
		if (lane->runtime == runtime)
			return lane;
	}
	lane = xcalloc(1, sizeof(*lane));
	*lane = (struct lane){ runtime, lookups };
	open_pipe(lane->asked, 1);
	errno = pthread_create(&thread, NULL, work, lane);
	if (errno)
		die("cannot start a thread: %m; check the limit on tasks");
	SLIST_INSERT_HEAD(&lookups->lanes, lane, in_all);
	return lane;
}

bool lookups_ask(struct lookups *lookups, const struct identity *identity, void *owner)
{
	struct lane *lane = lane_for(lookups, identity->maker ? NULL : identity->runtime);
	struct lookup *lookup = xcalloc(1, sizeof(*lookup));

	*lookup = (struct lookup){ owner, identity_copy(identity) };
	if (write(lane->asked[1], &lookup, sizeof(lookup)) > 0)
		return true;
	free_identity(&lookup->identity);
	free(lookup);
	return false;
}

struct lookup *lookups_take(struct lookups *lookups)
{
	struct lookup *lookup;

	return read(lookups->done[0], &lookup, sizeof(lookup)) > 0 ? lookup : NULL;
}
