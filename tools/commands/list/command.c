// SPDX-License-Identifier: GPL-2.0-only
/* aet list: the groups, the events or the workloads, as they are now. */
#include "cli/command.h"
#include "cli/style.h"
#include "listing.h"

enum { GROUPS, EVENTS, WORKLOADS, NR_SUBJECTS };

static char *make_help(const struct subject *subjects)
{
	size_t length;
	char *help;
	FILE *out = allocated(open_memstream(&help, &length));

	fputs("Usage: aet list [OPTION]... [groups | events | workloads]\n"
	      "Show resctrl's groups or the workloads with their core energy, or the events.\n"
	      "CSV and -o are for one table: by default the groups.\n\n"
	      STYLE_HELP "  -h, --help\n", out);
	for (int s = 0; s < NR_SUBJECTS; s++) {
		const struct subject *subject = &subjects[s];

		fprintf(out, "\nColumns of %s:\n", subject->name);
		for (size_t i = 0; i < subject->nr_columns; i++)
			fprintf(out, "%18s  %s\n", subject->columns[i].name,
				subject->columns[i].help);
	}
	fclose(out);
	return help;
}

static void print_tables(const struct subject *subjects, unsigned int wanted,
			 const struct table_style *style)
{
	struct listing listing = { .aet = open_context() };
	struct json_object *document = style->format == TABLE_JSON ? json_document("list") : NULL;
	bool text = style->format == TABLE_TEXT && !style->no_header;

	must(aet_snapshot_read(listing.aet, &listing.snapshot));
	must(aet_topology_read(listing.snapshot, &listing.topology));
	for (int i = 0; i < NR_SUBJECTS; i++) {
		struct table *table;

		if (!(wanted & BIT(i)))
			continue;
		if (text && wanted & (BIT(i) - 1))
			putchar('\n');
		table = table_new(stdout, style, subjects[i].columns, subjects[i].nr_columns);
		subjects[i].fill(&listing, table);
		table_finish(table, document, subjects[i].name);
		if (text && i != EVENTS)
			printf("\nThis is " CORE_ONLY ".\n%s", listing.snapshot->totals ? "" :
			       "Linux's own counters include what earlier owners of an RMID used.\n");
	}
	if (document)
		json_print(stdout, document, false);
	aet_snapshot_free(listing.snapshot);
	aet_close(listing.aet);
}

static int find_subject(const struct subject *subjects, const char *name)
{
	for (int i = 0; i < NR_SUBJECTS; i++) {
		if (!strcmp(name, subjects[i].name))
			return i;
	}
	die("cannot list '%s'; choose groups, events or workloads", name);
}

int command_main(int argc, char **argv)
{
	static const struct option options[] = { { "help", no_argument, NULL, 'h' }, {} };
	const struct subject subjects[] = { list_groups(), list_events(), list_workloads() };
	struct table_style style = {};
	unsigned int wanted = 0;
	char *help = make_help(subjects);

	/* Options may come before or after the operand. */
	for (; optind < argc; optind++) {
		while (style_next_option(&style, argc, argv, "", options, help) != -1)
			;
		if (optind < argc)
			wanted |= BIT(find_subject(subjects, argv[optind]));
	}
	free(help);
	if (!wanted)
		wanted = BIT(GROUPS) | (style.columns || style.separator ? 0 : BIT(EVENTS));
	if (style.separator && wanted & (wanted - 1))
		die("CSV holds one table; choose groups, events or workloads");
	for (int i = 0; i < NR_SUBJECTS; i++) {
		if (wanted & BIT(i))
			style_check_columns(&style, subjects[i].columns, subjects[i].nr_columns);
	}
	print_tables(subjects, wanted, &style);
	return 0;
}
