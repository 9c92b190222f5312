// SPDX-License-Identifier: GPL-2.0
/* The timeline as a Perfetto trace. Its reader sorts the packets by time. */
#include "export/export.h"

/* The fields of Perfetto's messages. */
enum {
	TRACE_PACKET = 1
};
enum {
	PACKET_FTRACE = 1,
	PACKET_PROCESSES,
	PACKET_TIME = 8,
	PACKET_SEQUENCE = 10,
	PACKET_EVENT,
	PACKET_INTERNED,
	PACKET_FLAGS,
	PACKET_TRACK = 60
};
enum {
	BUNDLE_CPU = 1,
	BUNDLE_EVENT
};
enum {
	FTRACE_TIME = 1,
	FTRACE_PID,
	FTRACE_SWITCH = 4,
	FTRACE_WAKING = 20
};
enum {
	SWITCH_PREV = 1,
	SWITCH_STATE = 4,
	SWITCH_NEXT,
	WAKING_THREAD = 1,
	WAKING_CPU = 5
};
enum {
	TREE_PROCESS = 1,
	TREE_THREAD,
	TREE_ID = 1,
	THREAD_NAME,
	THREAD_TGID,
	PROCESS_COMMAND = 3
};
enum {
	TRACK_ID = 1,
	TRACK_NAME,
	TRACK_THREAD = 4,
	TRACK_TGID = 1,
	TRACK_PID
};
enum {
	EVENT_ARGUMENT = 4,
	EVENT_TYPE = 9,
	EVENT_TRACK = 11,
	EVENT_NAME = 23,
	EVENT_STARTS_FLOW = 47,
	EVENT_ENDS_FLOW
};
enum {
	ARGUMENT_TEXT = 6,
	ARGUMENT_NAME = 10,
	ARGUMENT_INTERNED = 17
};
enum {
	INTERNED_TEXTS = 29,
	INTERNED_ID = 1,
	INTERNED_TEXT
};

enum event_type {
	BEGINS = 1,
	ENDS,
	INSTANT
};
enum {
	STATE_CLEARED = 1,
	NEEDS_STATE
};
enum {
	RUNNABLE,
	INTERRUPTIBLE,
	UNINTERRUPTIBLE,
	DEAD = 16
};

#define PRIORITY 120
/* A thread's track has its pid, and this is no pid. */
#define PATH_TRACK BIT_ULL(KST_PID_BITS)

struct writer {
	const struct recording *recording;
	FILE *stream;
	GString *out;
	GHashTable *stacks, *tracks;
	GHashTable *on_path; /* pids */
	u64 nr_flows;
};

static void end_packet(struct writer *writer, guint flags)
{
	GString *out = writer->out;

	put_number(out, PACKET_SEQUENCE, 1);
	if (flags)
		put_number(out, PACKET_FLAGS, flags);
	close_message(out, TRACE_PACKET, 0);
	fwrite_unlocked(out->str, 1, out->len, writer->stream);
	g_string_truncate(out, 0);
}

static const struct naming *naming_of(const struct writer *writer,
				      const struct kst_stretch *stretch)
{
	return naming_at(writer->recording, stretch->pid, kst_to(stretch));
}

/* The next stretch of its thread, if that follows at once. */
static const struct kst_stretch *successor(const struct writer *writer,
					   const struct kst_stretch *stretch)
{
	const GArray *all = writer->recording->timeline.stretches;
	const struct kst_stretch *next = stretch + 1;

	return next < (struct kst_stretch *)all->data + all->len && next->pid == stretch->pid &&
			       kst_from(next) == kst_to(stretch) && next->ending != KST_FORKED ?
		       next :
		       NULL;
}

static void put_names(struct writer *writer)
{
	GString *out = writer->out;

	for_each_row(const struct naming, naming, writer->recording->namings) {
		if (naming != naming_at(writer->recording, naming->thread.pid, G_MAXUINT64))
			continue;
		in_message(out, PACKET_PROCESSES) {
			if (naming->thread.pid == naming->tgid)
				in_message(out, TREE_PROCESS) {
					put_number(out, TREE_ID, naming->tgid);
					put_text(out, PROCESS_COMMAND, naming->thread.comm);
				}
			in_message(out, TREE_THREAD) {
				put_number(out, TREE_ID, naming->thread.pid);
				put_text(out, THREAD_NAME, naming->thread.comm);
				put_number(out, THREAD_TGID, naming->tgid);
			}
		}
		put_number(out, PACKET_TIME, 0);
		end_packet(writer, 0);
	}
}

/* Its name, pid and priority, from @field on. NULL is the idle task. */
static void put_thread(struct writer *writer, guint field, const struct kst_stretch *stretch)
{
	put_text(writer->out, field, stretch ? naming_of(writer, stretch)->thread.comm : "swapper");
	put_number(writer->out, field + 1, stretch ? stretch->pid : 0);
	put_number(writer->out, field + 2, PRIORITY);
}

