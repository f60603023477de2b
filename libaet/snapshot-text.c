// SPDX-License-Identifier: MIT
/* The text of aetfs's snapshot file. Head lines, columns and flags that are new are skipped. */
#include "snapshot.h"

#define MAX_FIELDS 128

enum column { ID, PARENT, KIND, RMID, CREATED, REMOVED, PACKAGE, FLAGS, PATH, NR_COLUMNS };

static const char *const column_names[NR_COLUMNS] = {
	"id", "parent", "kind", "rmid", "created", "removed", "package", "flags", "path"
};

struct loan {
	__u64 borrower, lender;
};

/* Rows come in any order, so they are kept until all the packages are known. */
struct row {
	struct aet_group group;
	int package;
	unsigned int flags;
	__u32 available;
	__u64 counts[AET_MAX_EVENTS];
};

struct parser {
	struct snapshot *snapshot;
	unsigned int line;
	char *fields[MAX_FIELDS];
	size_t nr_fields;
	size_t row_fields;	/* 0 while in the head */
	size_t position[NR_COLUMNS];
	struct loan *loans;
	size_t nr_loans;
	struct row *rows;
	size_t nr_rows;
};

static int malformed(const struct parser *parser, const char *what)
{
	return fail(EPROTO, "line %u of the snapshot has a bad %s; %s", parser->line, what,
		    "use aet and the module of one release");
}

static int parse_columns(struct parser *parser)
{
	const struct aet_snapshot *snapshot = &parser->snapshot->public;
	size_t count = parser->nr_fields - 1, first_event;
	char *const *names = parser->fields + 1;

	if (!*snapshot->epoch || count < snapshot->nr_events)
		return malformed(parser, "head");
	first_event = count - snapshot->nr_events;
	for (size_t i = 0; i < snapshot->nr_events; i++) {
		if (strcmp(names[first_event + i], snapshot->events[i].name))
			return malformed(parser, "event column");
	}
	for (int i = 0; i < NR_COLUMNS; i++) {
		size_t at = 0;

		while (at < first_event && strcmp(names[at], column_names[i]))
			at++;
		if (at == first_event)
			return malformed(parser, "list of columns");
		parser->position[i] = at;
	}
	parser->row_fields = count;
	return 0;
}

/* The @count fields after the line's key. */
static bool parse_numbers(const struct parser *parser, __u64 *numbers, size_t count)
{
	bool good = parser->nr_fields > count;

	for (size_t i = 0; good && i < count; i++)
		good = parse_u64(parser->fields[i + 1], &numbers[i]);
	return good;
}

static int parse_loan(struct parser *parser)
{
	struct loan *loan;
	__u64 ids[2];

	if (!parse_numbers(parser, ids, 2))
		return malformed(parser, "loan");
	loan = try_append(&parser->loans, &parser->nr_loans, sizeof(*loan));
	if (!loan)
		return no_memory();
	*loan = (struct loan){ ids[0], ids[1] };
	return 0;
}

static int parse_repayment(struct parser *parser)
{
	struct snapshot *snapshot = parser->snapshot;
	size_t nr_events = snapshot->public.nr_events;
	__u64 numbers[2 + AET_MAX_EVENTS];

	if (!parse_numbers(parser, numbers, 2 + nr_events) || numbers[1] > INT_MAX)
		return malformed(parser, "repayment");
	return snapshot_add_repayment(snapshot, numbers[0], numbers[1], numbers + 2);
}

static int parse_head(struct parser *parser)
{
	const char *key = parser->fields[0];
	const char *value = parser->nr_fields > 1 ? parser->fields[1] : "";
	struct snapshot *snapshot = parser->snapshot;
	__u64 bits;

	if (parser->line == 1 && (strcmp(key, "version") || strcmp(value, "1")))
		return fail(EPROTO, "the snapshot is not of version 1; update aet");
	if (!strcmp(key, "time") && !parse_u64(value, &snapshot->public.time))
		return malformed(parser, key);
	if (!strcmp(key, "realtime") && !parse_u64(value, &snapshot->public.realtime))
		return malformed(parser, key);
	if (!strcmp(key, "epoch") &&
	    snprintf(snapshot->epoch, sizeof(snapshot->epoch), "%s", value) >=
	    (int)sizeof(snapshot->epoch))
		return malformed(parser, key);
	if (!strcmp(key, "event")) {
		if (parser->nr_fields < 4 || !parse_u64(parser->fields[3], &bits))
			return malformed(parser, key);
		return snapshot_add_event(snapshot, value, parser->fields[2], bits);
	}
	if (!strcmp(key, "lent"))
		return parse_loan(parser);
	if (!strcmp(key, "repaid"))
		return parse_repayment(parser);
	return strcmp(key, "columns") ? 0 : parse_columns(parser);
}

static char *field(const struct parser *parser, enum column column)
{
	return parser->fields[parser->position[column]];
}

