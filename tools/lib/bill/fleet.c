// SPDX-License-Identifier: GPL-2.0-only
#include <sys/stat.h>

#include "fleet.h"
#include "lib/history/scan.h"
#include "lib/postgres/mirror.h"

#define SUFFIX ".db"

void fleet_fail(struct fleet *fleet, char *error)
{
	if (fleet->error)
		free(error);
	else
		fleet->error = error;
}

void fleet_close(struct fleet *fleet)
{
	if (!fleet->open_path)
		return;
	if (fleet->history.error)
		fleet_fail(fleet, xstrdup(fleet->history.error));
	history_close(&fleet->history);
	free(fleet->open_path);
	fleet->open_path = NULL;
}

struct history *fleet_open(struct fleet *fleet, const struct source *source)
{
	if (fleet->open_path && (fleet->history.error || strcmp(fleet->open_path, source->path)))
		fleet_close(fleet);
	if (!fleet->open_path && !fleet->error) {
		fleet->open_path = xstrdup(source->path);
		if (source->postgres)
			postgres_open_history(source->postgres, source->number, fleet->open_path,
					      &fleet->history);
		else
			history_open_to_read(&fleet->history, fleet->open_path);
		if (fleet->history.error)
			fleet_close(fleet);
	}
	return fleet->error ? NULL : &fleet->history;
}

static bool has_suffix(const char *name)
{
	return *name != '.' && !strcmp(strrchr(name, '.') ?: "", SUFFIX);
}

/* Format 1 does not name its host. So take "srv1" from srv1.db or srv1/history.db. */
static char *host_from_path(const char *path)
{
	char *copy __free(malloc) = xstrdup(path), *slash = strrchr(copy, '/');

	if (slash && slash > copy && !strcmp(slash + 1, basename(HISTORY_FILE)))
		*slash = '\0';
	else if (has_suffix(basename(copy)))
		*strrchr(copy, '.') = '\0';
	return xstrdup(basename(copy));
}

static void add_source(struct fleet *fleet, const char *path, struct postgres *postgres,
		       __s64 number)
{
	struct source *source = append(&fleet->sources, &fleet->nr_sources, sizeof(*source));
	struct history *history;

	*source = (struct source){ .path = xstrdup(path), .postgres = postgres, .number = number };
	history = fleet_open(fleet, source);
	if (!history)
		return;
	source->id = xstrdup(history->id);
	source->host = *history->host ? xstrdup(history->host) : host_from_path(path);
	source->revision = history->revision;
	if (!history_extent(history, &source->since, &source->until))
		source->since = source->until;
	source->begins = history_first_record(history);
}

static void add_database(struct fleet *fleet, const char *uri)
{
	struct postgres *postgres = xcalloc(1, sizeof(*postgres));
	__s64 *numbers;
	size_t count;

	*(struct postgres **)append(&fleet->databases, &fleet->nr_databases, sizeof(postgres)) =
		postgres;
	postgres_open(postgres, uri, true);
	count = postgres_list(postgres, &numbers);
	if (postgres->error)
		fleet_fail(fleet, xstrdup(postgres->error));
	else if (!count)
		fleet_fail(fleet, xasprintf("%s has no history that this role may read; %s", uri,
					    "push one, or give the role aet_reader"));
	for (size_t i = 0; i < count; i++) {
		char *name __free(malloc) = xasprintf("number %lld in %s", numbers[i], uri);

		add_source(fleet, name, postgres, numbers[i]);
	}
	free(numbers);
}

static int is_history(const struct dirent *entry)
{
	return has_suffix(entry->d_name);
}

void fleet_add(struct fleet *fleet, const char *place)
{
	struct dirent **entries __free(malloc) = NULL;
	struct stat status;
	int count;

	if (postgres_is_uri(place))
		return add_database(fleet, place);
	if (stat(place, &status) || !S_ISDIR(status.st_mode))
		return add_source(fleet, place, NULL, 0);
	count = scandir(place, &entries, is_history, alphasort);
	if (count <= 0)
		fleet_fail(fleet, xasprintf("%s: %s; give a history, or a folder of them", place,
					    count ? strerror(errno) : "no file is named *" SUFFIX));
	for (int i = 0; i < count; i++) {
		char *path __free(malloc) = xasprintf("%s/%s", place, entries[i]->d_name);

		add_source(fleet, path, NULL, 0);
		free(entries[i]);
	}
}

/* The copies of each history together, and the latest first. */
static int compare_sources(const void *left, const void *right)
{
	const struct source *a = left, *b = right;

	return strcmp(a->id, b->id) ?: COMPARE(b->revision, a->revision) ?:
	       COMPARE(a->since, b->since) ?: strcmp(a->path, b->path);
}

static int compare_servers(const void *left, const void *right)
{
	const struct server *a = left, *b = right;

	return strverscmp(a->name, b->name);
}

/* To the second, since a history can take over from another in the middle of a row. */
static __s64 start_of(const struct piece *piece)
{
	return MAX(piece->since, piece->source->begins);
}

