/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The tally is the file in which aet follow says what each workload has been credited, and how
 * far each of its groups has been counted in that. A reader adds what the groups have counted
 * since, so the daemon has to write only when a group changes hands or a pool is dealt.
 *
 * It is a head and then entries, of which the last for each id holds. Entries are appended, and
 * count once the head's length takes them in, so a killed daemon leaves a whole tally. When many
 * are outdated, a new file takes its place. It lasts for one boot, and only our programs read it.
 */
#ifndef AET_WORKLOAD_TALLY_H
#define AET_WORKLOAD_TALLY_H

#include <sys/stat.h>

#include "workload.h"

#define TALLY_FILE	AET_WORKLOAD_DIR "/tally"
#define TALLY_PACKAGES	8
/* Accounts that are made up have ids from here, which no group has. */
#define UNFOLLOWED_ID	(1ULL << 62)
#define UNFOLLOWED_NAME	"(unfollowed)"

struct tally_head {
	__u64 version;
	__u64 length;		/* of the file, as far as it counts */
	/* The daemon has read counts that it has not yet credited here. Readers wait for that. */
	__u64 busy;
	__u64 stopped;		/* when it removed its groups, in nanoseconds since 1970; or 0 */
	/* These are CLOCK_BOOTTIME. If it has not written again when that is @due, it hangs. */
	__u64 due, following_since;
	char epoch[2 * AET_WORD_SIZE];
	__u64 nr_packages;
	int packages[TALLY_PACKAGES];	/* the ids of those that the counts below are for */
};

struct tally_entry {
	__u64 id;
	__u32 size;		/* with all that follows */
	__u16 is_group;
	__u16 is_dropped;	/* then nothing follows */
};

/*
 * AET_REMOVED_ID's is to be added to the snapshot's row, modulo 2^64: it has what forgotten
 * workloads had, less what was credited from groups that have gone into that row.
 */
struct tally_account {
	struct tally_entry entry;
	__u64 created, removed;
	__u64 group, group_since;	/* as in struct account */
	__u32 flags;
	__u8 is_named;			/* its look-up has been complete */
	__u8 is_apart;			/* it is in no pool, and on its way to none */
	__u16 unknown;			/* for readers: a bit for each package */
	__u64 counts[TALLY_PACKAGES], estimated[TALLY_PACKAGES];
	/* In the file, texts follow: its key, its tenant, and each attribute's name and value. */
};

struct tally_group {
	struct tally_entry entry;
	__u64 holder;	/* the account that gets what it counts, or 0 if that has to wait */
	__u64 read;	/* the time of the snapshot that it was last credited from */
	__u32 old_flags;	/* these are from before its holder's time */
	__u32 is_closed;	/* it is gone, and the rest of its count is AET_REMOVED_ID's */
	struct aet_position credited[TALLY_PACKAGES];
};

struct tally {
	struct tally_head head;
	bool has_writer;
	/* In the order of their ids. They point into @bytes. */
	struct tally_account **accounts;
	struct tally_group **groups;
	size_t nr_accounts, nr_groups;
	char *bytes;
};

/*
 * Returns 0 or a negative errno: -ENOENT if there is none of that @epoch. For its counts to go
 * with a snapshot, read that first, and be @patient.
 */
int tally_read(struct tally *tally, const char *epoch, bool patient);
void free_tally(struct tally *tally);
/* These return NULL or -1 if there is none. */
struct tally_account *tally_account(const struct tally *tally, __u64 id);
struct tally_group *tally_group(const struct tally *tally, __u64 id);
int tally_package(const struct tally_head *head, int package);

/* For an account that was read. */
const char *tally_key(const struct tally_account *account);
const char *tally_tenant(const struct tally_account *account);
struct workload tally_workload(const struct tally_account *account);

/* What a group has counted on one package since it was credited; it then counts as credited. */
struct aet_count tally_step(struct tally_group *group, size_t package, struct aet_count count);

struct tally_writer {
	struct tally_head head;
	int fd;			/* -1 before the first tally_replace() */
	size_t first_length;	/* of this file */
	char *pending;
	size_t nr_pending, room;
	/* From tally_begin_anew() to tally_replace(). Its length is 0 at other times. */
	struct {
		int fd, error;
		size_t length;
	} aside;
};

/* The functions that write return false, with errno set, if they cannot. */
void tally_put_account(struct tally_writer *writer, const struct tally_account *account,
		       const char *key, const char *tenant, const struct workload *workload);
void tally_put_group(struct tally_writer *writer, const struct tally_group *group);
void tally_put_dropped(struct tally_writer *writer, struct tally_entry entry);
/* Append what has been put, and write the head. */
bool tally_commit(struct tally_writer *writer);
/* Whether it is time to begin anew, put everything, and replace the file. */
bool tally_is_outdated(const struct tally_writer *writer);
void tally_begin_anew(struct tally_writer *writer);
/* By one of what has been put since, with the group and the read permissions of @like. */
bool tally_replace(struct tally_writer *writer, const struct stat *like);
/* Before the counts are read. The next commit or replacement ends it. */
void tally_set_busy(const struct tally_writer *writer);

#endif
