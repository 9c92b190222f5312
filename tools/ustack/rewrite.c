// SPDX-License-Identifier: GPL-2.0
/* Rows keep the fields, and the snapshot the sections, that this has no business with. */
#include <kstall/snapshot.h>

#include "recording/recording.h"
#include "ustack/ustack.h"

/* The section at hand, with the fields of its row at hand. */
struct rewriter {
	enum unwinder unwinder;
	GHashTable *binaries; /* by struct user_file */
	struct groups woken; /* of struct woken */
	GString *out;
	guint nr_columns;
	char *columns[SNAPSHOT_MAX_COLUMNS];
	char *fields[SNAPSHOT_MAX_COLUMNS];
	struct label changed[SNAPSHOT_MAX_COLUMNS];
};

/* The pieces that the wakes have of one row of the waits, with their times. */
struct woken {
	struct sum group;
	GArray *pieces;
};

/* One of the user stacks that a row is split among. */
struct piece {
	u64 id;
	double share;
	const struct trace *copied; /* NULL unless it stands for copies */
};

static void set(struct rewriter *rewriter, const char *column, u64 value)
{
	for (guint i = 0; i < rewriter->nr_columns; i++) {
		if (!strcmp(rewriter->columns[i], column)) {
			rewriter->changed[i] = format_label("%llu", value);
			rewriter->fields[i] = rewriter->changed[i].text;
		}
	}
}

static void put_fields(GString *out, char *const *fields, guint count)
{
	for (guint i = 0; i < MIN(count, SNAPSHOT_MAX_COLUMNS); i++)
		g_string_append_c(g_string_append(out, fields[i]), i + 1 < count ? ' ' : '\n');
}

static struct spot spot_of(struct rewriter *rewriter, const struct user_stack *stack,
			   struct user_frame frame)
{
	const struct user_file *file = frame.file;
	pid_t tgid = (pid_t)stack->tgid;

	if (file->id == KST_FILE_UNMAPPED)
		return space_locate(space_of(tgid, stack->seen_ns), stack->seen_ns, frame.offset);
	if (file->id == KST_FILE_JIT)
		return (struct spot){ jit_binary(tgid), frame.offset };
	if (file->id == KST_FILE_VDSO)
		return (struct spot){ binary_vdso(), frame.offset };
	if (!g_hash_table_contains(rewriter->binaries, file))
		g_hash_table_insert(rewriter->binaries, (void *)file,
				    spaces_binary(file->path, file->build_id));
	return (struct spot){ g_hash_table_lookup(rewriter->binaries, file), frame.offset };
}

/* The module's own stack. @leaf is as for user_frame_at(). */
static const struct trace *follow_pointers(struct rewriter *rewriter,
					   const struct user_stack *stack, u64 leaf)
{
	guint limit = rewriter->unwinder == UNWIND_DWARF ? 1 : TRACE_MAX_DEPTH;
	struct spot spots[TRACE_MAX_DEPTH];
	guint depth;

	for (depth = 0; depth < MIN(stack->depth, limit); depth++) {
		spots[depth] = spot_of(rewriter, stack, user_frame_at(stack, depth, leaf));
		if (!spots[depth].binary)
			break;
	}
	return trace_intern(spots, depth, stack->whole && depth == stack->depth);
}

/* Frame pointers go on where a copy was too short, or a file could not be read. */
static const struct trace *better(const struct trace *dwarf, const struct trace *pointers)
{
	return pointers && !dwarf->whole && pointers->depth > dwarf->depth ? pointers : dwarf;
}

/* Never empty. */
static GArray *split(struct rewriter *rewriter, struct site_key key, const struct user_stack *stack,
		     u64 leaf)
{
	const struct trace *pointers =
		stack && stack->depth ? follow_pointers(rewriter, stack, leaf) : NULL;
	GArray *pieces = g_array_new(false, false, sizeof(struct piece));
	const GArray *parts = shares_of(key);
	double total = 0;

	if (!parts)
		return add_row(pieces, struct piece,
			       pointers ? catalog_id(pointers) : key.own.user_stack, 1, NULL);
	for_each_row(const struct part, part, parts)
		total += part->weight;
	for_each_row(const struct part, part, parts)
		add_row(pieces, struct piece, catalog_id(better(part->trace, pointers)),
			part->weight / total, part->trace);
	return pieces;
}

static struct kst_end end_of(u64 pid, const struct stack *stack, const struct user_stack *user)
{
	return (struct kst_end){ pid, stack->id, user ? user->id : KST_USER_NONE };
}

static struct site_key sleeper_key(const struct wait *wait)
{
	bool queued = waits_for_cpu(wait->reason);

	return (struct site_key){ .share = queued ? KST_SHARE_QUEUED : KST_SHARE_BLOCKED,
				  .own = end_of(wait->thread->pid, wait->stack, wait->user) };
}

