// SPDX-License-Identifier: GPL-2.0-only
#include "lib/table/sheet.h"
#include "notation.h"
#include "owners-file.h"

/* Columns that are for people alone. */
#define REMARK_COLUMNS "|comment|comments|note|notes|remark|remarks|"

struct reader {
	struct sheet sheet;
	struct owners *owners;
	char *headings[SHEET_MAX_COLUMNS];
	size_t nr_headings, heading_line;
	struct notation notation;
};

static bool is_remark(const char *heading)
{
	char *word __free(malloc) = xasprintf("|%s|", heading);

	return strcasestr(REMARK_COLUMNS, word) || *heading == '#';
}

static bool is_time(const char *heading)
{
	return !strcasecmp(heading, "since") || !strcasecmp(heading, "until");
}

/* A column that was silently ignored would make its rules match too much. */
static void check_heading(struct reader *reader, size_t column)
{
	const char *heading = reader->headings[column];

	char *names __free(malloc) = field_names(false);
	struct condition condition = {};

	if (!*heading || is_remark(heading))
		return;
	if (!is_time(heading) &&
	    (!condition_parse(heading, "key", &condition) || field_is_time(&condition.field)))
		sheet_fail(&reader->sheet, reader->heading_line,
			   "there is no column '%s'; put # before a note's, or use %s, %s",
			   heading, names, "label, since or until");
	for (size_t i = 0; strcasecmp(heading, "label") && i < column; i++) {
		if (!strcasecmp(heading, reader->headings[i]))
			sheet_fail(&reader->sheet, reader->heading_line,
				   "two columns are named '%s'; remove one", heading);
	}
	free_condition(&condition);
}

/* Titles may stand above them. */
static void read_headings(struct reader *reader)
{
	struct sheet *sheet = &reader->sheet;

	while (!reader->heading_line && sheet_next(sheet)) {
		for (size_t i = 0; i < sheet->nr_cells; i++) {
			if (!strcasecmp(sheet->cells[i], "owner"))
				reader->heading_line = sheet->line;
		}
	}
	if (!reader->heading_line)
		return sheet_fail(sheet, 0, "no column is named 'owner'; add a row such as %s",
				  "owner,host,name");
	for (size_t i = 0; i < sheet->nr_cells; i++) {
		reader->headings[reader->nr_headings++] = xstrdup(sheet->cells[i]);
		check_heading(reader, i);
	}
}

static void learn_dates(struct reader *reader)
{
	while (sheet_next(&reader->sheet)) {
		for (size_t i = 0; i < reader->nr_headings; i++) {
			if (is_time(reader->headings[i]))
				notation_learn_date(&reader->notation,
						    sheet_cell(&reader->sheet, i));
		}
	}
	sheet_rewind(&reader->sheet);
}

/* Never "yesterday" or the like, which would change old bills. */
static void read_time(struct reader *reader, const char *text, __s64 *time)
{
	struct stamp stamp;
	const char *problem = notation_read_stamp(reader->notation, text, &stamp);
	__s64 moments[2];

	if (!problem && stamp_moments(stamp, moments) == 1)
		*time = moments[0];
	else if (!problem && stamp.reading % DAY == 0 && stamp.reading > 0 &&
		 local_moments(stamp.reading + DAY / 2, moments))
		*time = local_day_start(moments[0], 0);
	else if (!problem)
		problem = "is skipped or comes twice as clocks change; add its offset";
	if (!problem && *time % QUARTER_HOUR)
		problem = "is not on a quarter hour, by which use is billed; round it";
	if (problem)
		sheet_fail(&reader->sheet, reader->sheet.line, "'%s' %s", text, problem);
}

static void read_cell(struct reader *reader, struct rule *rule, size_t column)
{
	const char *heading = column < reader->nr_headings ? reader->headings[column] : "";
	struct sheet *sheet = &reader->sheet;
	const char *text = sheet->cells[column];
	struct condition condition;

	if (!*text || is_remark(heading))
		return;
	if (!strcasecmp(heading, "owner"))
		rule->owner = xstrdup(text);
	else if (!*heading)
		sheet_fail(sheet, sheet->line, "'%s' is in no column; quote a cell that has a '%c'",
			   text, sheet->separator);
	else if (!strcmp(text, "*"))
		return;
	else if (is_time(heading))
		read_time(reader, text, strcasecmp(heading, "since") ? &rule->until : &rule->since);
	else if (condition_parse(heading, text, &condition))
		*(struct condition *)append(&rule->conditions, &rule->nr_conditions,
					    sizeof(condition)) = condition;
	else
		sheet_fail(sheet, sheet->line, "'%s' is not a label; write it as KEY=VALUE", text);
}

static void read_rule(struct reader *reader)
{
	struct owners *owners = reader->owners;
	struct rule *rule = append(&owners->rules, &owners->nr_rules, sizeof(*rule));
	struct sheet *sheet = &reader->sheet;

	*rule = (struct rule){
		.since = LLONG_MIN, .until = LLONG_MAX, .line = sheet->line, .distrusted = -1
	};
	for (size_t i = 0; i < sheet->nr_cells; i++)
		read_cell(reader, rule, i);
	if (!rule->owner)
		sheet_fail(sheet, rule->line, "the rule has no owner; fill that cell in");
	else if (sheet->width == 1 && reader->nr_headings > 1)
		sheet_fail(sheet, rule->line, "'%s' stands alone; add '%c*' if it owns the rest",
			   rule->owner, sheet->separator);
	else if (strlen(rule->owner) > MAX_OWNER_NAME)
		sheet_fail(sheet, rule->line, "the owner's name has over %d bytes; shorten it",
			   MAX_OWNER_NAME);
	else if (rule->since >= rule->until)
		sheet_fail(sheet, rule->line, "'since' is not before 'until', %s",
			   "which is the first moment that is left out; correct them");
	else if (owners->nr_rules > MAX_RULES)
		sheet_fail(sheet, rule->line, "there are over %d rules; use patterns", MAX_RULES);
}

static int compare_owners(const void *left, const void *right)
{
	const struct rule *a = left, *b = right;

	return strcasecmp(a->owner, b->owner) ?: COMPARE(a->line, b->line);
}

/* They would get two invoices. */
static void refuse_two_spellings(struct reader *reader)
{
	size_t count = reader->owners->nr_rules;
	struct rule *rules __free(malloc) = xcalloc(count, sizeof(*rules));

	qsort(memcpy(rules, reader->owners->rules, count * sizeof(*rules)), count, sizeof(*rules),
	      compare_owners);
	for (struct rule *rule = rules + 1; rule < rules + count; rule++) {
		if (!strcasecmp(rule->owner, rule[-1].owner) && strcmp(rule->owner, rule[-1].owner))
			sheet_fail(&reader->sheet, rule->line,
				   "'%s' is '%s' in line %zu; spell each owner one way",
				   rule->owner, rule[-1].owner, rule[-1].line);
	}
}

char *owners_read(struct owners *owners, const char *path)
{
	struct reader reader = { .owners = owners };

	*owners = (struct owners){ .path = path };
	sheet_open(&reader.sheet, path);
	read_headings(&reader);
	learn_dates(&reader);
	while (sheet_next(&reader.sheet)) {
		if (reader.sheet.line > reader.heading_line)
			read_rule(&reader);
	}
	if (!owners->nr_rules)
		sheet_fail(&reader.sheet, 0, "there is no rule; add a row for each owner");
	if (!reader.sheet.error)
		refuse_two_spellings(&reader);
	while (reader.nr_headings)
		free(reader.headings[--reader.nr_headings]);
	return sheet_close(&reader.sheet);
}
