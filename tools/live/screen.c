// SPDX-License-Identifier: GPL-2.0
#include <curses.h>
#include <locale.h>

#include "live/live.h"

#define KEYS "Up and Down choose a row, Enter gives its verdict, t p c regroup, q quits"
/* Above the rows, and below them. */
#define TOP_LINES 2
#define BOTTOM_LINES 2

struct screen {
	struct frame_of_top frame;
	/* The user's choice stays with its row as that moves. Until there is one, it is the first. */
	char *chosen;
	guint position;
	char *verdict; /* while it is shown */
};

static void put_line(int y, const char *text, int attributes)
{
	attrset(attributes);
	mvaddstr(y, 0, text_shorten(text, MAX(COLS - 1, 3)));
	attrset(A_NORMAL);
}

static void put_row(int y, const char *text, bool is_chosen)
{
	put_line(y, text, is_chosen ? A_REVERSE : A_NORMAL);
	for (int x = BAR_COLUMN; x < MIN(BAR_COLUMN + BAR_WIDTH, COLS); x++) {
		int letter = (int)(mvinch(y, x) & A_CHARTEXT);
		const char *found = letter ? strchr(BAR_LETTERS, letter) : NULL;

		if (found && COLOR_PAIRS)
			mvchgat(y, x, 1, A_BOLD, (short)(found - BAR_LETTERS + 1), NULL);
	}
}

/* Returns the first line that it takes. */
static int put_verdict(const char *verdict)
{
	g_auto(GStrv) lines = g_strsplit(wrapped_at("", verdict, MAX(COLS - 1, 20)), "\n", -1);
	int first = MAX(LINES - 1 - (int)g_strv_length(lines), 0);

	for (int i = 0; lines[i]; i++)
		put_line(first + i, lines[i], A_BOLD);
	return first - 1;
}

static void draw(struct screen *screen)
{
	const GPtrArray *rows = screen->frame.rows;
	int end = LINES - BOTTOM_LINES;
	guint room, first;

	erase();
	if (screen->verdict)
		end = put_verdict(screen->verdict);
	else
		put_line(end, BAR_LEGEND, A_NORMAL);
	put_line(LINES - 1, KEYS, A_DIM);
	put_line(0, board_title(&screen->frame), A_NORMAL);
	put_line(1, board_heading(&screen->frame), A_BOLD);

	screen->position = MIN(screen->position, MAX(rows->len, 1) - 1);
	for_each_entry(const struct top_row, row, rows)
		if (!g_strcmp0(row->key, screen->chosen))
			screen->position = row_nr;
	room = MAX(end - TOP_LINES, 0);
	first = screen->position < room ? 0 : screen->position + 1 - room;
	for (guint i = first; i < MIN(rows->len, first + room); i++)
		put_row((int)(TOP_LINES + i - first), board_row(&screen->frame, rows->pdata[i]),
			i == screen->position);
	refresh();
}

/* Returns false for one that quits. */
static bool press(struct screen *screen, int key, double interval)
{
	const char *groupings = "tpc", *grouping = key < 128 ? strchr(groupings, key) : NULL;
	const GPtrArray *rows = screen->frame.rows;
	bool asks = key == '\n' || key == '\r' || key == KEY_ENTER;
	const struct top_row *row;

	if (key == 'q' || key == KEY_RESIZE)
		return key != 'q';
	g_clear_pointer(&screen->verdict, g_free);
	g_clear_pointer(&screen->chosen, g_free);
	if (grouping && key) {
		screen->frame = totals_group(grouping - groupings);
		screen->position = 0;
		return true;
	}
	screen->position += key == KEY_DOWN || key == 'j';
	screen->position -= screen->position && (key == KEY_UP || key == 'k');
	if (!rows->len)
		return true;
	screen->position = MIN(screen->position, rows->len - 1);
	row = rows->pdata[screen->position];
	screen->chosen = g_strdup(row->key);
	screen->verdict = asks ? g_strdup(board_verdict(row, interval)) : NULL;
	return true;
}

static void leave(void)
{
	if (!isendwin())
		endwin();
}

static void enter(void)
{
	static const short colours[] = { COLOR_YELLOW, COLOR_RED,  COLOR_BLUE, COLOR_MAGENTA,
					 COLOR_RED,    COLOR_CYAN, COLOR_CYAN, COLOR_MAGENTA,
					 COLOR_WHITE,  COLOR_GREEN };

	setlocale(LC_CTYPE, "");
	if (!newterm(NULL, stdout, stdin))
		die("the terminal '%s' is unknown here; set TERM, or use -b",
		    g_getenv("TERM") ?: "");
	atexit(leave);
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, true);
	nodelay(stdscr, true);
	if (*(g_getenv("NO_COLOR") ?: "") || !has_colors())
		return;
	start_color();
	use_default_colors();
	for (size_t i = 0; i < ARRAY_SIZE(colours); i++)
		init_pair((short)(i + 1), colours[i], -1);
}

void screen_run(struct run *run, enum grouping grouping, double interval, u64 count)
{
	struct screen screen = { totals_group(grouping) };
	gint64 step_us = (gint64)(interval * G_USEC_PER_SEC);
	/* Nobody likes to look at an empty screen. */
	gint64 due_us = g_get_monotonic_time() + MIN(step_us, G_USEC_PER_SEC / 4);
	bool goes_on = true;

	enter();
	run->input = (struct pollfd){ STDIN_FILENO, POLLIN };
	for (u64 shown = 0; goes_on;) {
		draw(&screen);
		goes_on = target_wait(run, (double)MAX(due_us - g_get_monotonic_time(), 1) /
						   G_USEC_PER_SEC) &&
			  !(run->input.revents & (POLLHUP | POLLERR));
		for (int key; goes_on && (key = getch()) != ERR;)
			goes_on = press(&screen, key, interval);
		if (g_get_monotonic_time() < due_us)
			continue;
		goes_on &= !count || shown++ < count;
		due_us = g_get_monotonic_time() + step_us;
		arena_release();
		totals_read();
		screen.frame = totals_group(screen.frame.grouping);
	}
	leave();
	g_free(screen.chosen);
	g_free(screen.verdict);
}
