// SPDX-License-Identifier: GPL-2.0
/* Works on the text, so that the sections and columns that it has no business with stay as they are. */
#include "user/rewrite.h"

#include <kstall/snapshot.h>
#include <string.h>

#include "recording/rows.h"
#include "recording/samples.h"
#include "recording/user.h"
#include "user/catalog.h"
#include "user/shares.h"
#include "user/spaces.h"
#include "util/text.h"

/* Of a sleeper's stacks with its waker's, for one row. */
#define MAX_PAIRS 1024

struct rewriter {
	struct unwinding unwinding;
	struct recording *recording;
	struct catalog *catalog;
	GHashTable *binaries; /* by struct user_file */
	GString *out;
	char **columns;
	char **fields; /* of the row at hand */
};

/* One of the user stacks that a row is split among. */
struct piece {
	u64 id;
	double share;
};

static char **find_field(const struct rewriter *rewriter, const char *column)
{
	for (guint i = 0; rewriter->columns[i] && rewriter->fields[i]; i++)
		if (!strcmp(rewriter->columns[i], column))
			return &rewriter->fields[i];
	return NULL;
}

static const char *get_text(const struct rewriter *rewriter, const char *column)
{
	char **field = find_field(rewriter, column);

	return field ? *field : "";
}

static u64 get(const struct rewriter *rewriter, const char *column)
{
	return g_ascii_strtoull(get_text(rewriter, column), NULL, 10);
}

static void set(struct rewriter *rewriter, const char *column, u64 value)
{
	char **field = find_field(rewriter, column);

	if (field) {
		g_free(*field);
		*field = g_strdup_printf("%llu", value);
	}
}

static struct spot spot_of(struct rewriter *rewriter, const struct user_stack *stack,
			   struct user_frame frame)
{
	const struct user_file *file = frame.file;
	pid_t tgid = (pid_t)stack->tgid;

	if (file->id == KST_FILE_UNMAPPED)
		return space_locate(space_of(tgid, stack->seen_ns), stack->seen_ns, frame.offset);
	if (file->id == KST_FILE_JIT)
		return (struct spot){ spaces_jit(tgid), frame.offset };
	if (file->id == KST_FILE_VDSO)
		return (struct spot){ binary_vdso(), frame.offset };
	if (!g_hash_table_contains(rewriter->binaries, file))
		g_hash_table_insert(rewriter->binaries, (void *)file,
				    spaces_binary(file->path, file->build_id));
	return (struct spot){ g_hash_table_lookup(rewriter->binaries, file), frame.offset };
}

/* The module's own stack. @ip is 0 unless it is that of a sample in user mode. */
static const struct trace *follow_pointers(struct rewriter *rewriter,
					   const struct user_stack *stack, u64 ip)
{
	guint limit = rewriter->unwinding.unwinder == UNWIND_DWARF ? 1 : TRACE_MAX_DEPTH;
	struct spot spots[TRACE_MAX_DEPTH];
	guint depth;

	for (depth = 0; depth < MIN(stack->depth, limit); depth++) {
		spots[depth] = spot_of(rewriter, stack, stack->frames[depth]);
		if (!spots[depth].binary)
			break;
	}
	if (depth)
		spots[0].offset |= ip & KST_LEAF_MASK;
	return trace_intern(spots, depth, stack->whole && depth == stack->depth);
}

/* Frame pointers go on where a copy was too short, or a file could not be read. */
static const struct trace *better(const struct trace *dwarf, const struct trace *pointers)
{
	return pointers && !dwarf->whole && pointers->depth > dwarf->depth ? pointers : dwarf;
}

/* Never empty. */
static GArray *split(struct rewriter *rewriter, struct site_key key, u64 ip)
{
	const struct user_stack *stack = user_stack_find(rewriter->recording, key.user_stack);
	const struct trace *pointers = stack ? follow_pointers(rewriter, stack, ip) : NULL;
	GArray *pieces = g_array_new(false, false, sizeof(struct piece));
	const GArray *parts = shares_of(key);
	const struct part *part;
	double total = 0;

	if (!parts) {
		struct piece all = { pointers ? catalog_id(rewriter->catalog, pointers) :
						key.user_stack,
				     1 };

		return g_array_append_val(pieces, all);
	}
	for_each_row(part, parts)
		total += part->weight;
	for_each_row(part, parts) {
		struct piece piece = { catalog_id(rewriter->catalog, better(part->trace, pointers)),
				       part->weight / total };

		g_array_append_val(pieces, piece);
	}
	return pieces;
}

static u64 pid_of_row(const struct rewriter *rewriter)
{
	const struct thread *thread =
		link_thread(rewriter->recording, get(rewriter, "row"), "", NULL);

	return thread ? thread->pid : 0;
}

static GArray *split_sleeper(struct rewriter *rewriter)
{
	const char *name = get_text(rewriter, "reason");
	enum kst_bucket reason = reason_from_name(name, strlen(name));
	struct site_key key = { reason == KST_RUNQ || reason == KST_PREEMPTED ? KST_SHARE_QUEUED :
										KST_SHARE_BLOCKED,
				pid_of_row(rewriter), 0, get(rewriter, "stack_id"),
				get(rewriter, "user_stack_id") };

	return split(rewriter, key, 0);
}

static GArray *split_waker(struct rewriter *rewriter)
{
	struct site_key key = { KST_SHARE_WAKER, get(rewriter, "waker_pid"), pid_of_row(rewriter),
				get(rewriter, "waker_stack_id"),
				get(rewriter, "waker_user_stack_id") };

	return split(rewriter, key, 0);
}

