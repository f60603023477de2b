// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <unistd.h>

#include "locks.h"
#include "tally.h"

#define VERSION		1
#define ASIDE_FILE	TALLY_FILE ".new"
#define MIN_OUTDATED	(64 << 10)
#define PIECE_SIZE	(32 << 10)
/* A daemon that is busy for longer has been stopped, and readers go on without it. */
#define PATIENCE_NS	(2 * NSEC_PER_SEC)
#define POLL_NS		(NSEC_PER_MSEC / 2)

/* Of the entries of one id, the later is further on in memory. */
static int compare_entries(const void *left, const void *right)
{
	const struct tally_entry *const *a = left, *const *b = right;

	return COMPARE((*a)->id, (*b)->id) ?: COMPARE(*a, *b);
}

/* Returns how many are left. */
static size_t keep_latest(struct tally_entry **entries, size_t count)
{
	size_t kept = 0;

	if (count)
		qsort(entries, count, sizeof(*entries), compare_entries);
	for (size_t i = 0; i < count; i++) {
		if (!entries[i]->is_dropped &&
		    (i + 1 == count || entries[i + 1]->id != entries[i]->id))
			entries[kept++] = entries[i];
	}
	return kept;
}

static bool is_whole(const struct tally_entry *entry, size_t left)
{
	if (left < sizeof(*entry) || entry->size < sizeof(*entry) || entry->size > left ||
	    entry->size % sizeof(__u64))
		return false;
	if (entry->is_dropped || entry->is_group)
		return entry->is_dropped || entry->size == sizeof(struct tally_group);
	return entry->size > sizeof(struct tally_account) && !((char *)entry)[entry->size - 1];
}

static int read_entries(struct tally *tally, int fd)
{
	size_t size = tally->head.length - sizeof(tally->head), counts[2] = {};
	struct tally_entry **lists[2] = {}, *entry;
	size_t at = 0;

	/* With NULs after it for the texts that a damaged last entry lacks. */
	tally->bytes = allocated(malloc(size + sizeof(__u64)));
	memset(tally->bytes + size, 0, sizeof(__u64));
	if (pread(fd, tally->bytes, size, sizeof(tally->head)) != (ssize_t)size)
		return -EPROTO;
	for (; entry = (void *)(tally->bytes + at), is_whole(entry, size - at); at += entry->size) {
		bool is_group = entry->is_group;

		*(void **)append(&lists[is_group], &counts[is_group], sizeof(entry)) = entry;
	}
	tally->nr_accounts = keep_latest(lists[0], counts[0]);
	tally->accounts = (void *)lists[0];
	tally->nr_groups = keep_latest(lists[1], counts[1]);
	tally->groups = (void *)lists[1];
	return at == size ? 0 : -EPROTO;
}

static int read_open(struct tally *tally, int fd, const char *epoch, bool patient)
{
	struct flock lock = { .l_type = F_RDLCK };
	struct tally_head *head = &tally->head;
	struct stat status;

	/* In this order: a writer gives a file up only when it has been replaced. */
	tally->has_writer = !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
	if (pread(fd, head, sizeof(*head), 0) != sizeof(*head) || fstat(fd, &status))
		return -EPROTO;
	if (patient && (!status.st_nlink || (head->busy && follow_is_running())))
		return -EAGAIN;
	if (head->version != VERSION || head->nr_packages > TALLY_PACKAGES ||
	    head->length < sizeof(*head) || head->length > (__u64)status.st_size)
		return -EPROTO;
	return strncmp(head->epoch, epoch, sizeof(head->epoch)) ? -ENOENT : read_entries(tally, fd);
}

int tally_read(struct tally *tally, const char *epoch, bool patient)
{
	__u64 deadline = clock_ns(CLOCK_MONOTONIC) + PATIENCE_NS;

	for (;; sleep_ns(POLL_NS)) {
		int fd = open(TALLY_FILE, O_RDONLY | O_CLOEXEC), error;

		*tally = (struct tally){};
		if (fd < 0)
			return -errno;
		patient &= clock_ns(CLOCK_MONOTONIC) < deadline;
		error = read_open(tally, fd, epoch, patient);
		close(fd);
		if (error)
			free_tally(tally);
		if (error != -EAGAIN)
			return error;
	}
}

void free_tally(struct tally *tally)
{
	free(tally->accounts);
	free(tally->groups);
	free(tally->bytes);
	*tally = (struct tally){};
}

static int compare_with_id(const void *id, const void *entry)
{
	return COMPARE(*(const __u64 *)id, (*(struct tally_entry *const *)entry)->id);
}

static void *find(void *entries, size_t count, __u64 id)
{
	void **found = count ? bsearch(&id, entries, count, sizeof(*found), compare_with_id) : NULL;

	return found ? *found : NULL;
}

struct tally_account *tally_account(const struct tally *tally, __u64 id)
{
	return find(tally->accounts, tally->nr_accounts, id);
}

struct tally_group *tally_group(const struct tally *tally, __u64 id)
{
	return find(tally->groups, tally->nr_groups, id);
}

int tally_package(const struct tally_head *head, int package)
{
	for (size_t i = 0; i < head->nr_packages; i++) {
		if (head->packages[i] == package)
			return i;
	}
	return -1;
}

static const char *next_text(const char *text)
{
	return strchr(text, '\0') + 1;
}

const char *tally_key(const struct tally_account *account)
{
	return (const char *)(account + 1);
}

const char *tally_tenant(const struct tally_account *account)
{
	return next_text(tally_key(account));
}

struct workload tally_workload(const struct tally_account *account)
{
	const char *end = (const char *)account + account->entry.size;
	struct workload workload = {};

