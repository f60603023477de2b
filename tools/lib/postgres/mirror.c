// SPDX-License-Identifier: GPL-2.0-only
#include "lib/history/roster.h"
#include "lib/history/schema.h"
#include "mirror.h"

/* Its first column is its key, and its last the only one that is no bigint. */
struct shape {
	const char *table, *key, *middle, *last;
	int page;	/* how many rows are fetched at a time, if the last column is wanted */
};

static const struct shape shapes[] = {
	{ "period", "start", "seconds, cpus, platform, wall,", "usages", 16 },
	{ "workload", "number", "", "line", BLOCK_LINES + 1 },
};

#define LIGHT_PAGE	4096

/* Of an index's number. */
#define DESCENDING	BIT(0)
#define WANTS_LAST	BIT(1)

struct mirror {
	sqlite3_vtab base;
	const struct shape *shape;
	struct postgres *postgres;
	struct history *history;
	__s64 number;
	int last_column;
};

struct cursor {
	sqlite3_vtab_cursor base;
	int plan;
	__s64 low, high;	/* the keys that are still to be fetched, these included */
	struct pg_result *page;
	int row, limit;
};

static int connect_table(sqlite3 *db, void *model, int argc, const char *const *argv,
			 sqlite3_vtab **table, char **error)
{
	struct mirror *mirror = memcpy(xcalloc(1, sizeof(*mirror)), model, sizeof(*mirror));
	const struct shape *shape = mirror->shape;
	char *schema = xasprintf("CREATE TABLE x (%s, %s %s)", shape->key, shape->middle,
				 shape->last);
	int result = sqlite3_declare_vtab(db, schema);

	(void)argc, (void)argv, (void)error;
	for (const char *comma = schema; (comma = strchr(comma, ',')); comma++)
		mirror->last_column++;
	free(schema);
	*table = &mirror->base;
	return result;
}

static int disconnect_table(sqlite3_vtab *table)
{
	free(table);
	return SQLITE_OK;
}

/* Bounds on the key are passed on, each as a letter. SQLite still checks them itself. */
static int choose_plan(sqlite3_vtab *table, sqlite3_index_info *info)
{
	char *bounds = allocated(sqlite3_malloc(info->nConstraint + 1));
	int count = 0;

	for (int i = 0; i < info->nConstraint; i++) {
		int op = info->aConstraint[i].op;
		bool low = op == SQLITE_INDEX_CONSTRAINT_GE || op == SQLITE_INDEX_CONSTRAINT_GT;
		bool high = op == SQLITE_INDEX_CONSTRAINT_LE || op == SQLITE_INDEX_CONSTRAINT_LT;

		if (!info->aConstraint[i].usable || info->aConstraint[i].iColumn || !(low || high))
			continue;
		bounds[count++] = low ? 'l' : 'h';
		info->aConstraintUsage[i].argvIndex = count;
	}
	bounds[count] = '\0';
	info->idxStr = bounds;
	info->needToFreeIdxStr = true;
	info->orderByConsumed = info->nOrderBy == 1 && !info->aOrderBy->iColumn;
	if (info->orderByConsumed && info->aOrderBy->desc)
		info->idxNum |= DESCENDING;
	if (info->colUsed & BIT(((struct mirror *)table)->last_column))
		info->idxNum |= WANTS_LAST;
	return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
	(void)table;
	*cursor = xcalloc(1, sizeof(struct cursor));
	return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *cursor)
{
	PQclear(((struct cursor *)cursor)->page);
	free(cursor);
	return SQLITE_OK;
}

static void take_error(struct history *history, const struct postgres *postgres)
{
	if (postgres->error && !history->error)
		history->error = xstrdup(postgres->error);
}

static int fetch_page(struct cursor *cursor)
{
	const struct mirror *mirror = (struct mirror *)cursor->base.pVtab;
	const struct shape *shape = mirror->shape;
	char *query = xasprintf("SELECT %1$s, %2$s %3$s FROM aet.%4$s WHERE history = $1\n"
				"AND %1$s BETWEEN $2 AND $3 ORDER BY %1$s %5$s LIMIT $4",
				shape->key, shape->middle,
				cursor->plan & WANTS_LAST ? shape->last : "NULL", shape->table,
				cursor->plan & DESCENDING ? "DESC" : "");

	/* Without the last column, most queries want one row and the others all. */
	cursor->limit = cursor->plan & WANTS_LAST ? shape->page : cursor->limit ? LIGHT_PAGE : 1;
	cursor->row = 0;
	PQclear(cursor->page);
	cursor->page = postgres_query(mirror->postgres, query, NUMBER(mirror->number),
				      NUMBER(cursor->low), NUMBER(cursor->high),
				      NUMBER(cursor->limit));
	free(query);
	take_error(mirror->history, mirror->postgres);
	return cursor->page ? SQLITE_OK : SQLITE_IOERR;
}

