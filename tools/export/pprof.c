// SPDX-License-Identifier: GPL-2.0
/* Wall time as a pprof profile. The causes give the totals, and the stacks only split them. */
#include <zlib.h>

#include "export/export.h"

#define GZIP_WINDOW (MAX_WBITS + 16)

/* The fields of profile.proto. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_TIME = 9,
	PROFILE_DURATION,
	PROFILE_DEFAULT_TYPE = 14
};
enum {
	TYPE_NAME = 1,
	TYPE_UNIT
};
enum {
	SAMPLE_LOCATION = 1,
	SAMPLE_VALUE,
	SAMPLE_LABEL
};
enum {
	LABEL_KEY = 1,
	LABEL_TEXT
};
enum {
	MAPPING_ID = 1,
	MAPPING_FILE = 5,
	MAPPING_HAS_FUNCTIONS = 7
};
enum {
	LOCATION_ID = 1,
	LOCATION_MAPPING,
	LOCATION_LINE = 4,
	LINE_FUNCTION = 1
};
enum {
	FUNCTION_ID = 1,
	FUNCTION_NAME
};

static const struct {
	const char *name;
	enum kst_class class;
} types[] = { { "running", KST_RUNNING },
	      { "stalled", KST_STALLED },
	      { "waiting", KST_WAITING },
	      { "idle", KST_IDLING } };

/* A part of a thread's time. It is a portion, or a stack that splits those of its key. */
struct piece {
	const struct thread *thread;
	enum kst_bucket bucket;
	enum kst_cause cause;
	const struct portion *portion;
	const struct wait *wait;
	const struct sample *sample;
};

struct writer {
	const struct recording *recording;
	GString *out, *sample;
	GHashTable *strings, *functions;
};

/* A message's fields may come in any order, so each string is put out when it is first used. */
static u64 string_of(struct writer *writer, const char *text)
{
	bool is_new;
	u64 number = number_of(writer->strings, text, &is_new);

	if (is_new)
		put_text(writer->out, PROFILE_STRING, text);
	return number - 1;
}

static u64 location_of(struct writer *writer, const char *function)
{
	u64 name = string_of(writer, function), id;
	GString *out = writer->out;
	bool is_new;

	id = number_of(writer->functions, function, &is_new);
	if (!is_new)
		return id;
	in_message(out, PROFILE_FUNCTION) {
		put_number(out, FUNCTION_ID, id);
		put_number(out, FUNCTION_NAME, name);
	}
	in_message(out, PROFILE_LOCATION) {
		put_number(out, LOCATION_ID, id);
		put_number(out, LOCATION_MAPPING, 1);
		in_message(out, LOCATION_LINE)
			put_number(out, LINE_FUNCTION, id);
	}
	return id;
}

static void put_label(struct writer *writer, const char *key, const char *text)
{
	if (!text)
		return;
	in_message(writer->sample, SAMPLE_LABEL) {
		put_number(writer->sample, LABEL_KEY, string_of(writer, key));
		put_number(writer->sample, LABEL_TEXT, string_of(writer, text));
	}
}

static void put_sample(struct writer *writer, const struct piece *piece, const char *cause,
		       const u64 *ns)
{
	const char *parts[STACK_PARTS + 1] = { text_of("[%s]", kst_bucket_name(piece->bucket)) };
	GString *sample = g_string_truncate(writer->sample, 0);
	const GPtrArray *names;
	u64 wall_ns = 0;

	if (piece->wait)
		stack_parts(parts, piece->wait->user, 0, piece->wait->stack);
	else if (piece->sample)
		stack_parts(parts, piece->sample->user, sample_leaf(piece->sample),
			    piece->sample->stack);
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		wall_ns += ns[i];
	if (!wall_ns)
		return;
	names = frames_split((struct frames){ *parts, parts + 1 });
	in_message(sample, PROFILE_SAMPLE) {
		for (guint i = names->len; i--;)
			put_number(sample, SAMPLE_LOCATION, location_of(writer, names->pdata[i]));
		for (size_t i = 0; i < ARRAY_SIZE(types); i++)
			put_number(sample, SAMPLE_VALUE, ns[i]);
		put_number(sample, SAMPLE_VALUE, wall_ns);
		put_label(writer, "thread", piece->thread->comm);
		put_label(writer, "pid", format_label("%llu", piece->thread->pid).text);
		put_label(writer, "cgroup", piece->thread->cgroup);
		put_label(writer, "bucket", kst_bucket_name(piece->bucket));
		put_label(writer, "cause", cause);
	}
	g_string_append_len(writer->out, sample->str, (gssize)sample->len);
}

static u64 weight_of(const struct piece *piece)
{
	return piece->wait ? piece->wait->total_ns : piece->sample ? piece->sample->weight : 0;
}

