// SPDX-License-Identifier: GPL-2.0-only
/* The board on a terminal. Each line is drawn left to right, and each cell cuts the last short. */
#include <curses.h>
#include <langinfo.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli/error.h"
#include "screen.h"
#include "view.h"

/* Last, as they make macros of words such as "columns". */
#include <curses.h>
#include <term.h>

#define HEAD_LINES	4
#define FOOT_LINES	1
#define MIN_NAME_WIDTH	11
/* Narrower than this, the history gives way to the names. */
#define HISTORY_COLUMNS	44
/* A history is scaled to its own peak, but an idle group's noise is not blown up. */
#define LEAST_PEAK	1.0

enum { PAIR_GRAPH = 1, PAIR_ALARM, PAIR_DOUBT };

struct layout {
	int history;	/* its width, or 0 */
	int name;
};

static SCREEN *screen;
static size_t first_shown;

/* A type that is unknown is left to screen_open(), which says so. */
bool screen_is_usable(void)
{
	const char *type = getenv("TERM");
	int found;

	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) || !type || !strcmp(type, "dumb"))
		return false;
	return setupterm(NULL, STDOUT_FILENO, &found) != OK || tigetstr("cup");
}

void screen_close(void)
{
	if (screen)
		endwin();
}

void screen_open(void)
{
	screen = newterm(NULL, stdout, stdin);
	if (!screen)
		die("terminal type '%s' is unknown; set TERM, or use --batch",
		    getenv("TERM") ?: "");
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, TRUE);
	if (wants_colour(stdout) && has_colors()) {
		start_color();
		use_default_colors();
		init_pair(PAIR_GRAPH, COLOR_GREEN, -1);
		init_pair(PAIR_ALARM, COLOR_RED, -1);
		init_pair(PAIR_DOUBT, COLOR_YELLOW, -1);
	}
}

/* Write at @x, clear what follows, and return where the next cell starts. */
static int put_cell(int y, int x, int width, const char *raw)
{
	char *text __free(malloc) = text_escape(raw);
	WINDOW *window = stdscr;

	if (move(y, x) == OK) {
		clrtoeol();
		addstr(text);
		if (getcury(window) > y || getcurx(window) > x + width)
			mvaddstr(y, x + width - 1, "~  ");
	}
	return x + width + 2;
}

static int put_right(int y, int x, int width, const char *text)
{
	char *padded __free(malloc) = xasprintf("%*s", width, text);

	return put_cell(y, x, width, padded);
}

static int put_history(int y, int x, int width, const struct row *row)
{
	static const char *const blocks[] = {
		"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█",
	};
	static const char *const plain[] = { "_", ".", ",", "-", "=", "+", "*", "#" };
	const char *const *levels = strcmp(nl_langinfo(CODESET), "UTF-8") ? plain : blocks;
	char graph[HISTORY_LENGTH * sizeof("█")] = "", *end = graph;
	const float *history = row->history + HISTORY_LENGTH - width;
	double peak = LEAST_PEAK;

	for (int i = 0; i < width; i++)
		peak = fmax(peak, history[i]);
	for (int i = 0; i < width; i++)
		end = stpcpy(end, isnan(history[i]) ? " " :
			     levels[lround(history[i] / peak * (ARRAY_SIZE(blocks) - 1))]);
	color_set(PAIR_GRAPH, NULL);
	return put_cell(y, x, width, graph);
}

static struct phrase format_energy(double joules)
{
	struct scale scale = scale_for(fmax(joules, 1), "joules", false);
	struct phrase phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%.1f %s", joules / scale.factor, scale.symbol);
	return phrase;
}

static void put_row(const struct board *board, struct layout layout, int y, const struct row *row)
{
	char *tasks __free(malloc) = describe_tasks(board, row);
	short pair = row->flags ? PAIR_DOUBT : 0;
	int x;

	attr_set(A_BOLD, pair, NULL);
	x = put_right(y, 0, 7, format_watts(row->watts).text);
	attr_set(A_NORMAL, pair, NULL);
	for (size_t p = 0; board->per_package && p < board->topology.count; p++)
		x = put_right(y, x, 7, format_watts(row->packages[p]).text);
	if (board->whole) {
		x = put_right(y, x, 6, format_watts(row->shares.package).text);
		x = put_right(y, x, 6, format_watts(row->shares.dram).text);
	}
	x = put_right(y, x, 6, format_share(board, row).text);
	x = put_right(y, x, 8, format_energy(row->joules).text);
	if (layout.history)
		x = put_history(y, x, layout.history, row);
	color_set(pair, NULL);
	x = put_cell(y, x, layout.name, row->name);
	put_cell(y, x, COLS - x, tasks);
}

static struct layout put_titles(const struct board *board, int y)
{
	struct layout layout = { .name = MIN_NAME_WIDTH };
	int x = put_right(y, 0, 7, "WATTS"), room;

