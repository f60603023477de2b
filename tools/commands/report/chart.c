// SPDX-License-Identifier: GPL-2.0-only
/* Stacked bars over time: the largest lines' core energy, and above it what is shared out. */
#include <math.h>
#include <sys/param.h>

#include "chart.h"
#include "lib/bill/figures.h"
#include "lib/table/html.h"

#define NAMED		7
#define MAX_BARS	200
#define WIDTH		960
#define HEIGHT		300
#define LEFT		84
#define TOP		10
#define BOTTOM		24
#define MAX_TICKS	8

enum { OTHER_CORES = NAMED, PACKAGES, DRAM, IDLE, NR_BANDS };

/* The first are Okabe and Ito's, which colour-blind people can tell apart. */
static const char *const colours[NR_BANDS] = {
	"#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#f0e442", "#6b5b95",
	"#8a8f98", "#b9bec6", "#dcdfe4",
};

struct bar {
	__s64 start;
	__u64 bands[NR_BANDS];
};

struct chart {
	const struct bill *bill;
	struct bar *bars;
	size_t nr_bars, at;
	__s64 seconds;	/* of a bar */
	__u64 sums[NR_BANDS];
};

static void lay_out(struct chart *chart, __s64 since, __s64 until)
{
	static const int lengths[] = { MINUTE, 10 * MINUTE, HOUR, DAY };

	for (size_t i = 0; i < ARRAY_SIZE(lengths); i++) {
		chart->seconds = MAX(lengths[i], chart->bill->grain);
		if ((until - since) / chart->seconds < MAX_BARS)
			break;
	}
	/* A wrong clock can have recorded days that are years apart. */
	chart->seconds *= 1 + (until - since) / chart->seconds / (3 * MAX_BARS);
	do {
		((struct bar *)append(&chart->bars, &chart->nr_bars, sizeof(struct bar)))->start =
			since;
		since = chart->seconds < DAY ? since + chart->seconds :
					       local_day_start(since, chart->seconds / DAY);
	} while (since < until);
}

static void add(struct chart *chart, size_t band, __u64 energy)
{
	chart->bars[chart->at].bands[band] += energy;
	chart->sums[band] += energy;
}

static void add_row(void *context, __s64 start, struct line *line, struct amounts amounts)
{
	struct chart *chart = context;

	while (chart->at + 1 < chart->nr_bars && chart->bars[chart->at + 1].start <= start)
		chart->at++;
	add(chart, chart->bill->request.by >= BY_DAY ? OTHER_CORES : MIN(line->rank, OTHER_CORES),
	    amounts.energy.core);
	add(chart, PACKAGES, amounts.energy.package);
	add(chart, DRAM, amounts.energy.dram);
	add(chart, IDLE, amounts.idle);
}

static const char *band_name(const struct chart *chart, size_t band)
{
	static const char *const shared[] = { "rest of the packages", "DRAM", "idle" };

	if (band > OTHER_CORES)
		return shared[band - PACKAGES];
	if (band < OTHER_CORES)
		return chart->bill->lines[band]->label;
	return chart->bill->request.by >= BY_DAY ? "cores" : "others";
}

/* The height of the tallest bar, rounded up to a number of steps that are round in its unit. */
static double put_scale(const struct chart *chart, FILE *out)
{
	struct figure figures[MAX_FIGURES];
	double tallest = 1, step;
	int steps;

	bill_figures(chart->bill, false, figures);
	for (size_t i = 0; i < chart->nr_bars; i++) {
		double height = 0;

		for (int band = 0; band < NR_BANDS; band++)
			height += chart->bars[i].bands[band];
		tallest = fmax(tallest, height);
	}
	tallest *= figures->factor;
	step = pow(10, floor(log10(tallest)));
	step /= tallest < 2 * step ? 5 : tallest < 4 * step ? 2 : 1;
	steps = ceil(tallest / step);
	for (int i = 0; i <= steps; i++) {
		int y = TOP + HEIGHT - i * HEIGHT / steps;

		fprintf(out, "<line x1=%d x2=%d y1=%d y2=%d />", LEFT, WIDTH, y, y);
		fprintf(out, "<text x=%d y=%d text-anchor=end>%.10g %s</text>\n", LEFT - 6, y + 4,
			i * step, figures->column.unit);
	}
	return steps * step / figures->factor;
}

static void put_bar(const struct chart *chart, size_t index, double tallest, FILE *out)
{
	const char *format = chart->seconds >= DAY ? "%b %e" : "%b %e %R";
	double width = (double)(WIDTH - LEFT) / chart->nr_bars, x = LEFT + index * width;
	const struct bar *bar = &chart->bars[index];
	double y = TOP + HEIGHT;

	for (int band = 0; band < NR_BANDS; band++) {
		double height = bar->bands[band] / tallest * HEIGHT;

		if (!bar->bands[band])
			continue;
		y -= height;
		fprintf(out, "<rect x=%.2f y=%.2f width=%.2f height=%.2f fill=%s><title>%s, ", x, y,
			0.88 * width, height, colours[band],
			format_moment(bar->start, format).text);
		html_put(out, band_name(chart, band));
		fprintf(out, ": %s</title></rect>\n",
			format_energy_of(chart->bill, bar->bands[band]).text);
	}
	if (index % howmany(chart->nr_bars, MAX_TICKS) == 0 && x < WIDTH - LEFT)
		fprintf(out, "<text x=%.2f y=%d>%s</text>\n", x, TOP + HEIGHT + BOTTOM - 6,
			format_moment(bar->start, format).text);
}

static void put_legend(const struct chart *chart, const char *title, int first, int end, FILE *out)
{
	for (int band = first; band < end; band++) {
		if (!chart->sums[band])
			continue;
		if (title)
			fprintf(out, "<p class=legend><span><b>%s</b></span>", title);
		title = NULL;
		fprintf(out, "<span><i style=background:%s></i>", colours[band]);
		html_put(out, band_name(chart, band));
		fputs("</span>\n", out);
	}
}

void chart_write(struct bill *bill, FILE *out)
{
	__s64 since = bill->request.since, until = bill->request.until;
	struct chart chart = { .bill = bill };
	double tallest;

	history_extent(bill->history, &since, &until);
	since = MAX(since, bill->request.since);
	until = MAX(since, MIN(until, bill->request.until));
	lay_out(&chart, since, until);
	bill_scan(bill, add_row, &chart);
	fprintf(out, "<svg viewBox=\"0 0 %d %d\" role=img aria-label=\"Energy over time\">\n",
		WIDTH, TOP + HEIGHT + BOTTOM);
	tallest = put_scale(&chart, out);
	for (size_t i = 0; i < chart.nr_bars; i++)
		put_bar(&chart, i, tallest, out);
	fputs("</svg>\n", out);
	put_legend(&chart, "Measured in the cores", 0, PACKAGES, out);
	put_legend(&chart, "Shared out", PACKAGES, NR_BANDS, out);
	free(chart.bars);
}