static int compare_pieces(const void *left, const void *right)
{
	return COMPARE(start_of(left), start_of(right));
}

static struct server *get_server(struct fleet *fleet, const char *name)
{
	struct server *server;

	for (server = fleet->servers; server < fleet->servers + fleet->nr_servers; server++) {
		if (!strcmp(server->name, name))
			return server;
	}
	server = append(&fleet->servers, &fleet->nr_servers, sizeof(*server));
	server->name = name;
	return server;
}

/* What is left of @piece without the times of the copies from @later up to its own source. */
static void add_piece(struct server *server, struct piece piece, const struct source *later)
{
	if (piece.since >= piece.until)
		return;
	while (later < piece.source && (later->until <= piece.since || later->since >= piece.until))
		later++;
	if (later == piece.source) {
		*(struct piece *)append(&server->pieces, &server->nr_pieces, sizeof(piece)) = piece;
		return;
	}
	add_piece(server, (struct piece){ piece.source, piece.since, later->since }, later + 1);
	add_piece(server, (struct piece){ piece.source, later->until, piece.until }, later + 1);
}

void fleet_settle(struct fleet *fleet)
{
	const struct source *latest = fleet->sources;

	if (fleet->error)
		return;
	qsort(fleet->sources, fleet->nr_sources, sizeof(*fleet->sources), compare_sources);
	for (const struct source *source = latest; source < fleet->sources + fleet->nr_sources;
	     source++) {
		struct piece piece = { source, source->since, source->until };
		struct server *server;

		latest = strcmp(source->id, latest->id) ? source : latest;
		server = get_server(fleet, latest->host);
		/* Even one with no rows, which is all a gap. */
		if (source == latest)
			*(struct piece *)append(&server->pieces, &server->nr_pieces,
						sizeof(piece)) = piece;
		else
			add_piece(server, piece, latest);
	}
	qsort(fleet->servers, fleet->nr_servers, sizeof(*fleet->servers), compare_servers);
	for (size_t i = 0; i < fleet->nr_servers; i++)
		qsort(fleet->servers[i].pieces, fleet->servers[i].nr_pieces, sizeof(struct piece),
		      compare_pieces);
}

static void coverage_add(struct coverage *sum, const struct coverage *more)
{
	if (more->since < more->until) {
		sum->since = sum->since < sum->until ? MIN(sum->since, more->since) : more->since;
		sum->until = MAX(sum->until, more->until);
	}
	sum->elapsed += more->elapsed;
	sum->recorded += more->recorded;
	sum->whole += more->whole;
}

static struct coverage cover_piece(struct fleet *fleet, const struct piece *piece, __s64 since,
				   __s64 until, __s64 now)
{
	struct history *history = since < until ? fleet_open(fleet, piece->source) : NULL;

	return history ? history_coverage(history, since, until, now) : (struct coverage){};
}

/* Each piece answers for the time from its first record until the next one's. */
static void cover_server(struct fleet *fleet, struct server *server, __s64 since, __s64 until,
			 __s64 now)
{
	struct coverage *sum = &server->coverage;

	for (size_t i = 0; i < server->nr_pieces; i++) {
		const struct piece *piece = &server->pieces[i];
		__s64 next = i + 1 < server->nr_pieces ? start_of(piece + 1) : LLONG_MAX;
		__s64 handover = MIN(MAX(since, next), until), end = handover;

		struct coverage part __free(coverage) = {};

		/* Two machines of one name can record at once. */
		if (piece->until - QUARTER_HOUR > next)
			end = MAX(handover, MIN(piece->until, until));
		part = cover_piece(fleet, piece, since, end, now);
		coverage_add(sum, &part);
		for (struct gap *gap = part.gaps; gap < part.gaps + part.nr_gaps; gap++) {
			if (gap->cause == GAP_AFTER && next != LLONG_MAX)
				gap->cause = GAP_UNRECORDED;
			*(struct gap *)append(&sum->gaps, &sum->nr_gaps, sizeof(*gap)) = *gap;
		}
		since = handover;
	}
}

struct coverage fleet_cover(struct fleet *fleet, __s64 since, __s64 until, __s64 now)
{
	struct coverage sum = {};

	for (size_t i = 0; i < fleet->nr_servers; i++) {
		cover_server(fleet, &fleet->servers[i], since, until, now);
		coverage_add(&sum, &fleet->servers[i].coverage);
	}
	return sum;
}

void free_fleet(struct fleet *fleet)
{
	fleet_close(fleet);
	for (size_t i = 0; i < fleet->nr_sources; i++) {
		free(fleet->sources[i].path);
		free(fleet->sources[i].id);
		free(fleet->sources[i].host);
	}
	for (size_t i = 0; i < fleet->nr_servers; i++) {
		free(fleet->servers[i].pieces);
		free_coverage(&fleet->servers[i].coverage);
	}
	for (size_t i = 0; i < fleet->nr_databases; i++) {
		postgres_close(fleet->databases[i]);
		free(fleet->databases[i]);
	}
	free(fleet->databases);
	free(fleet->sources);
	free(fleet->servers);
	free(fleet->error);
}
