// SPDX-License-Identifier: GPL-2.0
/* The one reader of all sections. include/kstall/columns.h says which column takes which read_*(). */
#include <kstall/columns.h>

#include "recording/recording.h"

#define DAMAGED "; the file is damaged, so copy or record it again"

union row {
	struct thread thread;
	struct membership membership;
	struct stack stack;
	struct user_file user_file;
	struct user_stack user_stack;
	struct user_function user_function;
	struct wait wait;
	struct wake wake;
	struct portion portion;
	struct ownership ownership;
	struct dirtier dirtier;
	struct preemption preemption;
	struct lock_wait lock_wait;
	struct futex_wait futex_wait;
	struct holding holding;
	struct stall stall;
	struct sample sample;
	struct object object;
	struct outlier outlier;
	struct naming naming;
	struct stretch stretch;
};

struct reader {
	struct recording *recording;
	u64 amounts, parts; /* the sums of those columns in this section */
};

/* Stores what @word means in @field, or returns what is wrong with it. */
typedef const char *read_fn(struct reader *reader, char *word, void *field);

struct column {
	const char *name;
	read_fn *read;
	size_t offset;
	bool optional;
};

static int lower_key_first(const void *a, const void *b)
{
	return larger_first(*(const u64 *)b, *(const u64 *)a);
}

void *find_by_key(const GArray *rows, u64 key)
{
	u64 *row = row_up_to(rows, key);

	return row && *row == key ? row : NULL;
}

enum kst_bucket reason_from_name(const char *name, size_t length)
{
	enum kst_bucket reason = KST_FIRST_REASON;

	while (reason < KST_UNKNOWN && (strncmp(kst_bucket_name(reason), name, length) != 0 ||
					kst_bucket_name(reason)[length]))
		reason++;
	return reason;
}

/* A timeline has millions of these to match, and the first letter rules out most names. */
static bool is_word(const char *word, const char *name)
{
	return *word == *name && !strcmp(word, name);
}

static const char *read_number(struct reader *reader, char *word, void *field)
{
	return text_to_u64(word, field) ? NULL : "not a number";
}

static const char *add_number(char *word, u64 *field, u64 *sum)
{
	if (!text_to_u64(word, field))
		return "not a number";
	return __builtin_add_overflow(*sum, *field, sum) ?
		       "which takes the sum past the limit of 64 bits, or 584 years" :
		       NULL;
}

static const char *read_amount(struct reader *reader, char *word, void *field)
{
	return add_number(word, field, &reader->amounts);
}

static const char *read_part(struct reader *reader, char *word, void *field)
{
	return add_number(word, field, &reader->parts);
}

static const char *read_address(struct reader *reader, char *word, void *field)
{
	*(u64 *)field = g_ascii_strtoull(word, &word, 16);
	return *word ? "not an address" : NULL;
}

static const char *read_text(struct reader *reader, char *word, void *field)
{
	char *end = word + strlen(word);

	*(char **)field = text_clean(word);
	/* What it has given up must not read as another field. */
	word += strlen(word);
	memset(word, 0, end - word);
	return NULL;
}

static const char *read_text_or_dash(struct reader *reader, char *word, void *field)
{
	return strcmp(word, "-") ? read_text(reader, word, field) : NULL;
}

static const char *read_escaped(struct reader *reader, char *word, void *field)
{
	*(const char **)field = text_unescape(word);
	return NULL;
}

static const char *read_name(struct reader *reader, char *word, void *field)
{
	read_text(reader, word, field);
	*(const char **)field = intern(word);
	return NULL;
}

static const char *read_object(struct reader *reader, char *word, void *field)
{
	return strcmp(word, "-") ? read_name(reader, word, field) : NULL;
}

static const char *read_cause(struct reader *reader, char *word, void *field)
{
	struct cause *cause = field;

	cause->id = KST_NR_CAUSES - 1;
	while (cause->id > KST_FOR_OTHER && !is_word(word, kst_cause_name(cause->id)))
		cause->id--;
	return read_name(reader, word, &cause->name);
}

static const char *read_key(const GArray *rows, const char *word, void *field)
{
	u64 key;

	if (!text_to_u64(word, &key))
		return "not a number";
	*(void **)field = find_by_key(rows, key);
	return *(void **)field ? NULL : "which is unknown";
}

