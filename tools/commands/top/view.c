// SPDX-License-Identifier: GPL-2.0-only
/* The board as text. */
#include <math.h>
#include <string.h>

#include "lib/energy/zones.h"
#include "lib/base/task.h"
#include "view.h"

#define MAX_PROGRAMS	3
/* A group can have thousands of processes, and the oldest say enough. */
#define MAX_LOOKUPS	32

struct phrase format_watts(double watts)
{
	struct phrase phrase = { "-" };

	if (!isnan(watts))
		snprintf(phrase.text, sizeof(phrase.text), "%.2f", watts);
	return phrase;
}

struct phrase format_share(const struct board *board, const struct row *row)
{
	struct phrase phrase = { "-" };

	if (!isnan(row->watts) && board->watts > 0)
		snprintf(phrase.text, sizeof(phrase.text), "%.1f%%",
			 100 * row->watts / board->watts);
	return phrase;
}

static FILE *open_text(char **text, size_t *length)
{
	return allocated(open_memstream(text, length));
}

char *describe_total(const struct board *board)
{
	size_t length, unknown = 0;
	char *text;
	FILE *out = open_text(&text, &length);

	for (size_t i = 0; i < board->nr_shown; i++)
		unknown += !!isnan(board->shown[i]->watts);
	fprintf(out, "Total %s W", format_watts(board->watts).text);
	if (unknown && !isnan(board->watts))
		fprintf(out, " without %zu unknown", unknown);
	for (size_t p = 0; p < board->topology.count; p++)
		fprintf(out, "   S%d %s W", board->topology.packages[p].id,
			format_watts(board->package_watts[p]).text);
	fclose(out);
	return text;
}

char *describe_scope(const struct board *board)
{
	const struct {
		const char *name;
		double watts;
	} totals[] = {
		{ "rest of package", board->shares.package }, { "DRAM", board->shares.dram },
		{ "platform", board->platform_watts }, { "wall", board->wall_watts },
	};
	size_t length;
	char *text;
	FILE *out;

	if (!board->whole)
		return xstrdup(CORE_ONLY);
	if (isnan(board->shares.package))
		return xasprintf("core energy only: %s", zones_explain_absence());
	out = open_text(&text, &length);
	fputs("WATTS is measured in the cores", out);
	for (size_t i = 0; i < ARRAY_SIZE(totals); i++) {
		if (!isnan(totals[i].watts))
			fprintf(out, "%s %s %.1f W", i == 0 ? "; shared out:" : i == 1 ? "," : ";",
				totals[i].name, totals[i].watts);
	}
	fclose(out);
	return text;
}

char *describe_kind(const struct board *board, size_t index)
{
	const char *kind = row_kind(board->shown[index]);
	double watts = 0;

	if (!board->tree || (index && !strcmp(row_kind(board->shown[index - 1]), kind)))
		return NULL;
	for (; index < board->nr_shown && !strcmp(row_kind(board->shown[index]), kind);
	     index++)
		watts += isnan(board->shown[index]->watts) ? 0 : board->shown[index]->watts;
	return xasprintf("%s: %s W", kind, format_watts(watts).text);
}

static void put_programs(FILE *out, const struct tids *tids)
{
	char *names[MAX_PROGRAMS];
	size_t count = 0, looked = 0;
	__u64 time;

	for (size_t i = 0; i < tids->count && looked < MAX_LOOKUPS && count < MAX_PROGRAMS; i++) {
		size_t same = 0;

		/* Threads have names of their own, which say little. */
		if (i && !process_cpu_time(tids->all[i], &time))
			continue;
		looked++;
		names[count] = read_file("/proc/%d/comm", tids->all[i]);
		if (!names[count])
			continue;
		while (strcmp(names[same], names[count]))
			same++;
		if (same < count)
			free(names[count]);
		else
			count++;
	}
	for (size_t i = 0; i < count; i++) {
		fprintf(out, "%s%s", i ? ", " : "", names[i]);
		free(names[i]);
	}
}

char *describe_tasks(const struct board *board, const struct row *row)
{
	struct tids tids __free(tids) = {};
	char *cpus __free(malloc) = NULL;
	size_t length;
	char *text;
	FILE *out = open_text(&text, &length);

	if (row->is_followed && !board->tree)
		fprintf(out, "%s: ", row_kind(row));
	if (row->flags)
		fprintf(out, "[%s] ", format_flags(row->flags, ",").text);
	if (row->has_group && row->id != AET_ROOT_ID) {
		int count = aet_group_tasks(board->aet, row->path, &tids.all);

		tids.count = count > 0 ? count : 0;
		if (!aet_group_cpus(board->aet, row->path, &cpus) && *cpus)
			fprintf(out, "CPUs %s%s", cpus, tids.count ? "; " : "");
	}
	put_programs(out, &tids);
	if (tids.count > 1)
		fprintf(out, " (%zu tasks)", tids.count);
	fclose(out);
	return text;
}