static int start_scan(sqlite3_vtab_cursor *base, int plan, const char *bounds, int count,
		      sqlite3_value **values)
{
	struct cursor *cursor = (struct cursor *)base;

	*cursor = (struct cursor){ *base, plan, LLONG_MIN + 1, LLONG_MAX - 1, cursor->page };
	for (int i = 0; i < count; i++) {
		if (bounds[i] == 'l')
			cursor->low = MAX(cursor->low, sqlite3_value_int64(values[i]));
		else
			cursor->high = MIN(cursor->high, sqlite3_value_int64(values[i]));
	}
	return fetch_page(cursor);
}

static int next_row(sqlite3_vtab_cursor *base)
{
	struct cursor *cursor = (struct cursor *)base;
	__s64 key = postgres_number(cursor->page, cursor->row, 0);

	if (++cursor->row < cursor->limit)
		return SQLITE_OK;
	if (cursor->plan & DESCENDING)
		cursor->high = key - 1;
	else
		cursor->low = key + 1;
	return fetch_page(cursor);
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
	const struct cursor *cursor = (struct cursor *)base;

	return cursor->row >= PQntuples(cursor->page);
}

static int get_field(sqlite3_vtab_cursor *base, sqlite3_context *context, int field)
{
	const struct cursor *cursor = (struct cursor *)base;

	if (field == ((struct mirror *)base->pVtab)->last_column)
		sqlite3_result_blob(context, PQgetvalue(cursor->page, cursor->row, field),
				    PQgetlength(cursor->page, cursor->row, field),
				    SQLITE_TRANSIENT);
	else
		sqlite3_result_int64(context, postgres_number(cursor->page, cursor->row, field));
	return SQLITE_OK;
}

static int get_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
	*rowid = postgres_number(((struct cursor *)base)->page, ((struct cursor *)base)->row, 0);
	return SQLITE_OK;
}

/* With no way to create one, each has a single table that bears its name. */
static const sqlite3_module module = {
	.xConnect = connect_table, .xDisconnect = disconnect_table, .xBestIndex = choose_plan,
	.xOpen = open_cursor, .xClose = close_cursor, .xFilter = start_scan, .xNext = next_row,
	.xEof = is_at_end, .xColumn = get_field, .xRowid = get_rowid,
};

size_t postgres_list(struct postgres *postgres, __s64 **numbers)
{
	struct pg_result *all __free(result) =
		postgres_query(postgres, "SELECT number FROM aet.history ORDER BY number");

	*numbers = xcalloc(PQntuples(all), sizeof(**numbers));
	for (int i = 0; i < PQntuples(all); i++)
		(*numbers)[i] = postgres_number(all, i, 0);
	return PQntuples(all);
}

/* They are few, so they are copied. */
static void copy_spans(struct postgres *postgres, __s64 number, struct history *history)
{
	struct pg_result *spans __free(result) =
		postgres_query(postgres,
			       "SELECT cause, start, finish FROM aet.span WHERE history = $1",
			       NUMBER(number));

	sql_script(history, "CREATE TABLE span (cause, start, end);"
			    "CREATE VIEW gap AS SELECT * FROM span WHERE cause != 'recorded';"
			    "CREATE VIEW recorded AS SELECT start, end FROM span WHERE cause = 'recorded'");
	for (int i = 0; i < PQntuples(spans); i++)
		sql_run(history, "INSERT INTO span VALUES (?, ?, ?)", TEXT(PQgetvalue(spans, i, 0)),
			NUMBER(postgres_number(spans, i, 1)), NUMBER(postgres_number(spans, i, 2)));
}

static char *read_block(struct history *history, __s64 first)
{
	sqlite3_stmt *row = sql_start(history, "SELECT group_concat(line || char(10), '')\n"
		"FROM (SELECT line FROM workload WHERE number BETWEEN ? AND ? ORDER BY number)",
		NUMBER(first), NUMBER(first + BLOCK_LINES - 1));
	char *text = NULL;

	while (sql_next(history, row))
		text = xstrdup(sql_text(row, 0));
	return text;
}

bool postgres_open_history(struct postgres *postgres, __s64 number, const char *name,
			   struct history *history)
{
	struct pg_result *head __free(result) =
		postgres_query(postgres,
			       "SELECT id, host, revision FROM aet.history WHERE number = $1",
			       NUMBER(number));

	*history = (struct history){
		.path = name, .id = xstrdup(PQgetvalue(head, 0, 0) ?: ""),
		.host = xstrdup(PQgetvalue(head, 0, 1) ?: ""),
		.revision = postgres_number(head, 0, 2),
		.format = HISTORY_FORMAT, .database = xcalloc(1, sizeof(*history->database)),
	};
	aet_unescape(history->host);
	history->database->read_block = read_block;
	if (sqlite3_open(":memory:", &history->database->db))
		out_of_memory();
	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		struct mirror *model = xcalloc(1, sizeof(*model));

		*model = (struct mirror){ {}, &shapes[i], postgres, history, number };
		sqlite3_create_module_v2(history->database->db, shapes[i].table, &module, model,
					 free);
	}
	copy_spans(postgres, number, history);
	take_error(history, postgres);
	return !history->error;
}