static const char *read_thread(struct reader *reader, char *word, void *field)
{
	return read_key(reader->recording->threads, word, field);
}

static const char *read_thread_or_0(struct reader *reader, char *word, void *field)
{
	return strcmp(word, "0") ? read_thread(reader, word, field) : NULL;
}

static const char *read_stack(struct reader *reader, char *word, void *field)
{
	return read_key(reader->recording->stacks, word, field);
}

static const char *read_stack_or_0(struct reader *reader, char *word, void *field)
{
	return strcmp(word, "0") ? read_stack(reader, word, field) : NULL;
}

static const char *read_file(struct reader *reader, char *word, void *field)
{
	return read_key(reader->recording->user_files, word, field);
}

static const char *read_user_stack(struct reader *reader, char *word, void *field)
{
	static struct user_stack lost = { .id = KST_USER_LOST };
	u64 id;

	if (!text_to_u64(word, &id) || id > KST_USER_LOST)
		return read_key(reader->recording->user_stacks, word, field);
	*(void **)field = id == KST_USER_LOST ? &lost : NULL;
	return NULL;
}

static const char *read_frames(struct reader *reader, char *word, void *field)
{
	struct user_stack *stack = field;

	for (const char *at = word; at; at = strchr(at + 1, ';'))
		if (++stack->depth > USER_MAX_DEPTH)
			return "with more than the limit of " G_STRINGIFY(USER_MAX_DEPTH) " frames";
	stack->frames = arena_new(struct user_frame, stack->depth);
	stack->sound_depth = stack->depth;
	for (guint i = stack->depth; i--;) {
		struct user_frame *frame = &stack->frames[i];

		frame->file = find_by_key(reader->recording->user_files,
					  g_ascii_strtoull(word, &word, 10));
		if (!frame->file || !g_str_has_prefix(word, "+0x"))
			return "with a frame that is in no known file";
		frame->offset = g_ascii_strtoull(word + 1, &word, 16);
		if (*word++ != (i ? ';' : '\0'))
			return "with an offset that is not a number";
		if (frame->file->id == KST_FILE_UNMAPPED)
			stack->sound_depth = i;
	}
	return NULL;
}

static const char *read_event(struct reader *reader, char *word, void *field)
{
	*(const char **)field = samples_find_event(reader->recording, word);
	return *(const char **)field ? NULL : "which is unknown";
}

/* Defines the reader of an enum's names, from @first up to @end. */
#define READ_ENUM(kind, name_of, first, end)                                           \
	static const char *read_##kind(struct reader *reader, char *word, void *field) \
	{                                                                              \
		for (int i = (first); i < (end); i++) {                                \
			*(int *)field = i;                                             \
			if (is_word(word, name_of(i)))                                 \
				return NULL;                                           \
		}                                                                      \
		return "which is unknown";                                             \
	}

READ_ENUM(reason, kst_bucket_name, KST_FIRST_REASON, KST_NR_BUCKETS)
READ_ENUM(bucket, kst_bucket_name, 0, KST_UNKNOWN + 1)
READ_ENUM(ending, kst_ending_name, 0, KST_NR_ENDINGS)
READ_ENUM(context, kst_context_name, 0, KST_NR_CONTEXTS)
READ_ENUM(irqs, kst_irqs_name, 0, KST_NR_IRQS)

/* These complete a row, or return what is wrong with it. */
static const char *finish_thread(struct recording *recording, void *row)
{
	struct thread *thread = row;
	u64 ns = 0;

	if (snapshot_section(&recording->snapshot, "cgroups"))
		thread->cgroup = intern("/");
	for (int i = 0; i < KST_NR_BUCKETS; i++)
		ns += thread->bucket_ns[i];
	return ns == thread->total_ns ? NULL : "the buckets miss the total";
}

static const char *finish_membership(struct recording *recording, void *row)
{
	const struct membership *membership = row;

	membership->thread->cgroup = *membership->path == '/' ? cleaned(membership->path) : NULL;
	return NULL;
}

static const char *finish_file(struct recording *recording, void *row)
{
	((struct user_file *)row)->functions = arena_map(NULL, NULL);
	return NULL;
}

