/* SPDX-License-Identifier: ((GPL-2.0-only WITH Linux-syscall-note) OR MIT) */
/*
 * The binary form of info/PERF_PKG_MON/snapshot, for a reader that chooses its events and
 * groups. Documentation/snapshot.md has the meanings, which are those of the text.
 */
#ifndef _UAPI_AET_COUNTS_H
#define _UAPI_AET_COUNTS_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define AET_COUNTS_WORD_SIZE	32
#define AET_CHOICE_EVENTS	32
#define AET_CHOICE_GROUPS	16

/* Without these, the choice is of all. */
#define AET_CHOOSE_EVENTS	1
#define AET_CHOOSE_GROUPS	2

/**
 * struct aet_choice - what the reads of one open file give from now on
 * @flags: AET_CHOOSE_*
 * @nr_events: of @events
 * @nr_groups: of @groups
 * @reserved: 0
 * @events: their names. One that the machine lacks is passed over.
 * @groups: each picks the group with its id, those whose lender that is, and those
 *	whose last name is its name or ends in "@" and its name
 */
struct aet_choice {
	__u32 flags;
	__u32 nr_events;
	__u32 nr_groups;
	__u32 reserved;
	char events[AET_CHOICE_EVENTS][AET_COUNTS_WORD_SIZE];
	struct aet_chosen_group {
		__u64 id;
		char name[256];
	} groups[AET_CHOICE_GROUPS];
};

#define AET_IOC_CHOOSE	_IOW(0xAC, 0xE0, struct aet_choice)

/* Followed by its events, its packages and its groups. */
struct aet_counts_head {
	__u64 time;
	__u64 realtime;
	__u64 epoch;
	__u32 nr_events;
	__u32 nr_packages;
	__u32 nr_groups;
	__u32 reserved;
};

struct aet_counts_event {
	char name[AET_COUNTS_WORD_SIZE];
	char unit[AET_COUNTS_WORD_SIZE];
	__u64 fraction_bits;
};

struct aet_counts_package {
	__u64 id;
	__u64 losses;	/* changes when one of its regions has lost data */
};

/*
 * Followed by its path, unescaped and padded with NULs; a row for each package; and, if it
 * has lent, for each package and event what is repaid. The group with id 0 comes last.
 */
struct aet_counts_group {
	__u64 id;
	__u64 parent;		/* 0 unless it is a monitor group */
	__u64 lender;		/* or 0 */
	__u64 created;
	__u64 removed;		/* or 0 */
	__s32 rmid;		/* or -1 */
	__u16 path_size;	/* a multiple of 8 */
	__u16 has_lent;
};

struct aet_counts_row {
	__u32 flags;		/* from bit 0: held, restarted, data_loss, unmeasured, forced */
	__u32 available;	/* bit N: counts[N] is known */
	__u64 counts[];
};

#endif