/* Puts the fields that the packet has so far into an ftrace event of the kind @field. */
static void end_ftrace(struct writer *writer, guint field, u64 cpu, u64 time, u64 pid)
{
	GString *out = writer->out;

	close_message(out, field, 0);
	put_number(out, FTRACE_TIME, time);
	put_number(out, FTRACE_PID, pid);
	close_message(out, BUNDLE_EVENT, 0);
	put_number(out, BUNDLE_CPU, cpu);
	close_message(out, PACKET_FTRACE, 0);
	end_packet(writer, 0);
}

static int state_after(const struct writer *writer, const struct kst_stretch *run)
{
	const struct kst_stretch *next = successor(writer, run);

	if (!next)
		return naming_of(writer, run)->exited ? DEAD : INTERRUPTIBLE;
	if (next->bucket <= KST_PREEMPTED)
		return RUNNABLE;
	return next->bucket == KST_SLEEP || next->bucket == KST_FUTEX ? INTERRUPTIBLE :
									UNINTERRUPTIBLE;
}

static void put_switch(struct writer *writer, const struct kst_stretch *prev,
		       const struct kst_stretch *next, u64 time)
{
	put_thread(writer, SWITCH_PREV, prev);
	put_number(writer->out, SWITCH_STATE, prev ? state_after(writer, prev) : RUNNABLE);
	put_thread(writer, SWITCH_NEXT, next);
	end_ftrace(writer, FTRACE_SWITCH, (prev ?: next)->cpu, time, prev ? prev->pid : 0);
}

static void put_cpus(struct writer *writer)
{
	const struct kst_graph *graph = graph_of(writer->recording);
	const struct kst_stretch *prev = NULL;

	for (size_t i = 0; i <= graph->nr_runs; i++) {
		const struct kst_stretch *run = i < graph->nr_runs ? graph->runs[i] : NULL;

		if (prev && (!run || run->cpu != prev->cpu || kst_from(run) > kst_to(prev))) {
			put_switch(writer, prev, NULL, kst_to(prev));
			prev = NULL;
		}
		if (run && (!prev || prev->pid != run->pid))
			put_switch(writer, prev, run, kst_from(run));
		prev = run;
	}
}

/* The idle task stands for an interrupt, or the reader would blame the thread that it struck. */
static void put_waking(struct writer *writer, const struct kst_stretch *woken, u64 waker)
{
	put_thread(writer, WAKING_THREAD, woken);
	put_number(writer->out, WAKING_CPU, woken->cpu);
	end_ftrace(writer, FTRACE_WAKING, woken->cpu, kst_from(woken), waker);
}

static u64 track_of(struct writer *writer, u64 pid, u64 time)
{
	GString *out = writer->out;

	if (!g_hash_table_add(writer->tracks, GSIZE_TO_POINTER(pid)))
		return pid;
	in_message(out, PACKET_TRACK) {
		put_number(out, TRACK_ID, pid);
		in_message(out, TRACK_THREAD) {
			put_number(out, TRACK_TGID,
				   naming_at(writer->recording, pid, time)->tgid ?: pid);
			put_number(out, TRACK_PID, pid);
		}
	}
	end_packet(writer, 0);
	return pid;
}

struct event {
	enum event_type type;
	u64 track, time;
	const char *name, *object;
	const struct stack *stack;
	u64 starts_flow, ends_flow;
};

static void put_event(struct writer *writer, struct event event)
{
	GString *out = writer->out;

	if (event.stack && g_hash_table_add(writer->stacks, (void *)event.stack))
		in_message(out, PACKET_INTERNED)
			in_message(out, INTERNED_TEXTS) {
				put_number(out, INTERNED_ID, event.stack->id);
				put_text(out, INTERNED_TEXT, event.stack->frames);
			}
	put_number(out, PACKET_TIME, event.time);
	in_message(out, PACKET_EVENT) {
		put_number(out, EVENT_TYPE, event.type);
		put_number(out, EVENT_TRACK, event.track);
		if (event.name)
			put_text(out, EVENT_NAME, event.name);
		if (event.object)
			in_message(out, EVENT_ARGUMENT) {
				put_text(out, ARGUMENT_NAME, "object");
				put_text(out, ARGUMENT_TEXT, event.object);
			}
		if (event.stack)
			in_message(out, EVENT_ARGUMENT) {
				put_text(out, ARGUMENT_NAME, "stack");
				put_number(out, ARGUMENT_INTERNED, event.stack->id);
			}
		if (event.starts_flow)
			put_fixed(out, EVENT_STARTS_FLOW, event.starts_flow);
		if (event.ends_flow)
			put_fixed(out, EVENT_ENDS_FLOW, event.ends_flow);
	}
	end_packet(writer, event.stack ? NEEDS_STATE : 0);
}

static void put_slice(struct writer *writer, struct event event, u64 end)
{
	put_event(writer, event);
	put_event(writer, (struct event){ ENDS, event.track, end });
}

static const char *name_of(struct cause cause, enum kst_bucket bucket)
{
	return cause.id == KST_FOR_OTHER ? kst_bucket_name(bucket) : cause.name;
}