static const char *finish_function(struct recording *recording, void *row)
{
	const struct user_function *function = row;

	g_hash_table_insert(function->at.file->functions, GSIZE_TO_POINTER(function->at.offset),
			    row);
	return NULL;
}

static const char *finish_wait(struct recording *recording, void *row)
{
	struct wait *wait = row;

	wait->comm = wait->comm ?: wait->thread->comm;
	if (!wait->cause.name || !recording->has_causes)
		wait->cause = plain_cause(wait->reason);
	return NULL;
}

static const char *finish_wake(struct recording *recording, void *row)
{
	struct wake *wake = row;

	if (wake->wait.reason == KST_FUTEX && !party_is_interrupt(&wake->waker) &&
	    !snapshot_section(&recording->snapshot, "futexes"))
		wake->wait.thread->futex_woken_ns += wake->wait.total_ns;
	return finish_wait(recording, row);
}

static const char *finish_portion(struct recording *recording, void *row)
{
	return ((struct portion *)row)->bucket == KST_UNKNOWN ? "a cause is in no bucket" : NULL;
}

static void forget_nobody(struct party *party)
{
	if (!party->pid && (!strcmp(party->comm, "[none]") || !strcmp(party->comm, "unknown")))
		party->comm = NULL;
}

static const char *finish_futex(struct recording *recording, void *row)
{
	struct futex_wait *wait = row;

	forget_nobody(&wait->waker);
	if (wait->thread && wait->waker.comm && !party_is_interrupt(&wait->waker))
		wait->thread->futex_woken_ns += wait->total_ns;
	return NULL;
}

static const char *finish_holding(struct recording *recording, void *row)
{
	forget_nobody(&((struct holding *)row)->holder);
	return NULL;
}

static const char *finish_stall(struct recording *recording, void *row)
{
	forget_nobody(&((struct stall *)row)->waker);
	forget_nobody(&((struct stall *)row)->holder);
	return NULL;
}

static const char *finish_outlier(struct recording *recording, void *row)
{
	const struct outlier *outlier = row;

	return (outlier->start_ns | outlier->total_ns) >> KST_TIME_BITS ?
		       "a wait is later or longer than any window" :
		       NULL;
}

static const char *finish_alarm(struct recording *recording, void *row)
{
	if (recording->alarms->len > MAX_ALARMS)
		return "it has more than the limit of " G_STRINGIFY(MAX_ALARMS) " alarms";
	return finish_outlier(recording, row);
}

static const char *finish_sample(struct recording *recording, void *row)
{
	struct sample *sample = row;

	if (sample->bucket == KST_UNKNOWN && sample->row <= KST_SAMPLE_LOST_ROW) {
		sample->comm = intern(sample->row == KST_SAMPLE_IDLE_ROW ? IDLE_NAME : "[lost]");
		return NULL;
	}
	sample->thread = find_by_key(recording->threads, sample->row);
	if (!sample->thread || sample->bucket >= KST_FIRST_REASON)
		return "a sample is in an unknown thread row, or in a bucket off the CPU";
	sample->comm = sample->comm ?: sample->thread->comm;
	return NULL;
}