	for (const char *name = next_text(tally_tenant(account)); name < end && *name;
	     name = next_text(next_text(name))) {
		int attribute = attribute_find(name);

		if (attribute >= 0 && !workload.values[attribute])
			workload.values[attribute] = xstrdup(next_text(name));
	}
	return workload;
}

struct aet_count tally_step(struct tally_group *group, size_t package, struct aet_count count)
{
	struct aet_position *position = &group->credited[package];
	struct aet_count step = aet_count_step(position, count);

	/* The count's own flags, and not those of the time in between, but for a fall. */
	step.flags = ((count.flags | (step.flags & AET_RESTARTED)) & ~group->old_flags);
	step.known = count.known;
	return step;
}

static void put(struct tally_writer *writer, const void *bytes, size_t size)
{
	if (writer->nr_pending + size > writer->room) {
		writer->room = 2 * (writer->nr_pending + size);
		writer->pending = allocated(realloc(writer->pending, writer->room));
	}
	memcpy(writer->pending + writer->nr_pending, bytes, size);
	writer->nr_pending += size;
}

static void put_text(struct tally_writer *writer, const char *text)
{
	put(writer, text, strlen(text) + 1);
}

static bool write_all(int fd, const void *bytes, size_t size, off_t offset)
{
	errno = ENOSPC;
	return !size || pwrite(fd, bytes, size, offset) == (ssize_t)size;
}

/* A new file is written in pieces, so that it is never in memory twice. */
static void write_piece(struct tally_writer *writer)
{
	if (!writer->aside.error &&
	    !write_all(writer->aside.fd, writer->pending, writer->nr_pending, writer->aside.length))
		writer->aside.error = errno;
	writer->aside.length += writer->nr_pending;
	writer->nr_pending = 0;
}

void tally_put_account(struct tally_writer *writer, const struct tally_account *account,
		       const char *key, const char *tenant, const struct workload *workload)
{
	size_t start = writer->nr_pending;

	put(writer, account, sizeof(*account));
	put_text(writer, key);
	put_text(writer, tenant);
	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		if (!*workload_get(workload, i))
			continue;
		put_text(writer, attributes[i].name);
		put_text(writer, workload->values[i]);
	}
	put(writer, &(__u64){ 0 }, sizeof(__u64) - writer->nr_pending % sizeof(__u64));
	*(struct tally_entry *)(writer->pending + start) = (struct tally_entry){
		.id = account->entry.id, .size = writer->nr_pending - start
	};
	if (writer->aside.length && writer->nr_pending >= PIECE_SIZE)
		write_piece(writer);
}

void tally_put_group(struct tally_writer *writer, const struct tally_group *group)
{
	struct tally_group copy = *group;

	copy.entry.size = sizeof(copy);
	copy.entry.is_group = true;
	put(writer, &copy, sizeof(copy));
}

void tally_put_dropped(struct tally_writer *writer, struct tally_entry entry)
{
	entry.size = sizeof(entry);
	entry.is_dropped = true;
	put(writer, &entry, sizeof(entry));
}

static bool write_pending(struct tally_writer *writer, int fd, size_t offset)
{
	struct tally_head head = writer->head;
	bool written;

	head.version = VERSION;
	head.length = offset + writer->nr_pending;
	written = write_all(fd, writer->pending, writer->nr_pending, offset) &&
		  write_all(fd, &head, sizeof(head), 0);
	if (written)
		writer->head = head;
	else	/* What was put is lost, so nothing may be appended. */
		writer->first_length = 0;
	free(writer->pending);
	writer->pending = NULL;
	writer->nr_pending = 0;
	writer->room = 0;
	return written;
}

bool tally_commit(struct tally_writer *writer)
{
	return write_pending(writer, writer->fd, writer->head.length);
}

/* Each reader holds the whole file, so what is outdated takes memory three times over. */
bool tally_is_outdated(const struct tally_writer *writer)
{
	return !writer->first_length ||
	       writer->head.length > writer->first_length * 5 / 4 + MIN_OUTDATED;
}

void tally_begin_anew(struct tally_writer *writer)
{
	unlink(ASIDE_FILE);
	writer->aside.fd = open(ASIDE_FILE, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	writer->aside.error = writer->aside.fd < 0 ? errno : 0;
	writer->aside.length = sizeof(writer->head);
	writer->nr_pending = 0;
}

bool tally_replace(struct tally_writer *writer, const struct stat *like)
{
	struct flock lock = { .l_type = F_WRLCK };
	size_t offset = writer->aside.length;
	int fd = writer->aside.fd, error;

	writer->aside.length = 0;
	/* It is locked before anyone else can open it. */
	if (write_pending(writer, fd, offset) && !writer->aside.error &&
	    !fcntl(fd, F_OFD_SETLK, &lock) && share_like(fd, like) &&
	    !rename(ASIDE_FILE, TALLY_FILE)) {
		if (writer->fd >= 0)
			close(writer->fd);
		writer->fd = fd;
		writer->first_length = writer->head.length;
		return true;
	}
	error = writer->aside.error ?: errno;
	writer->first_length = 0;
	if (fd >= 0)
		close(fd);
	unlink(ASIDE_FILE);
	errno = error;
	return false;
}

void tally_set_busy(const struct tally_writer *writer)
{
	int fd = writer->fd >= 0 ? writer->fd : open(TALLY_FILE, O_WRONLY | O_CLOEXEC);

	write_all(fd, &(__u64){ 1 }, sizeof(__u64), offsetof(struct tally_head, busy));
	if (fd >= 0 && fd != writer->fd)
		close(fd);
}
