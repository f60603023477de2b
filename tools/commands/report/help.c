// SPDX-License-Identifier: GPL-2.0-only
#include "cli/style.h"
#include "help.h"
#include "lib/history/history.h"
#include "lib/workload/traits.h"

static const char before[] =
	"Usage: aet report [OPTION]...\n"
	"Show who used how much energy, from the history; by default in this month so far.\n"
	"\n"
	"When, in local time unless a zone follows:\n"
	"  -S, --since TIME        such as '2026-11-30 18:00', 'yesterday UTC' or -2h\n"
	"  -U, --until TIME        likewise\n"
	"  -m, --month MONTH       such as 2026-11, this or last\n"
	"      --strict            fail if a gap in the period has lost energy\n"
	"\n"
	"Whose; each takes a shell pattern, and may be repeated:\n"
	"  -f, --filter PATTERN    a workload's NAME or KIND:NAME\n"
	"      --job ID            a Slurm job, by default whenever it ran\n"
	"      --host PATTERN      the server that it ran on\n"
	"      --owner PATTERN     who pays for it, by --owners\n"
	"      --label KEY=PATTERN one of its labels\n";

static const char after[] =
	"\n"
	"Rows:\n"
	"  -b, --by KEY,...        workload (default), label:KEY, month, day, hour, job, host,\n"
	"                          owner, or any of the names listed after --label above\n"
	"  -n, --top N             the N largest, and the others as one\n"
	"      --unit UNIT         J or kWh\n"
	"\n"
	"Money and carbon:\n"
	"      --price PRICE|FILE  of a kWh, or a CSV file of prices over time\n"
	"      --carbon GRAMS|FILE of CO2 for a kWh, likewise\n"
	"      --price-series NAME, --carbon-series NAME\n"
	"                          the column or auction, if the file has several\n"
	"      --currency CODE     such as EUR, if no file names it\n"
	"      --owners FILE       CSV of rules that say who pays for each workload\n"
	"\n"
	"Overhead:\n"
	"      --idle use|size     share idle energy out by use, or by reserved CPUs\n"
	"      --spread-idle       the same as --idle use\n"
	"      --spread-services   share the host's own services out\n"
	"      --meter platform|wall\n"
	"                          share out all the rest that this meter gave\n"
	"      --pue FACTOR        add the facility's overhead, such as 1.4\n"
	"\n"
	"Input and output:\n"
	"      --history FILE      in place of " HISTORY_FILE "; may be\n"
	"                          repeated, or be a folder of *.db, or a fleet's\n"
	"                          database: postgresql://HOST/NAME\n"
	STYLE_HELP
	"      --html              a page with a chart\n"
	"      --statements FOLDER a page for each owner, in a new folder\n"
	"      --focus             CSV in FOCUS 1.2\n"
	"      --issuer NAME       who sends those two\n"
	"  -h, --help\n";

char *report_help(void)
{
	size_t size;
	char *help;
	FILE *out = allocated(open_memstream(&help, &size));

	fputs(before, out);
	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		char *option __free(malloc) = xasprintf("--%s PATTERN", attributes[i].name);

		if (!(UNSTORED_ATTRIBUTES & BIT(i)))
			fprintf(out, "      %-19s %s\n", option, attributes[i].help);
	}
	fputs(after, out);
	fclose(out);
	return help;
}
