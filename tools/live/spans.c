// SPDX-License-Identifier: GPL-2.0
#include "capture/instance.h"
#include "hist/collect.h"
#include "live/live.h"

#define TIDY_SECONDS 10

static struct question question;
static struct collector collector;
static GRegex *span_line;
static int requests;
static guint nr_missed;

static const char *program_of(const struct target *target)
{
	const char *path;

	if (target->pids)
		return text_of("/proc/%d/exe", g_array_index(target->pids, pid_t, 0));
	if (!target->command)
		die_usage("--span needs a program; write PATH: before it, or add -p PID");
	path = arena_keep(g_find_program_in_path(*target->command), g_free);
	if (!path)
		die("cannot find %s; check its name and PATH", *target->command);
	return path;
}

void spans_find(const struct options *options)
{
	const char *span = options->span, *first = text_of("%.*s", (int)strcspn(span, ":"), span);
	/* What stands before a colon may as well be the provider of a USDT probe. */
	bool has_path = strchr(first, '/') ||
			(strchr(span, ':') && g_file_test(first, G_FILE_TEST_IS_REGULAR));
	const char *words[2] = { span, NULL };

	if (strcmp(span, "query") != 0) {
		words[0] = "func";
		words[1] = has_path ? span : text_of("%s:%s", program_of(&options->target), span);
	}
	if (has_path && !text_matches(span, "[^:]+:.+"))
		die_usage("bad --span '%s'; give [PATH:]FUNCTION, [PATH:]BEGIN,END or query", span);
	question = preset_question((char **)words, &options->target);
	question.where = text_of("us >= %llu && (%s)", options->over_ns / NSEC_PER_USEC,
				 question.where ?: "pid > 0");
	question.entries = 128;
	question.with_children = true;
}

/* In the thread that follows the trace. The module makes an alarm of it. */
static void forward(const char *line)
{
	g_auto(GStrv) parts = g_regex_split(span_line, line, 0);
	const char *lost = g_str_has_prefix(line, "CPU:") ? strstr(line, "[LOST ") : NULL;
	u64 to_us, us;

	if (g_strv_length(parts) < 5) {
		g_atomic_int_add(&nr_missed, lost ? MAX(atoi(lost + strlen("[LOST ")), 1) : 1);
		return;
	}
	to_us = g_ascii_strtoull(parts[1], NULL, 10) * G_USEC_PER_SEC +
		g_ascii_strtoull(parts[2], NULL, 10);
	us = MIN(g_ascii_strtoull(parts[4], NULL, 10), to_us);
	if (dprintf(requests, "span %s %llu000 %llu000", parts[3], to_us - us, to_us) < 0)
		g_atomic_int_inc(&nr_missed);
}

void spans_attach(const struct run *run)
{
	collector = collector_start(&question, run);
}

void spans_start(void)
{
	const struct plan *plan = collector.plan;

	span_line = g_regex_new(text_of("(\\d+)\\.(\\d{6}): %s: comm=.* pid=(\\d+) us=(\\d+)",
					plan->event),
				G_REGEX_RAW, 0, NULL);
	requests = open(MODULE_DIR "/parameters/listen", O_WRONLY | O_CLOEXEC);
	if (requests < 0 ||
	    tracefs_instance_file_write(instance_get(), "trace_clock", "mono") < 0 ||
	    tracefs_event_file_write(instance_get(), plan->system, plan->event, "filter",
				     question.where) < 0 ||
	    tracefs_event_enable(instance_get(), plan->system, plan->event))
		die("cannot follow the spans: %s; run 'kstall doctor'", strerror(errno));
	follow_trace(forward);
}

u64 spans_tidy(void)
{
	static gint64 tidied_us;
	u64 count = g_atomic_int_and(&nr_missed, 0);

	if (g_get_monotonic_time() - tidied_us < (gint64)TIDY_SECONDS * G_USEC_PER_SEC)
		return count;
	tidied_us = g_get_monotonic_time();
	return count + collector_make_room(&collector);
}

void spans_stop(void)
{
	/* The last span may have ended with the target, and be on its way. */
	g_usleep(G_USEC_PER_SEC / 20);
	detach_probes();
	instance_remove();
}
