// SPDX-License-Identifier: GPL-2.0-only
/* aet list: the options, and the tables as text or JSON. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "cli/command.h"
#include "list.h"

#define MAX_COLUMNS 32

static const struct table *const tables[] = { &group_table, &event_table, &workload_table };

struct sheet {
	const struct table *table;
	const struct column *shown[MAX_COLUMNS];
	size_t nr_shown;
	__u32 empty;	/* bit N: shown[N] is sparse, and has had no cell */
	/* One of these is being filled. */
	struct libscols_table *text;
	struct json_object *array;
};

static char *make_help(void)
{
	size_t length;
	char *help;
	FILE *out = allocated(open_memstream(&help, &length));

	fputs("Usage: aet list [-j] [-o COLUMN,...] [groups | events | workloads]\n"
	      "Show resctrl's groups with their core energy, and the events that are counted.\n\n"
	      "  -j, --json                JSON\n"
	      "  -o, --columns COLUMN,...  only these, of one table: by default the groups\n"
	      "  -h, --help\n", out);
	for (size_t t = 0; t < ARRAY_SIZE(tables); t++) {
		fprintf(out, "\nColumns of %s:\n", tables[t]->name);
		for (size_t i = 0; i < tables[t]->nr_columns; i++)
			fprintf(out, "%18s  %s\n", tables[t]->columns[i].name,
				tables[t]->columns[i].help);
	}
	fclose(out);
	return help;
}

static void show_column(struct sheet *sheet, const char *name)
{
	const struct table *table = sheet->table;

	if (sheet->nr_shown == MAX_COLUMNS)
		die("-o names more than %d columns; name each once", MAX_COLUMNS);
	for (size_t i = 0; i < table->nr_columns; i++) {
		if (!strcasecmp(name, table->columns[i].name) ||
		    !strcasecmp(name, table->columns[i].title)) {
			sheet->shown[sheet->nr_shown++] = &table->columns[i];
			return;
		}
	}
	die("%s have no column '%s'; see 'aet list --help'", table->name, name);
}

static struct sheet sheet_new(const struct table *table, const char *wanted, enum column_use use)
{
	char *list __free(malloc) = xstrdup(wanted ?: ""), *rest;
	struct sheet sheet = { .table = table };

	for (char *name = strtok_r(list, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest))
		show_column(&sheet, name);
	if (wanted && !sheet.nr_shown)
		die("-o names no column; see 'aet list --help'");
	for (size_t i = 0; !wanted && i < table->nr_columns; i++) {
		if (table->columns[i].use & use & COLUMN_SPARSE)
			sheet.empty |= BIT(sheet.nr_shown);
		if (table->columns[i].use & use)
			sheet.shown[sheet.nr_shown++] = &table->columns[i];
	}
	return sheet;
}

static struct json_object *cell_json(enum cell_type type, struct cell cell)
{
	if (type == CELL_TEXT)
		return cell.text ? json_text(cell.text) : NULL;
	return type == CELL_FLAGS ? json_flags(cell.flags) : json_number(cell.number);
}

static void set_cell(struct libscols_line *line, int index, enum cell_type type, struct cell cell)
{
	if (type == CELL_TEXT)
		table_set(line, index, "%s", cell.text ?: "-");
	else if (type == CELL_FLAGS)
		table_set(line, index, "%s", cell.flags ? format_flags(cell.flags, ",").text : "-");
	else if (isnan(cell.number))
		table_set(line, index, "-");
	else if (type == CELL_NUMBER)
		table_set(line, index, "%s", format_exact(cell.number).text);
	else	/* Without a package, a total would seem to have fallen. */
		table_set(line, index, "%s%s", cell.flags & AET_UNAVAILABLE ? ">=" : "",
			  format_scaled(cell.number, scale_for(1, "joules", false)).text);
}

void sheet_add_row(struct sheet *sheet, const struct cell *cells, bool dim)
{
	struct json_object *object =
		sheet->array ? json_append(sheet->array, json_object_new_object()) : NULL;
	struct libscols_line *line = object ? NULL : table_add_line(sheet->text);

	for (size_t i = 0; i < sheet->nr_shown; i++) {
		const struct column *column = sheet->shown[i];
		struct cell cell = cells[column - sheet->table->columns];

		if (cell.text)
			sheet->empty &= ~BIT(i);
		if (object)
			json_add(object, column->name, cell_json(column->type, cell));
		else
			set_cell(line, i, column->type, cell);
	}
	if (line && dim)
		scols_line_set_color(line, "halfbright");
}

static void print_table(const struct listing *listing, struct sheet *sheet)
{
	const char *titles[MAX_COLUMNS + 1] = {};
	struct phrase texts[MAX_COLUMNS];

	for (size_t i = 0; i < sheet->nr_shown; i++) {
		enum cell_type type = sheet->shown[i]->type;

		snprintf(texts[i].text, sizeof(texts[i].text), "%s%s",
			 type == CELL_NUMBER || type == CELL_JOULES ? ">" : "",
			 sheet->shown[i]->title);
		titles[i] = texts[i].text;
	}
	sheet->text = table_new(stdout, titles, true);
	sheet->table->fill(listing, sheet);
	for (size_t i = sheet->nr_shown; i--;) {
		if (sheet->empty & BIT(i))
			scols_column_set_flags(scols_table_get_column(sheet->text, i),
					       SCOLS_FL_HIDDEN);
	}
	table_print(sheet->text);
	if (sheet->table != &event_table)
		printf("\nThis is " CORE_ONLY ".\n%s", listing->snapshot->totals ? "" :
		       "Linux's own counters include what earlier owners of an RMID used.\n");
}

static void print_sheets(struct sheet *sheets, size_t count, bool json)
{
	struct listing listing = { .aet = open_context() };
	struct json_object *document;

	must(aet_snapshot_read(listing.aet, &listing.snapshot));
	must(aet_topology_read(listing.snapshot, &listing.topology));
	document = json ? json_document("list") : NULL;
	for (struct sheet *sheet = sheets; sheet < sheets + count; sheet++) {
		if (json) {
			sheet->array = json_add(document, sheet->table->name,
						json_object_new_array());
			sheet->table->fill(&listing, sheet);
		} else {
			fputs(sheet == sheets ? "" : "\n", stdout);
			print_table(&listing, sheet);
		}
	}
	if (json)
		json_print(stdout, document, false);
	aet_snapshot_free(listing.snapshot);
	aet_close(listing.aet);
}

static size_t find_table(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		if (!strcmp(name, tables[i]->name))
			return i;
	}
	die("cannot list '%s'; choose groups, events or workloads", name);
}

int command_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "columns", required_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};

	char *help __free(malloc) = make_help();
	struct sheet sheets[ARRAY_SIZE(tables)];
	const char *columns = NULL;
	unsigned int wanted = 0;
	bool json = false;
	size_t count = 0;
	int option;

	/* Options may come before or after the operand. */
	for (; optind < argc; optind++) {
		while ((option = next_option(argc, argv, "jo:", options, help)) != -1) {
			json |= option == 'j';
			columns = option == 'o' ? optarg : columns;
		}
		if (optind < argc)
			wanted |= BIT(find_table(argv[optind]));
	}
	wanted = wanted ?: columns ? BIT(0) : BIT(0) | BIT(1);
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		if (wanted & BIT(i))
			sheets[count++] = sheet_new(tables[i], columns, json ? COLUMN_JSON :
						    COLUMN_DEFAULT | COLUMN_SPARSE);
	}
	print_sheets(sheets, count, json);
	return 0;
}
