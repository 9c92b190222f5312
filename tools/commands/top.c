// SPDX-License-Identifier: GPL-2.0
/* kstall top: the ledger, live. */
#include "live/live.h"

/* Rows that have neither run nor stalled would only fill the log. */
static void print_frame(struct frame_of_top frame)
{
	printf("%s\n%s\n", board_title(&frame), board_heading(&frame));
	for_each_entry(const struct top_row, row, frame.rows)
		if (row->stalled_ns || row->ns[KST_FOR_WORK])
			puts(board_row(&frame, row));
	putchar('\n');
	fflush(stdout);
}

static void print_frames(struct run *run, enum grouping grouping, double interval, u64 count)
{
	bool goes_on = true;

	puts(BAR_LEGEND "\n");
	for (u64 shown = 0; goes_on && (!count || shown < count); shown++) {
		goes_on = target_wait(run, interval);
		totals_read();
		print_frame(totals_group(grouping));
		arena_release();
	}
}

static int run_top(const struct options *options)
{
	enum grouping grouping = index_among("--by", options->rows ?: "thread", GROUPINGS);
	bool is_batch = options->batch || !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO);
	struct run run;
	int listener;

	module_require();
	target_prepare(&run, &options->target, false);
	listener = target_listen(&run, 0, NULL, true);
	totals_read();
	target_start(&run);
	arena_spare();
	(is_batch ? print_frames : screen_run)(&run, grouping, options->interval ?: 1,
					       options->count);
	close(listener);
	return target_finish(&run);
}

const struct command top_command = {
	.name = "top",
	.summary = "show live which threads stall, and for what",
	.usage = "[OPTIONS] [TARGET]",
	.description =
		"Shows each second how much of that second each row has stalled and run, with a\n"
		"bar of its causes. The most stalled row is first, and Enter gives a row's\n"
		"verdict. It can run beside any other command.",
	.example = "kstall top --by cgroup",
	.options = TARGET_OPTIONS | TAKES(ROWS) | TAKES(BATCH) | TAKES(INTERVAL) | TAKES(COUNT),
	.run = run_top,
};
