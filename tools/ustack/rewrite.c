// SPDX-License-Identifier: GPL-2.0
/* Works on the text, so that the sections and columns that it has no business with stay as they are. */
#include "ustack/rewrite.h"

#include <kstall/snapshot.h>
#include <string.h>

#include "recording/rows.h"
#include "recording/samples.h"
#include "recording/user.h"
#include "ustack/catalog.h"
#include "ustack/shares.h"
#include "ustack/spaces.h"
#include "util/text.h"

struct rewriter {
	struct unwinding unwinding;
	struct recording *recording;
	struct catalog *catalog;
	GHashTable *binaries; /* by struct user_file */
	GHashTable *woken; /* by row of the waits: its pieces in the wakes, with their times */
	GString *out;
	char **columns;
	char **fields; /* of the row at hand */
};

/* One of the user stacks that a row is split among. */
struct piece {
	u64 id;
	double share;
	const struct trace *copied; /* NULL unless it stands for copies */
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
	const struct user_stack *stack = user_stack_find(rewriter->recording, key.own.user_stack);
	const struct trace *pointers = stack ? follow_pointers(rewriter, stack, ip) : NULL;
	GArray *pieces = g_array_new(false, false, sizeof(struct piece));
	const GArray *parts = shares_of(key);
	const struct part *part;
	double total = 0;

	if (!parts) {
		struct piece all = { pointers ? catalog_id(rewriter->catalog, pointers) :
						key.own.user_stack,
				     1, NULL };

		return g_array_append_val(pieces, all);
	}
	for_each_row(part, parts)
		total += part->weight;
	for_each_row(part, parts) {
		struct piece piece = { catalog_id(rewriter->catalog, better(part->trace, pointers)),
				       part->weight / total, part->trace };

		g_array_append_val(pieces, piece);
	}
	return pieces;
}

static struct kst_end own_end(const struct rewriter *rewriter)
{
	const struct thread *thread =
		link_thread(rewriter->recording, get(rewriter, "row"), "", NULL);

	return (struct kst_end){ thread ? thread->pid : 0, get(rewriter, "stack_id"),
				 get(rewriter, "user_stack_id") };
}

static struct site_key sleeper_key(const struct rewriter *rewriter)
{
	const char *name = get_text(rewriter, "reason");
	enum kst_bucket reason = reason_from_name(name, strlen(name));
	bool queued = reason == KST_RUNQ || reason == KST_PREEMPTED;

	return (struct site_key){ queued ? KST_SHARE_QUEUED : KST_SHARE_BLOCKED,
				  0,
				  own_end(rewriter),
				  { get(rewriter, "waker_pid"), get(rewriter, "waker_stack_id"),
				    get(rewriter, "waker_user_stack_id") } };
}

