// SPDX-License-Identifier: GPL-2.0-only
/* One table in each of its formats. */
#include <locale.h>

#include "lib/table/table.h"
#include "unit.h"

static const struct column columns[] = {
	{ .name = "name", .title = "WORKLOAD", .formats = IN_ALL },
	{ "core", NULL, COLUMN_AMOUNT, IN_ALL, "measured", "J", 1, 6 },
	{ .name = "note", .formats = IF_USED },
	{ .name = "flags", .type = COLUMN_FLAGS, .formats = IF_USED | IN_DATA },
};

static void assert_table(struct table_style style, const char *expected)
{
	const struct cell rows[][ARRAY_SIZE(columns)] = {
		{ { "能é" }, { .number = 1234.5 } },
		{ { "=<a>,\"\n" }, { .number = NAN }, {}, { .flags = AET_HELD | AET_STALE } },
	};
	struct json_object *document = json_object_new_object();
	struct table *table;
	size_t size;
	char *text;
	FILE *out;

	out = open_memstream(&text, &size);
	table = table_new(out, &style, columns, ARRAY_SIZE(columns));
	assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		table_add_row(table, rows[i], LOOK_BOLD);
	table_finish(table, document, "rows");
	if (style.format == TABLE_JSON)
		json_print(out, json_object_get(document), true);
	json_object_put(document);
	fclose(out);
	assert_string_equal(text, expected);
	free(text);
}

static void text_is_aligned_by_width_and_drops_unused_columns(void **state)
{
	assert_table((struct table_style){},
		     "WORKLOAD     CORE J  FLAGS\n"
		     "能é         1,234.5  -\n"
		     "=<a>,\"\\012        -  held,stale\n");
}

static void names_stay_text_in_csv_json_and_html(void **state)
{
	assert_table((struct table_style){ TABLE_CSV, "," },
		     "name,core_J,flags\n能é,1234.500000,\n\"\\075<a>,\"\"\\012\",,held+stale\n");
	assert_table((struct table_style){ TABLE_JSON, .columns = "core,flags", .one_line = true },
		     "{\"rows\":[{\"core\":1234.500000,\"flags\":[]},{\"core\":null,\"flags\":[\"held\",\"stale\"]}]}\n");
	assert_table((struct table_style){ TABLE_JSON, .columns = "name", .one_line = true },
		     "{\"rows\":[{\"name\":\"能é\"},{\"name\":\"=<a>,\\\"\\\\012\"}]}\n");
	assert_table((struct table_style){ TABLE_HTML, .columns = "name", .no_header = true },
		     "<table>\n<tr><td>能é</td>\n<tr><td>=&#60;a&#62;,&#34;\\012</td>\n</table>\n");
}

static void columns_are_chosen_by_name_or_title(void **state)
{
	struct table_style style = { TABLE_CSV, ";", "FLAGS, workload", true };
	char *unknown;

	assert_null(table_unknown_column(&style, columns, ARRAY_SIZE(columns)));
	assert_table(style, ";能é\nheld+stale;\"\\075<a>,\"\"\\012\"\n");
	style.columns = "name,colour";
	unknown = table_unknown_column(&style, columns, ARRAY_SIZE(columns));
	assert_string_equal(unknown, "colour");
	free(unknown);
}

UNIT_TESTS(cmocka_unit_test(text_is_aligned_by_width_and_drops_unused_columns),
	   cmocka_unit_test(names_stay_text_in_csv_json_and_html),
	   cmocka_unit_test(columns_are_chosen_by_name_or_title));
