// SPDX-License-Identifier: GPL-2.0
#include <sys/mman.h>

#include "ustack/ustack.h"

#define REQUEST_SECONDS 10
#define REQUEST_BYTES (4 << 20)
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

/* The request has a layout after each copy, and the reply a trace for each. */
static void unwind_all(void *unused, const GString *request, GString *reply)
{
	for (const char *at = request->str; at < request->str + request->len;) {
		const struct kst_copy *copy = (void *)at;
		const struct layout *layout = (void *)(at + copy_bytes(copy));
		const struct trace *trace = unwind(copy, layout, suspect);

		g_string_append_len(reply, (void *)trace, (gssize)trace_bytes(trace->depth));
		at = (void *)&layout->mappings[layout->nr_mappings];
	}
}

static struct space *space_for(const struct kst_copy *copy)
{
	return space_of((pid_t)copy->claim.tgid, copy->time_ns);
}

void unwinder_prepare(const char *copies, size_t size)
{
	for (const char *at = copies; at < copies + size; at += copy_bytes((void *)at)) {
		const struct kst_copy *copy = (void *)at;
		struct space *space = space_for(copy);

		space_open(space);
		space_suggest_owner(space, (uid_t)copy->uid);
	}
}

static void add_copy(GString *request, const struct kst_copy *copy)
{
	struct layout layout;
	const struct mapping *mappings = space_layout(space_for(copy), copy->time_ns, &layout);

	g_string_append_len(request, (void *)copy, (gssize)copy_bytes(copy));
	g_string_append_len(request, (void *)&layout, sizeof(layout));
	for (guint i = 0; i < layout.nr_mappings; i++) {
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

static void start(void)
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
static size_t run_some(const char *copies, size_t size)
{
	g_autoptr(GString) request = g_string_new(NULL);
	g_autoptr(GString) reply = NULL;
	size_t done = 0;
	char *at;

	if (!worker)
		start();
	for (; done < size && request->len < REQUEST_BYTES;
	     done += copy_bytes((void *)(copies + done)))
		add_copy(request, (void *)(copies + done));
	reply = nr_failures < MAX_FAILURES ? worker_ask(worker, request->str, request->len) :
					     g_string_new(NULL);
	if (!reply) {
		blame();
		return 0;
	}
	at = reply->str;
	for (const char *copy = copies; copy < copies + done; copy += copy_bytes((void *)copy))
		shares_add(&((struct kst_copy *)copy)->claim,
			   take_trace((void *)copy, &at, reply->str + reply->len));
	return done;
}

void unwinder_run(const char *copies, size_t size)
{
	for (size_t done = 0; done < size;)
		done += run_some(copies + done, size - done);
}
