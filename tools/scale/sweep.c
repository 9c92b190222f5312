// SPDX-License-Identifier: GPL-2.0
#include "analysis/why.h"
#include "capture/recorder.h"
#include "scale/scale.h"

#define COLLECT "threads,offcpu,locks,faults"

/* The metric is looked for in this much of the output's end. */
#define TAIL_BYTES (1 << 20)

/* Powers of n: up to the first, a quantity is constant; from the second on, it follows n. */
#define CONSTANT 0.15
#define PROPORTIONAL 0.75

/* A run is faster than another if it takes less than this part of its time. */
#define FASTER 0.8

/* Below these, CPU time and waits may be those of starting up, and say nothing about the work. */
#define BUSY 0.5
#define MANY_WAITS 100

/* The least that any run of one size took. Noise only ever adds to these. */
struct effort {
	double n;
	double seconds;
	double cpu_seconds;
	double waits;
};

/* One run of the command. */
struct trial {
	int n;
	bool probed; /* it is for the ledger, whose probes would spoil the timing */
	int status;
	struct effort effort;
	GString *output; /* with a metric */
	struct recording *recording; /* with a ledger */
};

static char **fill_in_size(char **command, int n)
{
	char **words = arena_new(char *, g_strv_length(command) + 1);

	for (int i = 0; command[i]; i++) {
		GString *word = arena_string(command[i]);

		g_string_replace(word, SIZE_PLACEHOLDER, text_of("%d", n), 0);
		words[i] = word->str;
	}
	return words;
}

/* A file and not a pipe, so that the command never waits for us. */
static int open_scratch_file(void)
{
	g_autofree char *path = g_build_filename(g_get_tmp_dir(), "kstall-XXXXXX", NULL);
	int fd = g_mkstemp_full(path, O_RDWR | O_APPEND | O_CLOEXEC, 0600);

	if (fd < 0)
		die("cannot create %s: %s; set TMPDIR", path, strerror(errno));
	unlink(path);
	return fd;
}

static GString *read_tail(int fd)
{
	off_t end = lseek(fd, 0, SEEK_END), start = MAX(end - TAIL_BYTES, 0);
	GString *tail = g_string_sized_new(end - start);
	ssize_t size = pread(fd, tail->str, end - start, start);

	if (size < 0)
		die("cannot read the command's output: %s; set TMPDIR", strerror(errno));
	return g_string_set_size(tail, size);
}

static double to_seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

/* Returns false if a signal ended the run. */
static bool run_trial(const struct sweep *sweep, struct trial *trial)
{
	struct target target = { .command = fill_in_size(sweep->command, trial->n) };
	bool completed;
	struct run run;
	gint64 start_us;

	if (sweep->metric)
		target.output_fd = open_scratch_file();
	target_prepare(&run, &target, true);
	if (trial->probed)
		recorder_open_window(&run, COLLECT);

	start_us = g_get_monotonic_time();
	target_start(&run);
	target_wait(&run, 0);
	trial->effort = (struct effort){
		.n = trial->n,
		.seconds = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC,
		.cpu_seconds = to_seconds(run.usage.ru_utime) + to_seconds(run.usage.ru_stime),
		.waits = (double)run.usage.ru_nvcsw,
	};
	completed = !run.child;

	if (trial->probed)
		trial->recording = recorder_read_window();
	trial->status = target_finish(&run);
	if (sweep->metric) {
		trial->output = read_tail(target.output_fd);
		close(target.output_fd);
		fwrite(trial->output->str, 1, trial->output->len, stderr);
	}
	return completed;
}

/* The first group of the last match, or all of that match: results follow progress reports. */
static double read_metric(const GRegex *metric, const struct trial *trial)
{
	g_autoptr(GMatchInfo) match = NULL;
	GString *text = arena_string("");
	double value;
	char *end;

	g_regex_match_full(metric, trial->output->str, trial->output->len, 0, 0, &match, NULL);
	for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
		g_autofree char *found =
			g_match_info_fetch(match, g_regex_get_capture_count(metric) > 0);

		if (found && *found)
			g_string_assign(text, found);
	}
	if (!text->len)
		die("--metric matches nothing that the command printed at n=%d; correct it",
		    trial->n);

	value = g_ascii_strtod(g_strstrip(text->str), &end);
	if (*end || !is_throughput(value))
		die("--metric found '%.40s' at n=%d; put its first (group) around a number above 0",
		    text->str, trial->n);
	return value;
}