static GArray *split_sample(struct rewriter *rewriter, char **events, const struct sample *sample)
{
	struct site_key key = { KST_SHARE_SAMPLE,
				0,
				end_of(sample->thread ? sample->thread->pid : 0, sample->stack,
				       sample->user),
				{} };
	guint event = 0;

	while (events[event] != sample->event)
		event++;
	key.detail = kst_sample_detail(event, sample->context == KST_IN_USER ? sample->ip : 0);
	return split(rewriter, key, sample->user, sample_leaf(sample));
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

	*rest = (struct rest){ rest->amount - amount, rest->count - count, rest->share - share };
	if (!amount && !count)
		return 0;
	set(rewriter, column, amount);
	set(rewriter, "count", count);
	put_fields(rewriter->out, rewriter->fields, rewriter->nr_columns);
	return amount;
}

static GArray *woken_pieces(struct rewriter *rewriter, const struct wait *wait)
{
	const char *key = text_of("%llu %llu %d %llu %s", wait->thread->row, wait->stack->id,
				  wait->reason, wait->user ? wait->user->id : 0, wait->comm);
	struct woken *woken = groups_add(&rewriter->woken, sizeof(*woken), key, 0);

	woken->pieces = woken->pieces ?: arena_array(sizeof(struct piece));
	return woken->pieces;
}

/* Valid until the next call. */
static struct piece *piece_for(GArray *pieces, u64 id)
{
	for_each_row(struct piece, piece, pieces)
		if (piece->id == id)
			return piece;
	add_row(pieces, struct piece, .id = id);
	return &g_array_index(pieces, struct piece, pieces->len - 1);
}

/* Each of a sleeper's stacks gets only the wakers' that were copied for the same waits. */
static void put_wake(struct rewriter *rewriter, const struct wake *wake)
{
	struct rest rest = { wake->wait.total_ns, wake->wait.count, 1 };
	GArray *woken = woken_pieces(rewriter, &wake->wait);
	struct site_key key = sleeper_key(&wake->wait);
	g_autoptr(GArray) own = NULL;

	key.other = end_of(wake->waker.pid, wake->waker_stack, wake->waker_user);
	own = split(rewriter, key, wake->wait.user, 0);
	for_each_row(const struct piece, piece, own) {
		struct site_key seen_with = { KST_SHARE_WAKER, (size_t)piece->copied, key.other,
					      key.own };
		g_autoptr(GArray) wakers = split(rewriter, seen_with, wake->waker_user, 0);

		set(rewriter, "user_stack_id", piece->id);
		for_each_row(const struct piece, waker, wakers) {
			set(rewriter, "waker_user_stack_id", waker->id);
			piece_for(woken, piece->id)->share += (double)put_piece(
				rewriter, "total_ns", &rest, piece->share * waker->share,
				piece_nr == own->len - 1 && waker_nr == wakers->len - 1);
		}
	}
}

/* A wait has the stacks of its wakes. The time without a waker goes where the copies show more. */
static GArray *split_wait(struct rewriter *rewriter, const struct wait *wait)
{
	g_autoptr(GArray) own = split(rewriter, sleeper_key(wait), wait->user, 0);
	double total = (double)wait->total_ns, left = total, lacking = 0;
	GArray *pieces = g_array_copy(woken_pieces(rewriter, wait));
	g_autoptr(GArray) merged = g_array_new(false, false, sizeof(struct piece));

	for_each_row(struct piece, piece, pieces)
		left -= piece->share;
	for_each_row(struct piece, piece, own)
		piece_for(merged, piece->id)->share += piece->share * total;
	for_each_row(struct piece, piece, merged) {
		piece->share -= MIN(piece->share, piece_for(pieces, piece->id)->share);
		lacking += piece->share;
	}
	for_each_row(struct piece, piece, merged)
		piece_for(pieces, piece->id)->share +=
			MAX(left, 0) * fraction(piece->share, lacking);
	return pieces;
}

static void put_row(struct rewriter *rewriter, const char *column, u64 amount, u64 count,
		    GArray *pieces)
{
	struct rest rest = { amount, count, 0 };

	for_each_row(const struct piece, piece, pieces)
		rest.share += piece->share;
	for_each_row(const struct piece, piece, pieces) {
		set(rewriter, "user_stack_id", piece->id);
		put_piece(rewriter, column, &rest, piece->share, piece_nr == pieces->len - 1);
	}
	g_array_unref(pieces);
}

static char **field_of(struct rewriter *rewriter, const char *column, guint count)
{
	for (guint i = 0; i < MIN(count, rewriter->nr_columns); i++)
		if (!strcmp(rewriter->columns[i], column))
			return &rewriter->fields[i];
	return NULL;
}

