// SPDX-License-Identifier: GPL-2.0
#include <sys/mman.h>

#include "ustack/ustack.h"

#define REQUEST_SECONDS 10
/* What a request teaches spares only the next ones. */
#define REQUEST_BYTES (256 << 10)
#define MAX_FAILURES 8

static struct worker *worker;
static GHashTable *given; /* the binaries that the worker knows */
static struct binary **suspect; /* in memory that it shares */
static int nr_failures;

static size_t copy_bytes(const struct kst_copy *copy)
{
	return sizeof(*copy) + copy->nr_words * sizeof(u64);
}

static size_t trace_bytes(guint depth)
{
	return sizeof(struct trace) + depth * sizeof(struct spot);
}

/*
 * The request has a layout after each copy. The reply has a trace for each, and then the rules that
 * are new.
 */
static void unwind_all(void *unused, const GString *request, GString *reply)
{
	g_autoptr(GArray) learned = g_array_new(false, false, sizeof(struct rule));

	hurry(false);
	for (const char *at = request->str; at < request->str + request->len;) {
		const struct kst_copy *copy = (void *)at;
		const struct layout *layout = (void *)(at + copy_bytes(copy));
		const struct trace *trace =
			rules_follow(copy, layout->mappings, layout->nr_mappings) ?:
				unwind(copy, layout, suspect, learned);

		g_string_append_len(reply, (void *)trace, (gssize)trace_bytes(trace->depth));
		at = (void *)&layout->mappings[layout->nr_mappings];
	}
	g_string_append_len(reply, learned->data, (gssize)(learned->len * sizeof(struct rule)));
}

static struct space *space_for(const struct kst_copy *copy)
{
	return space_of((pid_t)copy->claim.tgid, copy->time_ns);
}

static const struct trace *trace_by_rules(const struct kst_copy *copy, const struct space *space)
{
	guint count;
	const struct mapping *all = space_mappings(space, copy->time_ns, &count);

	return rules_follow(copy, all, count);
}

/* A prepared copy has its trace, or NULL, in place of its uid. */
static const struct trace *trace_in(const struct kst_copy *copy)
{
	return GSIZE_TO_POINTER(copy->uid);
}

static void set_trace(struct kst_copy *copy, const struct trace *trace)
{
	copy->uid = GPOINTER_TO_SIZE(trace);
}

size_t unwinder_prepare(char *copies, size_t size)
{
	size_t kept = 0;

	for (size_t done = 0; done < size;) {
		struct kst_copy *copy = (void *)(copies + done);
		struct space *space = space_for(copy);
		const struct trace *trace = trace_by_rules(copy, space);
		size_t bytes;

		done += copy_bytes(copy);
		space_open(space);
		space_suggest_owner(space, (uid_t)copy->uid);
		set_trace(copy, trace);
		copy->nr_words = trace ? 0 : copy->nr_words;
		bytes = copy_bytes(copy);
		if ((char *)copy != copies + kept)
			memmove(copies + kept, copy, bytes);
		kept += bytes;
	}
	return kept;
}

static void add_copy(GString *request, const struct kst_copy *copy)
{
	guint count;
	const struct mapping *mappings = space_mappings(space_for(copy), copy->time_ns, &count);
	struct layout layout = { count };

	g_string_append_len(request, (void *)copy, (gssize)copy_bytes(copy));
	g_string_append_len(request, (void *)&layout, sizeof(layout));
	for (guint i = 0; i < count; i++) {
		struct mapping mapping = mappings[i];
		struct binary *binary = mapping.binary;

		if (!binary || !binary_is_readable(binary) || binary->has_bad_tables)
			mapping.binary = NULL;
		else if (g_hash_table_add(given, binary))
			worker_share(worker, binary->fd);
		g_string_append_len(request, (void *)&mapping, sizeof(mapping));
	}
}

/* Takes the next trace off *@at. Whatever makes no sense ends it. */
static const struct trace *take_trace(const struct kst_copy *copy, char **at, const char *end)
{
	struct trace *sent = (void *)*at;
	guint depth;

	if (end - *at < (long)sizeof(*sent) || sent->depth > TRACE_MAX_DEPTH ||
	    end - *at < (long)trace_bytes(sent->depth))
		return trace_intern(&(struct spot){}, 0, false);
	*at += trace_bytes(sent->depth);
	for (depth = 0; depth < sent->depth; depth++) {
		struct spot *spot = &sent->spots[depth];

		if (!g_hash_table_contains(given, spot->binary))
			*spot = space_locate(space_for(copy), copy->time_ns, spot->offset);
		if (!spot->binary)
			break;
	}
	return trace_intern(sent->spots, depth, *(char *)&sent->whole && depth == sent->depth);
}

static void start(void (*meanwhile)(void))
{
	if (!suspect)
		suspect = mmap(NULL, sizeof(void *), PROT_READ | PROT_WRITE,
			       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (suspect == MAP_FAILED)
		nr_failures = MAX_FAILURES;
	else
		*suspect = NULL;
	/* It has no descriptor whose news would make the worker start afresh. */
	binary_vdso();
	worker = worker_new(unwind_all, NULL, REQUEST_SECONDS);
	worker_meanwhile(worker, meanwhile);
	given = g_hash_table_new(NULL, NULL);
}

void unwinder_stop(void)
{
	g_clear_pointer(&worker, worker_free);
	g_clear_pointer(&given, g_hash_table_unref);
}

static void blame(void)
{
	struct binary *binary = *suspect;

	if (g_hash_table_contains(given, binary)) {
		note("no DWARF stacks through %s: %s", binary->path, worker_failure);
		binary->has_bad_tables = true;
	} else {
		note("the DWARF unwinder starts afresh: %s", worker_failure);
	}
	if (++nr_failures == MAX_FAILURES)
		note("it has failed %d times, so user stacks now follow frame pointers only",
		     MAX_FAILURES);
	unwinder_stop();
}

/* Returns how many bytes of @copies it has dealt with, which is none after a failure. */
static size_t run_some(char *copies, size_t size)
{
	g_autoptr(GString) request = g_string_new(NULL);
	g_autoptr(GString) reply = NULL;
	size_t done = 0;
	char *at;

	for (; done < size && request->len < REQUEST_BYTES;
	     done += copy_bytes((void *)(copies + done))) {
		struct kst_copy *copy = (void *)(copies + done);

		if (!trace_in(copy))
			set_trace(copy, trace_by_rules(copy, space_for(copy)));
		if (!trace_in(copy))
			add_copy(request, copy);
	}
	reply = request->len && nr_failures < MAX_FAILURES ?
			worker_ask(worker, request->str, request->len) :
			g_string_new(NULL);
	if (!reply) {
		blame();
		return 0;
	}
	at = reply->str;
	for (const char *next = copies; next < copies + done; next += copy_bytes((void *)next)) {
		const struct kst_copy *copy = (void *)next;

		shares_add(&copy->claim,
			   trace_in(copy) ?: take_trace(copy, &at, reply->str + reply->len));
	}
	for (const struct rule *rule = (void *)at; (char *)(rule + 1) <= reply->str + reply->len;
	     rule++)
		if (g_hash_table_contains(given, rule->binary))
			rule_keep(rule);
	return done;
}

void unwinder_run(char *copies, size_t size, void (*meanwhile)(void))
{
	for (size_t done = 0; done < size;) {
		if (!worker)
			start(meanwhile);
		done += run_some(copies + done, size - done);
	}
}