static void add_trial(const struct sweep *sweep, guint size, const struct trial *trial,
		      GArray *points)
{
	struct point point = { trial->n, 1 / trial->effort.seconds };
	guint total = sweep->sizes->len * sweep->repeats;

	if (trial->status) {
		note("%s ended with status %d at n=%d; only runs that succeed can be compared",
		     sweep->command[0], trial->status, trial->n);
		exit(trial->status);
	}
	if (sweep->metric)
		point.throughput = read_metric(sweep->metric, trial);
	if (trial->probed) {
		note("run for the ledger, n=%d", trial->n);
		growth_add(sweep->growth, size, point.throughput * trial->effort.seconds,
			   trial->recording);
		note_losses(trial->recording->status);
		return;
	}

	g_array_append_val(points, point);
	if (sweep->metric)
		note("run %u of %u, n=%d: %.4g per second", points->len, total, trial->n,
		     point.throughput);
	else
		note("run %u of %u, n=%d: %.4g s, with %.4g s of CPU time", points->len, total,
		     trial->n, trial->effort.seconds, trial->effort.cpu_seconds);
}

static void keep_least(struct effort *least, struct effort effort)
{
	if (!least->n)
		*least = effort;
	least->seconds = MIN(least->seconds, effort.seconds);
	least->cpu_seconds = MIN(least->cpu_seconds, effort.cpu_seconds);
	least->waits = MIN(least->waits, effort.waits);
}

/* @efforts are of two or more sizes, in ascending order. */
static enum job job_classify(const struct effort *efforts, guint count)
{
	const struct effort *first = efforts, *last = efforts + count - 1;
	double range = log(last->n / first->n), power;
	bool speeds_up = false;

	/* More workers can finish sooner only if each of them has less to do. */
	for (const struct effort *effort = first; effort <= last; effort++)
		speeds_up |= effort->seconds < FASTER * first->seconds;

	if (first->cpu_seconds >= BUSY * first->seconds)
		power = log(last->cpu_seconds / first->cpu_seconds) / range;
	else if (first->waits >= MANY_WAITS)
		power = log(last->waits / first->waits) / range;
	else if (speeds_up)
		return JOB_DIVIDED;
	else if (log(last->seconds / first->seconds) / range >= PROPORTIONAL)
		return JOB_MULTIPLIED;
	else
		return JOB_UNKNOWN;

	if (power >= PROPORTIONAL)
		return speeds_up ? JOB_UNKNOWN : JOB_MULTIPLIED;
	/* Work that shrinks was left done by an earlier run. */
	return power >= -CONSTANT && (speeds_up || power <= CONSTANT) ? JOB_DIVIDED : JOB_UNKNOWN;
}

/* So far, each run counts as one unit of work. */
static void weigh_runs(struct sweep *sweep, const struct effort *efforts, GArray *points)
{
	guint count = MIN(points->len, sweep->sizes->len);

	if (!sweep->job && count >= USL_MIN_SIZES) {
		sweep->job = job_classify(efforts, count);
		if (!sweep->job)
			die("cannot tell from these runs how the work depends on n; add --job divided if every run does the same work, --job multiplied if every worker does, or --metric");
	}
	if (sweep->job != JOB_MULTIPLIED)
		return;
	for_each_row(struct point, point, points)
		point->throughput *= point->n;
	for (guint size = 0; sweep->growth && size < count; size++)
		sweep->growth->work[size] *= efforts[size].n;
}

/* Each round has every size, so that a machine that warms up or tires affects them alike. */
void sweep_run(struct sweep *sweep, GArray *points)
{
	struct effort *efforts = arena_new(struct effort, sweep->sizes->len);
	guint count = sweep->sizes->len, timed = count * sweep->repeats;
	bool completed = true;

	/* If the window is not free, it is better to hear that now than after the timed runs. */
	if (sweep->growth)
		recorder_reserve_window();
	for (guint i = 0; completed && i < timed + (sweep->growth ? count : 0); i++) {
		guint size = i % count;
		struct trial trial = { .n = g_array_index(sweep->sizes, int, size),
				       .probed = i >= timed };

		completed = run_trial(sweep, &trial);
		if (completed)
			add_trial(sweep, size, &trial, points);
		else
			note("interrupted; using the %u runs that finished", points->len);
		if (completed && !trial.probed)
			keep_least(&efforts[size], trial.effort);
		if (trial.output)
			g_string_free(trial.output, true);
	}
	if (!sweep->metric)
		weigh_runs(sweep, efforts, points);
}
