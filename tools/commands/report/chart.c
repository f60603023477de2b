// SPDX-License-Identifier: GPL-2.0-only
/* Stacked bars over time: the largest lines' core energy, and above it what is shared out. */
#include <math.h>

#include "chart.h"
#include "lib/bill/figures.h"
#include "lib/table/html.h"

#define NAMED		7
#define WIDTH		960
#define HEIGHT		240
#define LEFT		84
#define TOP		10
#define BOTTOM		24
#define MAX_TICKS	8

enum { OTHER_CORES = NAMED, SHARED, NOBODYS, NR_BANDS };

/* The first are Okabe and Ito's, which colour-blind people can tell apart. */
static const char *const colours[NR_BANDS] = {
	"#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#f0e442", "#6b5b95",
	"#9aa0a9", "#d5d9df",
};

struct bar {
	long double bands[NR_BANDS];
};

struct chart {
	const struct bill *bill;
	struct bar *bars;
	size_t nr_bars;
	const char *names[NR_BANDS];
	long double sums[NR_BANDS];
};

static void add(struct chart *chart, size_t bar, size_t band, long double energy)
{
	chart->bars[bar].bands[band] += energy;
	chart->sums[band] += energy;
}

/* Namesakes, as on two servers, share a band, since the legend could not tell them apart. */
static size_t band_for(struct chart *chart, const char *name)
{
	for (size_t band = 0; band < NAMED; band++) {
		chart->names[band] = chart->names[band] ?: name;
		if (!strcmp(chart->names[band], name))
			return band;
	}
	return OTHER_CORES;
}

static void add_line(struct chart *chart, const struct line *line)
{
	const struct layout *layout = &chart->bill->layout;
	bool is_nobodys = line->note && strcmp(line->values, OTHERS_NAME);
	size_t band = is_nobodys ? NOBODYS : OTHER_CORES;

	if (!line->note && !layout->finest_time)
		band = band_for(chart, line_value(line, MAX(layout->workload, 0)));
	for (const struct slice *slice = line->slices; slice < line->slices + line->nr_slices;
	     slice++) {
		add(chart, slice->bar, band, slice->core);
		add(chart, slice->bar, is_nobodys ? NOBODYS : SHARED,
		    request_with_pue(chart->bill->request, slice->all) - slice->core);
	}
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
			height += fmax(chart->bars[i].bands[band], 0);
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
	const char *format = chart->bill->bar_seconds >= DAY ? "%b %e" : "%b %e %R";
	double width = (double)(WIDTH - LEFT) / chart->nr_bars, x = LEFT + index * width;
	const struct bar *bar = &chart->bars[index];
	__s64 start = chart->bill->bars[index];
	double y = TOP + HEIGHT;

	for (int band = 0; band < NR_BANDS; band++) {
		double height = bar->bands[band] / tallest * HEIGHT;

		if (bar->bands[band] <= 0)
			continue;
		y -= height;
		fprintf(out, "<rect x=%.2f y=%.2f width=%.2f height=%.2f fill=%s><title>%s, ", x, y,
			0.88 * width, height, colours[band], format_moment(start, format).text);
		html_put(out, chart->names[band]);
		fprintf(out, ": %s</title></rect>\n",
			format_energy_of(chart->bill, bar->bands[band]).text);
	}
	if (index % howmany(chart->nr_bars, MAX_TICKS) == 0 && x < WIDTH - LEFT)
		fprintf(out, "<text x=%.2f y=%d>%s</text>\n", x, TOP + HEIGHT + BOTTOM - 6,
			format_moment(start, format).text);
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
		html_put(out, chart->names[band]);
		fputs("</span>\n", out);
	}
}

void chart_write(const struct bill *bill, struct line *const *lines, size_t count, FILE *out)
{
	struct bar *bars __free(malloc) = xcalloc(bill->nr_bars, sizeof(*bars));
	struct chart chart = {
		bill, bars, bill->nr_bars, .names = {
			[OTHER_CORES] = bill->layout.finest_time ? "all workloads" : "others",
			[SHARED] = "shared out", [NOBODYS] = "idle, and other rows in brackets",
		}
	};
	double tallest;

	for (size_t i = 0; i < count; i++)
		add_line(&chart, lines[i]);
	fprintf(out, "<svg viewBox=\"0 0 %d %d\" role=img aria-label=\"Energy over time\">\n",
		WIDTH, TOP + HEIGHT + BOTTOM);
	tallest = put_scale(&chart, out);
	for (size_t i = 0; i < chart.nr_bars; i++)
		put_bar(&chart, i, tallest, out);
	fputs("</svg>\n", out);
	put_legend(&chart, "In the cores", 0, SHARED, out);
	put_legend(&chart, "The rest", SHARED, NR_BANDS, out);
}