	for (size_t p = 0; board->per_package && p < board->topology.count; p++) {
		char *title __free(malloc) = xasprintf("S%d", board->topology.packages[p].id);

		x = put_right(y, x, 7, title);
	}
	if (board->whole)
		x = put_right(y, put_right(y, x, 6, "+PKG"), 6, "+DRAM");
	x = put_right(y, x, 6, "SHARE");
	x = put_right(y, x, 8, "ENERGY");
	if (COLS - x >= HISTORY_COLUMNS) {
		layout.history = fmin(HISTORY_LENGTH, (COLS - x) / 4);
		x = put_cell(y, x, layout.history, "HISTORY");
	}
	room = (COLS - x) * 3 / 5;
	for (size_t i = 0; i < board->nr_shown; i++) {
		char *name __free(malloc) = text_escape(board->shown[i]->name);

		layout.name = fmax(layout.name, fmin(room, strlen(name)));
	}
	x = put_cell(y, x, layout.name, "WORKLOAD");
	put_cell(y, x, COLS - x, "RUNNING");
	mvchgat(y, 0, -1, A_REVERSE, 0, NULL);
	return layout;
}

static int lines_for_rows(void)
{
	return LINES - HEAD_LINES - FOOT_LINES;
}

static size_t page_size(void)
{
	return lines_for_rows() > 0 ? lines_for_rows() : 1;
}

static void draw(const struct board *board)
{
	size_t page = page_size(), hidden = board->nr_shown > page ? board->nr_shown - page : 0;

	char *total __free(malloc) = describe_total(board), *keys __free(malloc) = NULL;
	char *scope __free(malloc) = describe_scope(board);
	struct layout layout;
	int y = HEAD_LINES;
	size_t end;

	/* The heads of a tree take lines too. */
	if (board->tree && board->nr_shown)
		hidden = board->nr_shown - 1;
	if (first_shown > hidden)
		first_shown = hidden;
	erase();
	attr_set(A_NORMAL, 0, NULL);
	put_cell(0, put_cell(0, 0, 9, "aet top -") - 1, COLS - 10, scope);
	attr_set(A_BOLD, 0, NULL);
	put_cell(1, 0, COLS, total);
	attr_set(A_BOLD | A_REVERSE, PAIR_ALARM, NULL);
	put_cell(2, 0, COLS, board->banner ?: "");
	attr_set(A_NORMAL, 0, NULL);
	layout = put_titles(board, HEAD_LINES - 1);
	for (end = first_shown; end < board->nr_shown && y < HEAD_LINES + (int)page; end++) {
		char *kind __free(malloc) = describe_kind(board, end);

		if (kind) {
			attr_set(A_BOLD | A_UNDERLINE, 0, NULL);
			put_cell(y++, 0, COLS, kind);
		}
		if (y == HEAD_LINES + (int)page)
			break;
		put_row(board, layout, y++, board->shown[end]);
	}
	if (move(y, 0) == OK)
		clrtobot();
	keys = xasprintf("q quit   s sort (%s)   r reverse   p packages   %s %zu-%zu of %zu",
			 sort_key_names[board->sort_key], "t tree   rows", first_shown + 1,
			 end, board->nr_shown);
	attr_set(A_DIM, 0, NULL);
	if (lines_for_rows() > 0)
		put_cell(LINES - 1, 0, COLS, keys);
	refresh();
}

static void scroll_by(long rows)
{
	first_shown = rows < 0 && first_shown < (size_t)-rows ? 0 : first_shown + rows;
}

static void obey(struct board *board, int key)
{
	switch (key) {
	case 's':
		board->sort_key = (board->sort_key + 1) % NR_SORT_KEYS;
		break;
	case 'r':
		board->reverse = !board->reverse;
		break;
	case 'p':
		board->per_package = !board->per_package;
		break;
	case 't':
		board->tree = !board->tree;
		break;
	case KEY_UP:
	case KEY_DOWN:
		scroll_by(key == KEY_UP ? -1 : 1);
		break;
	case KEY_PPAGE:
	case KEY_NPAGE:
		scroll_by((key == KEY_PPAGE ? -1 : 1) * (long)page_size());
		break;
	case KEY_HOME:
	case KEY_END:
		first_shown = key == KEY_HOME ? 0 : board->nr_shown;
		break;
	case 'L' - '@':
		clearok(curscr, TRUE);
		break;
	}
	board_sort(board);
}

bool screen_run(struct board *board, __u64 deadline)
{
	__u64 now;
	int key;

	do {
		draw(board);
		now = clock_ns(CLOCK_MONOTONIC);
		timeout(deadline > now ? (deadline - now) / NSEC_PER_MSEC + 1 : 0);
		key = getch();
		/* After a hang-up that is ignored, every read fails at once. */
		if (key == 'q' || !isatty(STDIN_FILENO))
			return false;
		obey(board, key);
	} while (clock_ns(CLOCK_MONOTONIC) < deadline);
	return true;
}
