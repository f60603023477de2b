// SPDX-License-Identifier: GPL-2.0-only
/*
 * A removed group's RMID stays in limbo while it occupies too much of any L3 cache. No file
 * lists those. But resctrl looks at each of them once a second, on a CPU of each cache, and
 * from Linux 6.10 a tracepoint says what it saw. Listening to that changes nothing.
 */
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "limbo.h"

#define TRACEPOINT	"/sys/kernel/tracing/events/resctrl/mon_llc_occupancy_limbo"
#define RMID_FIELD	" mon_hw_id;\toffset:"
/* resctrl's period, and what its timer may be late by. */
#define LISTEN_NS	(1250 * NSEC_PER_MSEC)
/* A page of control words, and room for a look at 680 RMIDs. Nothing is overwritten. */
#define RING_SIZE	((1 + 8) * 4096)

struct sample {
	struct perf_event_header header;
	__u32 size;
	char fields[];
};

/* NULL on failure, with errno. The mapping keeps the event alive. */
static struct perf_event_mmap_page *listen_on(int cpu, __u64 tracepoint, const char *filter)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr), .config = tracepoint,
		.sample_period = 1, .sample_type = PERF_SAMPLE_RAW,
	};
	int fd = syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	void *ring = MAP_FAILED;

	if (fd < 0)
		return NULL;
	if (!ioctl(fd, PERF_EVENT_IOC_SET_FILTER, filter))
		ring = mmap(NULL, RING_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	return ring == MAP_FAILED ? NULL : ring;
}

/* Returns how many it has added to @seen, which has a place for each RMID below @limit. */
static long take_samples(struct perf_event_mmap_page *ring, size_t offset, bool *seen, size_t limit)
{
	const char *next = (char *)ring + ring->data_offset;
	const char *end = next + __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
	long count = 0;

	while (next < end) {
		const struct sample *sample = (const void *)next;
		__u32 rmid;

		next += sample->header.size;
		if (sample->header.type != PERF_RECORD_SAMPLE)
			continue;
		memcpy(&rmid, sample->fields + offset, sizeof(rmid));
		if (rmid < limit && !seen[rmid]) {
			seen[rmid] = true;
			count++;
		}
	}
	return count;
}

static long listen_everywhere(__u64 tracepoint, const char *filter, size_t offset, size_t limit)
{
	int nr_cpus = sysconf(_SC_NPROCESSORS_CONF);
	struct perf_event_mmap_page **rings __free(malloc) = xcalloc(nr_cpus, sizeof(*rings));
	bool *seen __free(malloc) = xcalloc(limit + 1, sizeof(*seen));
	bool everywhere = true;
	long count = 0;

	for (int cpu = 0; everywhere && cpu < nr_cpus; cpu++) {
		rings[cpu] = listen_on(cpu, tracepoint, filter);
		/* That is the answer for a CPU that is offline. */
		everywhere = rings[cpu] || errno == ENODEV;
	}
	if (everywhere)
		sleep_ns(LISTEN_NS);
	for (int cpu = 0; cpu < nr_cpus; cpu++) {
		if (!rings[cpu])
			continue;
		count += take_samples(rings[cpu], offset, seen, limit);
		munmap(rings[cpu], RING_SIZE);
	}
	return everywhere ? count : -1;
}

long limbo_count(const char *mount, size_t limit)
{
	char *threshold __free(malloc) = read_file("%s/info/L3_MON/max_threshold_occupancy", mount);
	char *format __free(malloc) = read_file(TRACEPOINT "/format");
	char *id __free(malloc) = read_file(TRACEPOINT "/id"), *filter __free(malloc) = NULL;
	const char *field = format ? strstr(format, RMID_FIELD) : NULL;

	if (!threshold || !field || !id)
		return -1;
	/* The others are on their way out. */
	filter = xasprintf("llc_occupancy_bytes >= %s", threshold);
	return listen_everywhere(atoi(id), filter, atoi(field + strlen(RMID_FIELD)), limit);
}
