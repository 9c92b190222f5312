// SPDX-License-Identifier: GPL-2.0
#include "capture/instance.h"
#include "hist/collect.h"
#include "live/live.h"

#define TIDY_SECONDS 10

static struct question question;
static struct collector collector;
static struct tep_handle *tep;
static u64 nr_missed;
static int pipe_fd = -1;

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
	const char *words[] = { span, NULL };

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

int spans_start(const struct run *run)
{
	const struct plan *plan;
	int fd;

	collector = collector_start(&question, run);
	plan = collector.plan;
	tep = tracefs_local_events_system(NULL, (const char *[]){ SYNTHETIC_SYSTEM, NULL });
	tracefs_instance_file_write(instance_get(), "buffer_percent", "0");
	fd = tracefs_instance_file_open(instance_get(), "trace_pipe", O_RDONLY | O_CLOEXEC);
	if (!tep || fd < 0 ||
	    tracefs_instance_file_write(instance_get(), "trace_clock", "mono") < 0 ||
	    tracefs_event_file_write(instance_get(), plan->system, plan->event, "filter",
				     question.where) < 0 ||
	    tracefs_event_enable(instance_get(), plan->system, plan->event))
		die("cannot follow the spans: %s; run 'kstall doctor'", strerror(errno));
	pipe_fd = fd;
	atexit(spans_stop);
	return fd;
}

static int forward(struct tep_event *event, struct tep_record *record, int cpu, void *data)
{
	unsigned long long pid, us;

	nr_missed += record->missed_events < 0 ? 1 : record->missed_events;
	if (!tep_get_field_val(NULL, event, "pid", record, &pid, 0) &&
	    !tep_get_field_val(NULL, event, "us", record, &us, 0))
		module_ask(text_of("span %u %llu %llu", (guint)pid,
				   record->ts - MIN(us * NSEC_PER_USEC, record->ts), record->ts),
			   MISMATCH_FIX);
	return 0;
}

u64 spans_forward(void)
{
	static gint64 tidied_us;

	nr_missed = 0;
	tracefs_iterate_raw_events(tep, instance_get(), NULL, 0, forward, NULL);
	if (g_get_monotonic_time() - tidied_us >= TIDY_SECONDS * G_USEC_PER_SEC) {
		tidied_us = g_get_monotonic_time();
		nr_missed += collector_make_room(&collector);
	}
	return nr_missed;
}

/* An instance whose pipe is open can't be removed. */
void spans_stop(void)
{
	if (pipe_fd < 0)
		return;
	close(pipe_fd);
	pipe_fd = -1;
	detach_probes();
	instance_remove();
}