static GArray *split_sample(struct rewriter *rewriter)
{
	bool in_user = !strcmp(get_text(rewriter, "context"), kst_context_name(KST_IN_USER));
	u64 ip = in_user ? g_ascii_strtoull(get_text(rewriter, "ip"), NULL, 16) : 0;
	char **events = rewriter->recording->events;
	struct site_key key = { KST_SHARE_SAMPLE, pid_of_row(rewriter), 0,
				get(rewriter, "stack_id"), get(rewriter, "user_stack_id") };
	guint event = 0;

	while (events[event] && strcmp(events[event], get_text(rewriter, "event")) != 0)
		event++;
	key.detail = kst_sample_detail(event, ip);
	return split(rewriter, key, ip);
}

/* The part of a number that has not been given out yet. */
struct rest {
	u64 amount;
	u64 count;
	double share;
};

/* Writes the row with @share of it. The last piece takes all the rest, so that totals stay exact. */
static void put_piece(struct rewriter *rewriter, const char *column, struct rest *rest,
		      double share, bool last)
{
	double part = last ? 1 : MIN(share / rest->share, 1);
	u64 amount = last ? rest->amount :
			    MIN(saturated((double)rest->amount * part), rest->amount);
	u64 count = last ? rest->count :
			   MIN(saturated((double)rest->count * part + 0.5), rest->count);
	g_autofree char *line = NULL;

	*rest = (struct rest){ rest->amount - amount, rest->count - count, rest->share - share };
	if (!amount && !count)
		return;
	set(rewriter, column, amount);
	set(rewriter, "count", count);
	line = g_strjoinv(" ", rewriter->fields);
	g_string_append_printf(rewriter->out, "%s\n", line);
}

/* Each side keeps its shares, in no more rows than the two have pieces. */
static void pair_in_order(struct rewriter *rewriter, const char *column, struct rest *rest,
			  GArray *own, GArray *wakers)
{
	struct piece *piece = (void *)own->data, *last_piece = piece + own->len - 1;
	struct piece *waker = (void *)wakers->data, *last_waker = waker + wakers->len - 1;

	while (piece <= last_piece) {
		double share = MIN(piece->share, waker->share);

		set(rewriter, "user_stack_id", piece->id);
		set(rewriter, "waker_user_stack_id", waker->id);
		put_piece(rewriter, column, rest, share,
			  piece == last_piece && waker == last_waker);
		piece->share -= share;
		waker->share -= share;
		if (waker == last_waker || (piece < last_piece && piece->share <= waker->share))
			piece++;
		else
			waker++;
	}
}

/* A sleeper's callers and its waker's are copied apart, and so count as independent. */
static void split_row(struct rewriter *rewriter, bool is_sample)
{
	const char *column = is_sample ? "weight" : "total_ns";
	struct rest rest = { get(rewriter, column), get(rewriter, "count"), 1 };
	g_autoptr(GArray) own = is_sample ? split_sample(rewriter) : split_sleeper(rewriter);
	g_autoptr(GArray) wakers = split_waker(rewriter);
	u64 left = (u64)own->len * wakers->len;
	const struct piece *piece, *waker;

	if (left > MAX_PAIRS) {
		pair_in_order(rewriter, column, &rest, own, wakers);
		return;
	}
	for_each_row(piece, own) {
		for_each_row(waker, wakers) {
			set(rewriter, "user_stack_id", piece->id);
			set(rewriter, "waker_user_stack_id", waker->id);
			put_piece(rewriter, column, &rest, piece->share * waker->share, !--left);
		}
	}
}

static void rewrite_line(struct rewriter *rewriter, const char *section, const char *line)
{
	if (g_str_has_prefix(section, "[user_"))
		return;
	if (line == section)
		g_clear_pointer(&rewriter->columns, g_strfreev);

	if (rewriter->columns) {
		rewriter->fields = g_strsplit(line, " ", -1);
		split_row(rewriter, !strcmp(section, "[samples]"));
		g_strfreev(rewriter->fields);
		return;
	}
	g_string_append_printf(rewriter->out, "%s\n", line);
	if (*line == '#' && strstr(line, " user_stack_id"))
		rewriter->columns = g_strsplit(line + strlen("# "), " ", -1);
	if (!strcmp(line, "[status]"))
		g_string_append_printf(rewriter->out, "user_unwinder: %s\nlost_mappings: %llu\n",
				       unwinder_name(rewriter->unwinding.unwinder),
				       rewriter->unwinding.nr_lost_mappings);
}

char *rewrite_snapshot(char *snapshot, struct unwinding unwinding)
{
	struct rewriter rewriter = {
		.unwinding = unwinding,
		.recording = recording_parse_or_die(g_strdup(snapshot), "the module's snapshot"),
		.catalog = catalog_new(),
		.binaries = g_hash_table_new(NULL, NULL),
		.out = g_string_new(NULL),
	};
	const char *section = "", *line;
	char *cursor = snapshot;
	size_t nr_lines = 0;

	while ((line = text_next_line(&cursor)) && !g_str_has_prefix(line, KST_SNAPSHOT_END " ")) {
		if (*line == '[')
			section = line;
		rewrite_line(&rewriter, section, line);
	}
	catalog_finish(rewriter.catalog, rewriter.out);
	for (const char *at = rewriter.out->str; (at = strchr(at, '\n')); at++)
		nr_lines++;
	g_string_append_printf(rewriter.out, KST_SNAPSHOT_END " %zu\n", nr_lines - 1);

	g_strfreev(rewriter.columns);
	g_hash_table_unref(rewriter.binaries);
	recording_free(rewriter.recording);
	g_free(snapshot);
	return g_string_free(rewriter.out, false);
}
