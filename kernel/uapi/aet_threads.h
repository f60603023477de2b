/* SPDX-License-Identifier: ((GPL-2.0-only WITH Linux-syscall-note) OR MIT) */
/*
 * Where every thread is, in one pass: an ioctl of info/PERF_PKG_MON/snapshot, for the
 * programs that come with the module. Documentation/snapshot.md has the rules.
 */
#ifndef _UAPI_AET_THREADS_H
#define _UAPI_AET_THREADS_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define AET_THREAD_KERNEL	1

/**
 * struct aet_thread - a thread as it was when the pass came to it
 * @tid: in the caller's PID namespace
 * @pid: of its process, likewise
 * @rmid: of its group in resctrl, which is 0 for the root group
 * @flags: AET_THREAD_*
 * @cgroup: the id of its cgroup v2, which is the inode number of that directory
 * @cpu_ns: its CPU time, which is up to a tick behind if it is running
 */
struct aet_thread {
	__s32 tid;
	__s32 pid;
	__u32 rmid;
	__u32 flags;
	__u64 cgroup;
	__u64 cpu_ns;
};

/**
 * struct aet_thread_query - the next threads, in the order of their ids
 * @threads: the address of an array of &struct aet_thread
 * @room: its length
 * @after: 0 at first, and then the last @tid so far
 */
struct aet_thread_query {
	__u64 threads;
	__u32 room;
	__s32 after;
};

/* Returns how many it has filled in. Fewer than @room means that the pass is over. */
#define AET_IOC_THREADS	_IOW(0xAC, 0xE1, struct aet_thread_query)

#endif