static GArray *split_sample(struct rewriter *rewriter)
{
	bool in_user = !strcmp(get_text(rewriter, "context"), kst_context_name(KST_IN_USER));
	u64 ip = in_user ? g_ascii_strtoull(get_text(rewriter, "ip"), NULL, 16) : 0;
	char **events = rewriter->recording->events;
	struct site_key key = { .share = KST_SHARE_SAMPLE, .own = own_end(rewriter) };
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
static u64 put_piece(struct rewriter *rewriter, const char *column, struct rest *rest, double share,
		     bool last)
{
	double part = last ? 1 : MIN(fraction(share, rest->share), 1);
	u64 amount = last ? rest->amount :
			    MIN(saturated((double)rest->amount * part), rest->amount);
	u64 count = last ? rest->count :
			   MIN(saturated((double)rest->count * part + 0.5), rest->count);
	g_autofree char *line = NULL;

	*rest = (struct rest){ rest->amount - amount, rest->count - count, rest->share - share };
	if (!amount && !count)
		return 0;
	set(rewriter, column, amount);
	set(rewriter, "count", count);
	line = g_strjoinv(" ", rewriter->fields);
	g_string_append_printf(rewriter->out, "%s\n", line);
	return amount;
}

/* The pieces that the wakes have of the wait at hand. */
static GArray *woken_pieces(struct rewriter *rewriter)
{
	char *name = g_strjoin(" ", get_text(rewriter, "row"), get_text(rewriter, "stack_id"),
			       get_text(rewriter, "reason"), get_text(rewriter, "user_stack_id"),
			       NULL);
	GArray *pieces = g_hash_table_lookup(rewriter->woken, name);

	if (pieces)
		g_free(name);
	else
		g_hash_table_insert(rewriter->woken, name,
				    pieces = g_array_new(false, false, sizeof(struct piece)));
	return pieces;
}

/* Valid until the next call. */
static struct piece *piece_for(GArray *pieces, u64 id)
{
	struct piece *piece;

	for_each_row(piece, pieces)
		if (piece->id == id)
			return piece;
	g_array_append_vals(pieces, &(struct piece){ .id = id }, 1);
	return &g_array_index(pieces, struct piece, pieces->len - 1);
}

/* Each of a sleeper's stacks gets only the wakers' that were copied for the same waits. */
static void put_wake(struct rewriter *rewriter)
{
	struct rest rest = { get(rewriter, "total_ns"), get(rewriter, "count"), 1 };
	struct site_key key = sleeper_key(rewriter);
	g_autoptr(GArray) own = split(rewriter, key, 0);
	GArray *woken = woken_pieces(rewriter);
	const struct piece *piece, *waker;

	for_each_row(piece, own) {
		struct site_key seen_with = { KST_SHARE_WAKER, (size_t)piece->copied, key.other,
					      key.own };
		g_autoptr(GArray) wakers = split(rewriter, seen_with, 0);

		set(rewriter, "user_stack_id", piece->id);
		for_each_row(waker, wakers) {
			set(rewriter, "waker_user_stack_id", waker->id);
			piece_for(woken, piece->id)->share += (double)put_piece(
				rewriter, "total_ns", &rest, piece->share * waker->share,
				piece_nr == own->len - 1 && waker_nr == wakers->len - 1);
		}
	}
}

/* A wait has the stacks of its wakes. The time without a waker goes where the copies show more. */
static GArray *split_wait(struct rewriter *rewriter)
{
	g_autoptr(GArray) own = split(rewriter, sleeper_key(rewriter), 0);
	double total = (double)get(rewriter, "total_ns"), left = total, lacking = 0;
	GArray *pieces = g_array_copy(woken_pieces(rewriter));
	g_autoptr(GArray) merged = g_array_new(false, false, sizeof(struct piece));
	struct piece *piece;

	for_each_row(piece, pieces)
		left -= piece->share;
	for_each_row(piece, own)
		piece_for(merged, piece->id)->share += piece->share * total;
	for_each_row(piece, merged) {
		piece->share -= MIN(piece->share, piece_for(pieces, piece->id)->share);
		lacking += piece->share;
	}
	for_each_row(piece, merged)
		piece_for(pieces, piece->id)->share +=
			MAX(left, 0) * fraction(piece->share, lacking);
	return pieces;
}

static void put_row(struct rewriter *rewriter, const char *column, GArray *pieces)
{
	struct rest rest = { get(rewriter, column), get(rewriter, "count"), 0 };
	const struct piece *piece;

	for_each_row(piece, pieces)
		rest.share += piece->share;
	for_each_row(piece, pieces) {
		set(rewriter, "user_stack_id", piece->id);
		put_piece(rewriter, column, &rest, piece->share, piece_nr == pieces->len - 1);
	}
	g_array_unref(pieces);
}

static void rewrite_line(struct rewriter *rewriter, const char *section, const char *line)
{
	if (g_str_has_prefix(section, "[user_"))
		return;
	if (line == section)
		g_clear_pointer(&rewriter->columns, g_strfreev);

	if (rewriter->columns) {
		rewriter->fields = g_strsplit(line, " ", -1);
		if (!strcmp(section, "[wakes]"))
			put_wake(rewriter);
		else if (!strcmp(section, "[samples]"))
			put_row(rewriter, "weight", split_sample(rewriter));
		else
			put_row(rewriter, "total_ns", split_wait(rewriter));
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

/* Either the section of the wakes, or all others. */
static void rewrite_sections(struct rewriter *rewriter, const char *snapshot, bool wakes)
{
	g_autofree char *text = g_strdup(snapshot);
	const char *section = "", *line;
	char *cursor = text;

	while ((line = text_next_line(&cursor)) && !g_str_has_prefix(line, KST_SNAPSHOT_END " ")) {
		if (*line == '[')
			section = line;
		if (wakes == !strcmp(section, "[wakes]"))
			rewrite_line(rewriter, section, line);
	}
	g_clear_pointer(&rewriter->columns, g_strfreev);
}

char *rewrite_snapshot(char *snapshot, struct unwinding unwinding)
{
	struct rewriter rewriter = {
		.unwinding = unwinding,
		.recording = recording_parse_or_die(g_strdup(snapshot), "the module's snapshot"),
		.catalog = catalog_new(),
		.binaries = g_hash_table_new(NULL, NULL),
		.woken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					       (GDestroyNotify)g_array_unref),
		.out = g_string_new(NULL),
	};
	g_autoptr(GString) wakes = rewriter.out;
	size_t nr_lines = 0;

	/* The waits are split after their wakes. */
	rewrite_sections(&rewriter, snapshot, true);
	rewriter.out = g_string_new(NULL);
	rewrite_sections(&rewriter, snapshot, false);
	g_string_append(rewriter.out, wakes->str);
	catalog_finish(rewriter.catalog, rewriter.out);
	for (const char *at = rewriter.out->str; (at = strchr(at, '\n')); at++)
		nr_lines++;
	g_string_append_printf(rewriter.out, KST_SNAPSHOT_END " %zu\n", nr_lines - 1);

	g_hash_table_unref(rewriter.woken);
	g_hash_table_unref(rewriter.binaries);
	recording_free(rewriter.recording);
	g_free(snapshot);
	return g_string_free(rewriter.out, false);
}