static bool has_slice(const struct kst_stretch *stretch)
{
	return stretch &&
	       (stretch->bucket > KST_CPU_FAULT || cause_says_more(kst_stretch_cause(stretch)));
}

/* Starts an arrow at whoever is behind @stretch, and returns its number. */
static u64 put_arrow(struct writer *writer, const struct kst_stretch *stretch, u64 time)
{
	const char *name = kst_cause_is_lock(kst_stretch_cause(stretch)) ? "releases" : "wakes";

	if (stretch->ending == KST_FORKED)
		name = "forks";
	else if (stretch->ending == KST_HELD || stretch->unfinished)
		name = "holds";
	put_event(writer, (struct event){ INSTANT, track_of(writer, stretch->by, time), time, name,
					  .starts_flow = ++writer->nr_flows });
	return writer->nr_flows;
}

/* Returns the arrow that is to end in the next stretch, or 0. */
static u64 put_stretch(struct writer *writer, const struct kst_stretch *stretch, u64 arrow)
{
	const struct kst_stretch *next = successor(writer, stretch);
	struct cause cause = cause_of(writer->recording, stretch);
	u64 track = track_of(writer, stretch->pid, kst_to(stretch));
	const char *name = cause.id == KST_FOR_OTHER ? kst_bucket_name(stretch->bucket) :
						       cause.name;

	if (stretch->ending == KST_FORKED && stretch->by)
		arrow = put_arrow(writer, stretch, kst_from(stretch));
	put_slice(writer,
		  (struct event){ BEGINS, track, kst_from(stretch), name, cause.object,
				  stretch->stack ?
					  find_by_key(writer->recording->stacks, stretch->stack) :
					  NULL,
				  .ends_flow = arrow },
		  kst_to(stretch));
	if (stretch->ending < KST_ENDED_BY_THREAD || !stretch->by)
		return 0;
	arrow = put_arrow(writer, stretch, kst_to(stretch));
	if (has_slice(next))
		return arrow;
	put_event(writer, (struct event){ INSTANT, track, kst_to(stretch),
					  stretch->unfinished ? "still waits" : "goes on",
					  .ends_flow = arrow });
	return 0;
}

static void put_threads(struct writer *writer)
{
	u64 arrow = 0;

	for_each_row(const struct kst_stretch, stretch, writer->recording->timeline.stretches) {
		const struct kst_stretch *next = successor(writer, stretch);
		bool is_woken = stretch->ending >= KST_ENDED_BY_THREAD &&
				stretch->ending != KST_HELD;

		if (stretch->ending == KST_FORKED)
			put_waking(writer, stretch, stretch->by);
		if (stretch->bucket > KST_PREEMPTED && next && waits_for_cpu(next->bucket))
			put_waking(writer, next, is_woken ? stretch->by : 0);
		if (has_slice(stretch) &&
		    (naming_of(writer, stretch)->selected ||
		     g_hash_table_contains(writer->on_path,
					   GSIZE_TO_POINTER((size_t)stretch->pid))))
			arrow = put_stretch(writer, stretch, arrow);
		else
			arrow = 0;
	}
}

static void put_path(struct writer *writer, const struct path *path)
{
	GArray *moments = arena_array(sizeof(struct moment));

	in_message(writer->out, PACKET_TRACK) {
		put_number(writer->out, TRACK_ID, PATH_TRACK);
		put_text(writer->out, TRACK_NAME,
			 text_of("Critical path of %s", path->thread.comm));
	}
	end_packet(writer, 0);
	for_each_entry(
		struct node, node,
		path_find(writer->recording, path->thread.pid, path->from, path->to, moments)->nodes)
		g_hash_table_add(writer->on_path, GSIZE_TO_POINTER(node->thread.pid));
	for (guint i = moments->len; i;) {
		const struct moment *all = (void *)moments->data, *first = &all[--i];
		const struct node *step = first->step;
		g_autofree char *name = step ? g_strdup_printf("%s: %s", step->thread.comm,
							       name_of(step->cause, step->bucket)) :
					       NULL;

		while (i && all[i - 1].step == step)
			i--;
		put_slice(writer,
			  (struct event){ BEGINS, PATH_TRACK, first->from, name ?: "missing",
					  step ? step->cause.object : NULL,
					  step ? step->stack : NULL },
			  all[i].to);
	}
}

void perfetto_write(FILE *stream, const struct recording *recording)
{
	struct writer writer = { recording,
				 stream,
				 arena_string(""),
				 arena_map(NULL, NULL),
				 arena_map(NULL, NULL),
				 arena_map(NULL, NULL) };
	const struct path *path = find_verdict(recording).path;

	for_each_row(const struct sum, name, path ? NULL : rank_names(recording, true, 1))
		path = path_of_thread(recording, busiest_thread(recording, name->name));
	end_packet(&writer, STATE_CLEARED);
	put_names(&writer);
	put_cpus(&writer);
	if (path)
		put_path(&writer, path);
	put_threads(&writer);
}
