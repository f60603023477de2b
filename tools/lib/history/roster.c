// SPDX-License-Identifier: GPL-2.0-only
/*
 * A workload is a line of text, and its number is the line's. Most workloads are short jobs
 * that differ in a few digits, so lines are compressed in blocks. An index finds them by name.
 */
#include <zlib.h>

#include "roster.h"
#include "sql.h"

#define MAX_BLOCK_SIZE	(64 << 20)
#define CACHED_BLOCKS	16
/* One that is not among so many of the latest of its name gets a new number. */
#define MAX_NAMESAKES	16

struct block {
	__s64 first;
	char *lines[BLOCK_LINES];	/* "" if the number is not in use */
	size_t count;
};

struct roster {
	struct block cache[CACHED_BLOCKS];
	struct block tail;	/* the last block, while it has lines that are not stored */
	__u64 serial;		/* no other has had it */
};

static struct roster *roster_of(struct history *history)
{
	static __u64 serial;

	if (!history->roster) {
		history->roster = xcalloc(1, sizeof(*history->roster));
		history->roster->serial = ++serial;
	}
	return history->roster;
}

static void free_block(struct block *block)
{
	while (block->count)
		free(block->lines[--block->count]);
}

static char *read_block(struct history *history, __s64 first)
{
	sqlite3_stmt *row = sql_start(history, "SELECT size, lines FROM roster WHERE first = ?",
				      NUMBER(first));
	char *text = NULL;

	while (sql_next(history, row) && !text) {
		unsigned long size = MIN((__u64)sql_number(row, 0), MAX_BLOCK_SIZE);
		const void *data = sqlite3_column_blob(row, 1);

		text = xcalloc(size + 1, 1);
		if (uncompress((__u8 *)text, &size, data, sqlite3_column_bytes(row, 1)))
			sql_damaged(history, "workloads from %lld on are unreadable", first);
	}
	return text;
}

static void load_block(struct history *history, __s64 first, struct block *block)
{
	char *text __free(malloc) = (history->database->read_block ?: read_block)(history, first);

	free_block(block);
	block->first = first;
	for (char *rest = text; rest && *rest && block->count < BLOCK_LINES;)
		block->lines[block->count++] = xstrdup(strsep(&rest, "\n"));
}

static void store_block(struct history *history, const struct block *block)
{
	char *text __free(malloc) = NULL;
	__u8 *data __free(malloc) = NULL;
	unsigned long packed;
	size_t size;
	FILE *out = allocated(open_memstream(&text, &size));

	for (size_t i = 0; i < block->count; i++)
		fprintf(out, "%s\n", block->lines[i]);
	if (fclose(out))
		out_of_memory();
	packed = 2 * size + 64;	/* far more than can be needed */
	data = xcalloc(packed, 1);
	if (compress(data, &packed, (__u8 *)text, size))
		out_of_memory();
	sql_run(history, "REPLACE INTO roster VALUES (?, ?, ?)", NUMBER(block->first), NUMBER(size),
		BLOB(data, packed));
}

const char *roster_line(struct history *history, __u64 number)
{
	struct roster *roster = roster_of(history);
	struct block *block = &roster->cache[number / BLOCK_LINES % CACHED_BLOCKS];
	size_t index = number % BLOCK_LINES;
	__s64 first = number - index;

	if (roster->tail.count && roster->tail.first == first)
		block = &roster->tail;
	else if (block->first != first || index >= block->count)
		load_block(history, first, block);
	return index < block->count ? block->lines[index] : "";
}

/* A cgroup says where a workload ran and not whose it was, and is mostly a long random id. */
static char *line_of(const struct workload *workload)
{
	char *line;
	size_t size;
	FILE *out = allocated(open_memstream(&line, &size));

	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		char *value __free(malloc) = NULL;

		if (i == ATTR_CGROUP || !*workload_get(workload, i))
			continue;
		value = text_escape(workload_get(workload, i));
		fprintf(out, "%s%s=%s", ftell(out) ? "\t" : "", attributes[i].name, value);
	}
	if (fclose(out))
		out_of_memory();
	return line;
}

struct workload history_workload(struct history *history, __s64 number)
{
	char *line __free(malloc) = xstrdup(roster_line(history, number));
	struct workload workload = {};

	if (!*line)
		sql_damaged(history, "it has no workload number %lld", number);
	for (char *rest = line; rest;) {
		char *value = strsep(&rest, "\t");
		int attribute = attribute_find(strsep(&value, "="));

		if (attribute < 0 || !value || workload.values[attribute])
			continue;
		aet_unescape(value);
		workload.values[attribute] = xstrdup(value);
	}
	return workload;
}

static __s32 hash_of(const char *name)
{
	return crc32(0, (const __u8 *)name, strlen(name));
}