/* A dash leaves @value as it is. */
static bool parse_optional(const char *text, __u64 *value)
{
	return !strcmp(text, "-") || parse_u64(text, value);
}

static unsigned int parse_flags(char *text)
{
	unsigned int flags = 0;

	while (text && *text != '-') {
		const char *name = strsep(&text, ",");

		for (unsigned int flag = 1; aet_flag_name(flag); flag <<= 1)
			flags |= strcmp(name, aet_flag_name(flag)) ? 0 : flag;
	}
	return flags;
}

static int parse_counts(const struct parser *parser, struct row *row)
{
	size_t nr_events = parser->snapshot->public.nr_events;
	char *const *counts = parser->fields + parser->nr_fields - nr_events;

	for (size_t i = 0; i < nr_events; i++) {
		if (!parse_optional(counts[i], &row->counts[i]))
			return malformed(parser, "count");
		if (*counts[i] != '-')
			row->available |= BIT(i);
	}
	return 0;
}

static int parse_row(struct parser *parser)
{
	struct aet_group group = {};
	__u64 rmid = -1, package;
	struct row *row;

	if (parser->nr_fields != parser->row_fields)
		return malformed(parser, "number of fields");
	while (strcmp(field(parser, KIND), aet_group_kind_name(group.kind))) {
		if (!aet_group_kind_name(++group.kind))
			return malformed(parser, "kind");
	}
	if (!parse_u64(field(parser, ID), &group.id) ||
	    !parse_optional(field(parser, PARENT), &group.parent) ||
	    !parse_optional(field(parser, RMID), &rmid) ||
	    !parse_optional(field(parser, CREATED), &group.created) ||
	    !parse_optional(field(parser, REMOVED), &group.removed) ||
	    !parse_u64(field(parser, PACKAGE), &package) || package > INT_MAX)
		return malformed(parser, "number");
	group.rmid = rmid > INT_MAX ? -1 : (int)rmid;
	aet_unescape(field(parser, PATH));
	group.path = field(parser, PATH);
	if (strlen(group.path) >= AET_PATH_SIZE)
		return malformed(parser, "path");
	row = try_append(&parser->rows, &parser->nr_rows, sizeof(*row));
	if (!row)
		return no_memory();
	*row = (struct row){ group, package, .flags = parse_flags(field(parser, FLAGS)) };
	return parse_counts(parser, row) ?: snapshot_add_package(parser->snapshot, package);
}

static int parse_line(struct parser *parser, char *line)
{
	parser->line++;
	/* A copy that was saved on Windows, or with blank lines. */
	*strchrnul(line, '\r') = '\0';
	if (!*line && parser->line > 1)
		return 0;
	for (parser->nr_fields = 0; line; parser->nr_fields++) {
		if (parser->nr_fields == MAX_FIELDS)
			return malformed(parser, "number of fields");
		parser->fields[parser->nr_fields] = strsep(&line, "\t");
	}
	return parser->row_fields ? parse_row(parser) : parse_head(parser);
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return COMPARE(a->group.id, b->group.id) ?: COMPARE(a->package, b->package);
}

static int add_groups(struct snapshot *snapshot, struct row *rows, size_t count)
{
	struct group *group = NULL;
	struct reading *reading;

	if (rows)
		qsort(rows, count, sizeof(*rows), compare_rows);
	for (size_t i = 0; i < count; i++) {
		const struct row *row = &rows[i];

		/* A row that is repeated makes a second group, which cannot be finished. */
		if (!i || row->group.id != group->public.id || row->package == row[-1].package)
			group = snapshot_add_group(snapshot, &row->group);
		if (!group)
			return no_memory();
		reading = group_reading(group, row->package);
		reading->flags = row->flags;
		reading->available = row->available;
		memcpy(reading->counts, row->counts, snapshot->public.nr_events * sizeof(__u64));
	}
	return snapshot_finish(snapshot);
}

static int parse(struct snapshot *snapshot, char *text)
{
	struct parser parser = { .snapshot = snapshot };
	int err = 0;

	snapshot->public.totals = true;
	while (!err && text && *text)
		err = parse_line(&parser, strsep(&text, "\n"));
	if (!err && !parser.row_fields)
		err = malformed(&parser, "head");
	err = err ?: add_groups(snapshot, parser.rows, parser.nr_rows);
	for (size_t i = 0; !err && i < parser.nr_loans; i++) {
		struct group *borrower = snapshot_group(snapshot, parser.loans[i].borrower);

		if (borrower)
			borrower->public.lender = parser.loans[i].lender;
	}
	free(parser.loans);
	free(parser.rows);
	return err;
}

int aet_snapshot_parse(const char *text, struct aet_snapshot **result)
{
	struct snapshot *snapshot = snapshot_new();

	char *copy __free(malloc) = strdup(text);

	return snapshot_hand_over(snapshot, snapshot && copy ? parse(snapshot, copy) : no_memory(),
				  result);
}