/* Splits the portions among @pieces over the stacks there, so that nothing is lost to rounding. */
static void put_group(struct writer *writer, const struct piece *pieces, const struct piece *end)
{
	u64 ns[ARRAY_SIZE(types)] = {}, given[ARRAY_SIZE(types)] = {}, whole = 0, so_far = 0;
	const char *cause = NULL;

	for (const struct piece *piece = pieces; piece < end; piece++) {
		for (size_t i = 0; piece->portion && i < ARRAY_SIZE(types); i++)
			ns[i] += portion_ns(piece->portion, types[i].class);
		cause = piece->portion ? piece->portion->cause.name : cause;
		whole += weight_of(piece);
	}
	if (!whole)
		put_sample(writer, &(struct piece){ pieces->thread, pieces->bucket }, cause, ns);
	for (const struct piece *piece = pieces; whole && piece < end; piece++) {
		u64 part[ARRAY_SIZE(types)];

		so_far += weight_of(piece);
		for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
			part[i] = (u64)((__uint128_t)ns[i] * so_far / whole) - given[i];
			given[i] += part[i];
		}
		put_sample(writer, piece, cause, part);
	}
}

static int compare_keys(const void *a, const void *b)
{
	const struct piece *left = a, *right = b;

	return larger_first(right->thread, left->thread)	 ?:
		       larger_first(right->bucket, left->bucket) ?:
		       larger_first(right->cause, left->cause);
}

static GArray *find_pieces(const struct recording *recording)
{
	GArray *pieces = arena_array(sizeof(struct piece));
	const char *clock = samples_clock(recording);

	for_each_portion(portion, recording)
		add_row(pieces, struct piece, portion.thread, portion.bucket, portion.cause.id,
			memcpy(arena_new(struct portion, 1), &portion, sizeof(portion)));
	for_each_row(const struct wait, wait, recording->waits)
		add_row(pieces, struct piece, wait->thread, wait->reason, wait->cause.id,
			.wait = wait);
	for_each_row(const struct sample, sample, recording->samples) {
		enum kst_cause cause = plain_cause(sample->bucket).id;

		if (recording->has_causes && sample_in_interrupt(sample))
			cause = sample->context == KST_IN_SOFTIRQ ? KST_FOR_SOFTIRQ :
								    KST_FOR_HARDIRQ;
		if (sample->thread && sample->event == clock)
			add_row(pieces, struct piece, sample->thread, sample->bucket, cause,
				.sample = sample);
	}
	g_array_sort(pieces, compare_keys);
	return pieces;
}

static void put_type(struct writer *writer, const char *name)
{
	u64 type = string_of(writer, name), unit = string_of(writer, "nanoseconds");

	in_message(writer->out, PROFILE_SAMPLE_TYPE) {
		put_number(writer->out, TYPE_NAME, type);
		put_number(writer->out, TYPE_UNIT, unit);
	}
}

static void put_head(struct writer *writer)
{
	GString *out = writer->out;
	u64 file;

	string_of(writer, "");
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		put_type(writer, types[i].name);
	put_type(writer, "wall");
	put_number(out, PROFILE_DEFAULT_TYPE, string_of(writer, "wall"));
	put_number(out, PROFILE_TIME, status_get_u64(writer->recording->status, "start_time_ns"));
	put_number(out, PROFILE_DURATION, window_ns(writer->recording));
	/* It tells the reader that there are no symbols to look for. */
	file = string_of(writer, "[kstall]");
	in_message(out, PROFILE_MAPPING) {
		put_number(out, MAPPING_ID, 1);
		put_number(out, MAPPING_FILE, file);
		put_number(out, MAPPING_HAS_FUNCTIONS, true);
	}
}

/* Empties @text into the stream. */
static void compress_to(FILE *stream, z_stream *gzip, GString *text, int flush)
{
	guint8 buffer[65536];

	gzip->next_in = (guint8 *)text->str;
	gzip->avail_in = text->len;
	do {
		gzip->next_out = buffer;
		gzip->avail_out = sizeof(buffer);
		deflate(gzip, flush);
		fwrite(buffer, 1, sizeof(buffer) - gzip->avail_out, stream);
	} while (!gzip->avail_out);
	g_string_truncate(text, 0);
}

void pprof_write(FILE *stream, const struct recording *recording)
{
	struct writer writer = { recording, arena_string(""), arena_string(""),
				 arena_map(g_str_hash, g_str_equal),
				 arena_map(g_str_hash, g_str_equal) };
	const GArray *pieces = find_pieces(recording);
	const struct piece *first = (void *)pieces->data, *end = first + pieces->len;
	z_stream gzip = {};

	if (deflateInit2(&gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, 8, Z_DEFAULT_STRATEGY) !=
	    Z_OK)
		die("no memory to compress the profile; free some");
	put_head(&writer);
	for (const struct piece *next = first; first < end; first = next) {
		while (next < end && !compare_keys(first, next))
			next++;
		put_group(&writer, first, next);
		compress_to(stream, &gzip, writer.out, Z_NO_FLUSH);
	}
	compress_to(stream, &gzip, writer.out, Z_FINISH);
	deflateEnd(&gzip);
}