#define COLUMN(name, kind, member, ...) \
	{ name, read_##kind, .offset = offsetof(union row, member), __VA_ARGS__ },
#define SECTION(name, rows, type, list, finish, is_keyed)                                  \
	{                                                                                  \
		name, offsetof(struct recording, rows), sizeof(struct type),               \
			(const struct column[]){ KST_##list##_COLUMNS(COLUMN){} }, finish, \
			is_keyed                                                           \
	}

/* A section refers only to those above it. */
static const struct layout {
	const char *name;
	size_t rows;
	size_t row_size;
	const struct column *columns;
	const char *(*finish)(struct recording *recording, void *row);
	bool is_keyed;
} layouts[] = {
	SECTION("threads", threads, thread, THREAD, finish_thread, true),
	SECTION("cgroups", memberships, membership, CGROUP, finish_membership, false),
	SECTION("stacks", stacks, stack, STACK, NULL, true),
	SECTION("user_files", user_files, user_file, USER_FILE, finish_file, true),
	SECTION("user_stacks", user_stacks, user_stack, USER_STACK, NULL, true),
	SECTION("user_symbols", user_functions, user_function, USER_SYMBOL, finish_function, false),
	SECTION("causes", portions, portion, CAUSE, finish_portion, false),
	SECTION("owners", ownerships, ownership, OWNER, NULL, false),
	SECTION("dirtiers", dirtiers, dirtier, DIRTIER, NULL, false),
	SECTION("waits", waits, wait, WAIT, finish_wait, false),
	SECTION("wakes", wakes, wake, WAKE, finish_wake, false),
	SECTION("preemptors", preemptions, preemption, PREEMPTOR, NULL, false),
	SECTION("locks", lock_waits, lock_wait, LOCK, NULL, false),
	SECTION("futexes", futex_waits, futex_wait, FUTEX, finish_futex, false),
	SECTION("holders", holdings, holding, HOLDER, finish_holding, false),
	SECTION("worst", stalls, stall, WORST, finish_stall, false),
	SECTION("samples", samples, sample, SAMPLE, finish_sample, false),
	SECTION("objects", objects, object, OBJECT, NULL, false),
	SECTION("outliers", outliers, outlier, OUTLIER, finish_outlier, false),
	SECTION("alarms", alarms, outlier, ALARM, finish_alarm, false),
	SECTION("names", namings, naming, NAMING, NULL, false),
	SECTION("timeline", stretch, stretch, STRETCH, timeline_add, false),
};

/* Finds the column of each of the heading's fields. Returns their number. */
static guint read_heading(const struct line *line, const struct column *known,
			  struct column *fields)
{
	struct line rest = { line->text + 1, line->length - 1, line->number };
	char *names[SNAPSHOT_MAX_COLUMNS];
	guint count = *line->text == '#' ? line_split(&rest, names) : 0;

	if (!count)
		refuse("line %u: no column names; " COPY_AGAIN, line->number);
	if (count > SNAPSHOT_MAX_COLUMNS)
		refuse("line %u: more than the limit of %d columns; " COPY_AGAIN, line->number,
		       SNAPSHOT_MAX_COLUMNS);
	for (; known->name; known++) {
		for (int n = 0; n < (known->read == read_part ? KST_NR_BUCKETS : 1); n++) {
			struct column column = *known;
			guint i = 0;

			column.offset += n * sizeof(u64);
			if (known->read == read_part)
				column.name = text_of("%s_ns", kst_bucket_name(n));
			while (i < count && strcmp(names[i], column.name) != 0)
				i++;
			if (i < count)
				fields[i] = column;
			else if (!column.optional)
				refuse("line %u: no column '%s'; " COPY_AGAIN, line->number,
				       column.name);
		}
	}
	return count;
}

static void read_rows(struct recording *recording, const struct layout *layout, const GArray *lines,
		      GArray *rows)
{
	struct column columns[SNAPSHOT_MAX_COLUMNS] = {};
	const struct line *line = (void *)lines->data;
	guint nr_columns = read_heading(line, layout->columns, columns);
	struct reader reader = { .recording = recording };
	bool is_packed = layout->finish == timeline_add;
	char *words[SNAPSHOT_MAX_COLUMNS];

	g_array_set_size(rows, is_packed ? 1 : lines->len - 1);
	for (guint nr = 0; nr + 1 < lines->len; nr++) {
		char *row = is_packed ? memset(rows->data, 0, layout->row_size) :
					rows->data + nr * layout->row_size;
		guint count = line_split(++line, words);
		const char *wrong;

		if (count != nr_columns)
			refuse("line %u: %u fields under %u column names; " COPY_AGAIN,
			       line->number, count, nr_columns);
		for (guint i = 0; i < count; i++) {
			const struct column *column = &columns[i];

			wrong = column->name ?
					column->read(&reader, words[i], row + column->offset) :
					NULL;
			if (wrong)
				refuse("line %u: %s is '%.40s', %s" DAMAGED, line->number,
				       column->name, words[i], wrong);
		}
		wrong = layout->finish ? layout->finish(recording, row) : NULL;
		if (wrong)
			refuse("line %u: %s" DAMAGED, line->number, wrong);
	}
}

static void read_section(struct recording *recording, const struct layout *layout)
{
	const struct section *section = snapshot_section(&recording->snapshot, layout->name);
	GArray *rows = arena_array(layout->row_size);

	G_STRUCT_MEMBER(GArray *, recording, layout->rows) = rows;
	if (section && section->lines->len)
		read_rows(recording, layout, section->lines, rows);
	if (layout->is_keyed)
		g_array_sort(rows, lower_key_first);
	for (guint i = 1; layout->is_keyed && i < rows->len; i++) {
		const char *row = rows->data + i * layout->row_size;

		if (!lower_key_first(row - layout->row_size, row))
			refuse("in [%s], %s %llu appears twice" DAMAGED, layout->name,
			       layout->columns->name, *(const u64 *)row);
	}
}

struct recording *recording_parse(char *text, const char *name)
{
	struct recording *recording = arena_new(struct recording, 1);
	const struct snapshot *snapshot = &recording->snapshot;
	const char *events = NULL;

	input_is(name);
	snapshot_parse(&recording->snapshot, arena_keep(text, g_free));
	recording->status = snapshot->status;
	recording->target_pid = status_get_u64(snapshot->status, "target_pid");
	recording->command_pid = recording->target_pid;
	recording->has_waits = snapshot_section(snapshot, "waits");
	recording->has_causes = snapshot_section(snapshot, "causes");
	recording->has_timeline = snapshot_section(snapshot, "timeline");
	recording->timeline = timeline_new();
	recording->memo = arena_new(struct memo, 1);
	if (snapshot_section(snapshot, "samples"))
		events = status_get(snapshot->status, "sampled_events");
	recording->events = arena_keep(g_strsplit(events ?: "", ",", KST_MAX_EVENTS),
				       (GDestroyNotify)g_strfreev);
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++)
		read_section(recording, &layouts[i]);
	rank_rows(recording->stalls, offsetof(struct stall, total_ns));
	rank_rows(recording->outliers, offsetof(struct outlier, total_ns));
	g_array_sort(recording->namings, earlier_naming_first);
	if (recording->has_timeline && !snapshot_section(snapshot, "threads")) {
		sum_timeline(recording);
		return recording;
	}
	/* A portion starts with its thread's address. */
	g_array_sort(recording->portions, lower_key_first);
	for_each_portion(portion, recording)
		portion.thread->stalled_ns += portion_ns(&portion, KST_STALLED);
	return recording;
}

struct sums {
	u64 ns[KST_NR_BUCKETS];
};

/*
 * A digit that a serial line has lost leaves a good number. The sums of a window that was open, or
 * that lost threads or moves, can differ by themselves.
 */
static const char *find_wrong_sum(const struct recording *recording)
{
	const struct thread *threads = (void *)recording->threads->data;
	g_autoptr(GArray) rows = g_array_new(false, true, sizeof(struct sums));
	struct sums *sums;

	for (const struct status *entry = recording->status; entry->key; entry++)
		if (!strcmp(entry->key, "window") ? !strcmp(entry->value, "open") :
						    g_str_has_prefix(entry->key, "lost_") &&
							    status_get_u64(entry, entry->key))
			return NULL;
	sums = (void *)g_array_set_size(rows, recording->threads->len)->data;
	for_each_row(const struct wait, wait, recording->waits)
		sums[wait->thread - threads].ns[wait->reason] += wait->total_ns;
	for_each_row(const struct thread, thread, recording->threads) {
		for (int i = KST_FIRST_REASON; i < KST_NR_BUCKETS; i++) {
			u64 sum = sums[thread_nr].ns[i], ns = thread->bucket_ns[i];

			if (sum && MAX(sum, ns) - MIN(sum, ns) > MAX(ns / 100, NSEC_PER_MSEC))
				return text_of("row %llu has %llu ns of %s, but %llu in [threads]",
					       thread->row, sum, kst_bucket_name(i), ns);
		}
	}
	return NULL;
}

struct recording *recording_parse_file(char *text, const char *name)
{
	struct recording *recording = recording_parse(text, name);
	const char *fault = NULL;

	if (recording->has_waits && snapshot_section(&recording->snapshot, "threads"))
		fault = find_wrong_sum(recording);
	if (fault)
		refuse("in [waits], %s" DAMAGED, fault);
	for_each_entry(const char, remark, recording->snapshot.remarks)
		note("%s: %s", name, remark);
	return recording;
}