void history_narrow(struct history *history, const char *name, __s64 *since, __s64 *until)
{
	sqlite3_stmt *row = sql_start(history, "SELECT min(first_day), max(last_day) + 1\n"
					       "FROM roster_index WHERE hash = ?",
				      NUMBER(hash_of(name)));

	while (sql_next(history, row)) {
		*since = MAX(*since, (__s64)(__s32)sql_number(row, 0) * DAY);
		*until = MAX(*since, MIN(*until, (__s64)(__s32)sql_number(row, 1) * DAY));
	}
}

static void load_tail(struct history *history, struct block *tail)
{
	if (!tail->count)
		load_block(history, sql_run(history, "SELECT max(first) FROM roster", NUMBER(0)),
			   tail);
}

__s64 roster_count(struct history *history)
{
	struct block last __free(block) = {};

	load_tail(history, &last);
	return last.first + last.count;
}

static void append_line(struct history *history, __s64 number, const char *line)
{
	struct block *tail = &roster_of(history)->tail;

	load_tail(history, tail);
	if (number - tail->first >= BLOCK_LINES) {
		roster_flush(history);
		tail->first = number - number % BLOCK_LINES;
	}
	while (tail->first + (__s64)tail->count <= number) {
		tail->lines[tail->count] =
			xstrdup(tail->first + (__s64)tail->count == number ? line : "");
		tail->count++;
	}
}

static void index_days(struct history *history, const struct workload *workload, __s64 number,
		       __s64 first_day, __s64 last_day)
{
	sql_run(history, "INSERT INTO roster_index VALUES (?, ?, ?3, ?4)\n"
			 "ON CONFLICT (hash, workload) DO UPDATE\n"
			 "SET first_day = min(first_day, ?3), last_day = max(last_day, ?4)",
		NUMBER(hash_of(workload_get(workload, ATTR_NAME))), NUMBER(number),
		NUMBER(first_day), NUMBER(last_day));
}

void roster_append(struct history *history, __s64 number, const struct workload *workload,
		   __s64 since, __s64 until)
{
	char *line __free(malloc) = line_of(workload);

	append_line(history, number, line);
	index_days(history, workload, number, since / DAY, until / DAY);
}

static __s64 number_for(struct history *history, const struct workload *workload)
{
	char *line __free(malloc) = line_of(workload);
	sqlite3_stmt *row = sql_start(history, "SELECT workload FROM roster_index WHERE hash = ?\n"
					       "ORDER BY workload DESC LIMIT ?",
				      NUMBER(hash_of(workload_get(workload, ATTR_NAME))),
				      NUMBER(MAX_NAMESAKES));
	struct block *tail = &roster_of(history)->tail;
	__s64 number = 0;

	while (sql_next(history, row)) {
		if (!number && !strcmp(line, roster_line(history, sql_number(row, 0))))
			number = sql_number(row, 0);
	}
	if (number)
		return number;
	load_tail(history, tail);
	number = MAX(tail->first + (__s64)tail->count, 1);
	append_line(history, number, line);
	return number;
}

__s64 roster_enter(struct history *history, struct entrant *entrant, __s64 since, __s64 until)
{
	__u64 serial = roster_of(history)->serial;

	/* The number that it had on an earlier day may have been pruned. */
	if (entrant->serial != serial || entrant->last_day != until / DAY) {
		entrant->serial = serial;
		entrant->number = number_for(history, &entrant->workload);
		entrant->first_day = LLONG_MAX;
		entrant->last_day = until / DAY;
	}
	if (since / DAY < entrant->first_day) {
		entrant->first_day = since / DAY;
		index_days(history, &entrant->workload, entrant->number, entrant->first_day,
			   entrant->last_day);
	}
	return entrant->number;
}

void roster_flush(struct history *history)
{
	struct block *tail = &roster_of(history)->tail;

	if (tail->count)
		store_block(history, tail);
	free_block(tail);
}

/* Their lines stay, empty, so that no number is ever used again. */
void roster_prune(struct history *history, __s64 time)
{
	sqlite3_stmt *row = sql_start(history, "SELECT workload FROM roster_index\n"
					       "WHERE last_day < ? ORDER BY workload",
				      NUMBER(time / DAY));
	struct block *block = &roster_of(history)->tail;

	while (sql_next(history, row)) {
		__u64 number = sql_number(row, 0), index = number % BLOCK_LINES;

		if (!block->count || (__u64)block->first != number - index) {
			roster_flush(history);
			load_block(history, number - index, block);
		}
		if (index < block->count)
			*block->lines[index] = '\0';
	}
	roster_flush(history);
	sql_run(history, "DELETE FROM roster_index WHERE last_day < ?", NUMBER(time / DAY));
}

void roster_forget(struct history *history)
{
	struct roster *roster = roster_of(history);

	for (int i = 0; i < CACHED_BLOCKS; i++)
		free_block(&roster->cache[i]);
	free_block(&roster->tail);
	free(roster);
	history->roster = NULL;
}