/* Puts the variable's name in place of the address of a futex. */
static void name_futex(struct rewriter *rewriter, const struct recording *recording, guint count)
{
	char **object = field_of(rewriter, "object", count),
	     **cause = field_of(rewriter, "cause", count);
	char **row = field_of(rewriter, "row", count),
	     **process = field_of(rewriter, "tgid", count);
	char **pid = field_of(rewriter, "pid", count);
	const struct thread *thread = NULL;
	const struct symbol *symbol;
	struct spot spot;
	u64 id = 0;

	if (!object || !cause || !g_str_has_prefix(*object, "0x") ||
	    (strcmp(*cause, "mutex") != 0 && strcmp(*cause, "condition") != 0) ||
	    !(row || process || pid) ||
	    !text_to_u64(*(row		   ?:
				   process ?:
					     pid),
			 &id))
		return;
	thread = row ? find_by_key(recording->threads, id) : NULL;
	if (!row && !process)
		id = naming_at(recording, id, G_MAXUINT64)->tgid;
	spot = space_locate_data(space_of((pid_t)(thread ? thread->tgid : id), G_MAXUINT64),
				 g_ascii_strtoull(*object, NULL, 16));
	symbol = spot.binary ? symbol_at(spot) : NULL;
	if (!symbol)
		return;
	*object = (char *)intern_take(g_strdelimit(symbol_display(symbol->name), " ", '_'));
	if (spot.offset > symbol->start)
		*object = (char *)text_of("%s+0x%llx", *object, spot.offset - symbol->start);
}

/* The user stacks get new ids, so a row that is not known here has to follow. */
static void put_other(struct rewriter *rewriter, const struct recording *recording, guint count)
{
	for (guint i = 0; i < MIN(count, rewriter->nr_columns); i++) {
		const struct user_stack *stack = NULL;
		u64 id;

		if (g_str_has_suffix(rewriter->columns[i], "user_stack_id") &&
		    text_to_u64(rewriter->fields[i], &id))
			stack = find_by_key(recording->user_stacks, id);
		if (stack)
			set(rewriter, rewriter->columns[i],
			    catalog_id(follow_pointers(rewriter, stack, 0)));
	}
	name_futex(rewriter, recording, count);
	put_fields(rewriter->out, rewriter->fields, count);
}

static void put_section(struct rewriter *rewriter, const struct recording *recording,
			const struct section *section)
{
	const struct sample *sample = (void *)recording->samples->data;
	const struct wait *wait = (void *)recording->waits->data;
	const struct wake *wake = (void *)recording->wakes->data;

	say(rewriter->out, "[%s]\n", section->name);
	rewriter->nr_columns = 0;
	for_each_row(const struct line, line, section->lines) {
		guint count = line_split(line, rewriter->fields);

		if (!line_nr && *line->text == '#') {
			rewriter->nr_columns = MIN(count, SNAPSHOT_MAX_COLUMNS) - 1;
			memcpy(rewriter->columns, rewriter->fields + 1,
			       rewriter->nr_columns * sizeof(char *));
			put_fields(rewriter->out, rewriter->fields, count);
		} else if (!strcmp(section->name, "wakes")) {
			put_wake(rewriter, wake++);
		} else if (!strcmp(section->name, "waits")) {
			put_row(rewriter, "total_ns", wait->total_ns, wait->count,
				split_wait(rewriter, wait));
			wait++;
		} else if (!strcmp(section->name, "samples")) {
			put_row(rewriter, "weight", sample->weight, sample->count,
				split_sample(rewriter, recording->events, sample));
			sample++;
		} else {
			put_other(rewriter, recording, count);
		}
	}
}

char *rewrite_snapshot(char *snapshot, struct unwinding unwinding)
{
	static const char *const unwinders[] = { "auto", "fp", "dwarf" };
	const struct recording *recording = recording_parse(snapshot, "the module's snapshot");
	const struct section *wakes = snapshot_section(&recording->snapshot, "wakes");
	struct rewriter *rewriter = arena_new(struct rewriter, 1);

	rewriter->unwinder = unwinding.unwinder;
	rewriter->binaries = arena_map(NULL, NULL);
	rewriter->out = g_string_new(NULL);
	catalog_begin();
	for_each_entry(const struct section, section, recording->snapshot.sections) {
		/* The waits are split after their wakes. */
		if (wakes && !strcmp(section->name, "waits"))
			put_section(rewriter, recording, wakes);
		if (section != wakes &&
		    !text_matches(section->name, "user_(files|stacks|symbols)|" KST_CHECKSUMS))
			put_section(rewriter, recording, section);
		if (!strcmp(section->name, "status"))
			say(rewriter->out, "user_unwinder: %s\nlost_mappings: %llu\n",
			    unwinders[unwinding.unwinder], unwinding.nr_lost_mappings);
	}
	catalog_finish(rewriter->out);
	return snapshot_frame(rewriter->out);
}
