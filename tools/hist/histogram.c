// SPDX-License-Identifier: GPL-2.0
#include "hist/histogram.h"

#define HEADING "# trigger info: hist:"
#define CLOSING "} hitcount:"
#define MAX_KEYS 3
/* Two triggers of the kernel's largest size. */
#define MAX_ENTRIES (2 << 17)
/* A string key can hold line breaks. */
#define MAX_ENTRY_LINES 256
#define MAX_LINE_KIB 64
/* Linux 6.1 prints a negative key as unsigned. Further below 2^64 lie the kernel's addresses. */
#define MAX_SEEMING_NEGATIVE (1 << 23)

/*
 * The kernel's buckets know no sign, so a signed field takes two triggers, whose filters end in a
 * test of it. Each is a part of the file, as are those for values above 2^63 and for cut waits.
 */
enum half {
	WHOLE,
	ABOVE_ZERO,
	FROM_ZERO,
	THE_REST
};

struct parser {
	struct histogram *histogram;
	const char *wanted;
	enum field_kind kind;
	guint32 seen; /* a bit for each part so far, by its half and its tops */
	bool is_split; /* so more parts may follow */
	bool is_filtered;

	/* Of the present part. */
	char *keys[MAX_KEYS];
	int nr_keys;
	int drawn;
	enum scale scale;
	enum half half;
	unsigned int tops; /* a bit for each key that is above 2^63 */
	enum cut cut; /* or NR_CUTS */
	u64 entries;
	bool open;
};

const char *field_unit(const char *field)
{
	static const char *const units[] = { "us", "ns", "bytes" };
	const char *last = strrchr(field, '_');

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (!strcmp(last ? last + 1 : field, units[i]))
			return units[i];
	return NULL;
}

/* For when the event's format is not at hand. */
static bool field_sounds_signed(const char *field)
{
	return !strcmp(field, "retval") || !strcmp(field, "ret");
}

/* The values of "@name=" in a trigger, for g_strfreev(). */
static char **attribute(const char *trigger, const char *name)
{
	const char *start = strstr(trigger, name) ? strstr(trigger, name) + strlen(name) : "";

	return g_strsplit(text_of("%.*s", (int)strcspn(start, ": "), start), ",", -1);
}

static enum scale scale_of(const char *modifier)
{
	if (!modifier || !strcmp(modifier, "usecs"))
		return SCALE_EXACT;
	if (g_str_has_prefix(modifier, "buckets"))
		return SCALE_LINEAR;
	return strcmp(modifier, "log2") ? SCALE_NAMES : SCALE_LOG2;
}

static void read_keys(struct parser *parser, const char *trigger)
{
	g_auto(GStrv) keys = attribute(trigger, "keys=");

	parser->drawn = -1;
	parser->scale = SCALE_NAMES;
	parser->nr_keys = (int)g_strv_length(keys);
	if (!*keys || parser->nr_keys > MAX_KEYS)
		refuse("the trigger has no keys, or too many; save the file again");
	for (int i = 0; keys[i]; i++) {
		const char *name = text_of("%.*s", (int)strcspn(keys[i], "."), keys[i]);
		const char *modifier = strchr(keys[i], '.') ? strchr(keys[i], '.') + 1 : NULL;
		enum scale scale = scale_of(modifier);

		if (!*name)
			refuse("a key of the trigger has no name; save the file again");
		if (g_str_has_suffix(name, "stacktrace") || !g_strcmp0(modifier, "stacktrace"))
			refuse("a stack is among the keys; 'kstall flame' draws stacks");
		parser->keys[i] = (char *)cleaned(name);
		if (parser->wanted ? !strcmp(parser->keys[i], parser->wanted) :
				     scale <= SCALE_LINEAR || parser->scale > SCALE_LINEAR) {
			parser->drawn = i;
			parser->scale = parser->kind == FIELD_STRING ? SCALE_NAMES : scale;
		}
	}
	if (parser->drawn < 0)
		refuse("'%s' is not a key; choose from %s", parser->wanted,
		       intern_take(g_strjoinv(",", keys)));
}

/* The value that best gives a mean: the field itself, its finer twin, or else the first. */
static const char *choose_sum(const char *trigger, const char *field)
{
	g_auto(GStrv) values = attribute(trigger, "vals=");
	const char *chosen = NULL;

	for (char **name = values; *name; name++) {
		if (!**name || strpbrk(*name, ".$") || !strcmp(*name, "hitcount"))
			continue;
		if (!chosen || !strcmp(*name, field) ||
		    (!strcmp(*name, "ns") && !strcmp(field, "us")))
			chosen = cleaned(*name);
	}
	return chosen;
}

static enum half half_of(const char *trigger, const char *field)
{
	static const struct {
		const char *test;
		enum half half;
	} tests[] = {
		{ ">", ABOVE_ZERO }, { ">=", FROM_ZERO }, { "<=", THE_REST }, { "<", THE_REST }
	};

	/* The test binds only if every "||" before it is in parentheses. */
	if (g_strrstr(trigger, "||") && !strstr(g_strrstr(trigger, "||"), ") && "))
		return WHOLE;
	for (size_t i = 0; i < ARRAY_SIZE(tests); i++)
		if (strstr(trigger, text_of(" %s %s 0 [", field, tests[i].test)))
			return tests[i].half;
	return WHOLE;
}

static const char *other_keys(const struct parser *parser, char *const *words,
			      const char *separator)
{
	GString *list = g_string_new(NULL);

	for (int i = 0, used = 0; i < parser->nr_keys; i++)
		if (i != parser->drawn)
			say(list, "%s%s", used++ ? separator : "", words[i]);
	return intern_take(text_clean(g_string_free(list, false)));
}

/* The tests that the tool adds to a filter follow the user's own, which is in parentheses. */
static const char *own_tests(const char *trigger)
{
	const char *tests = strrchr(trigger, ')') ?: trigger;

	return strstr(tests, "||") ? "" : tests;
}

static void begin_part(struct parser *parser, const char *trigger)
{
	struct histogram *histogram = parser->histogram;
	const char *tests = own_tests(trigger), *field, *by;
	bool is_split, fits;
	guint32 bit;

	if (strstr(trigger, ":nohitcount"))
		refuse("the trigger hides its counts; set it without nohitcount");
	read_keys(parser, trigger);
	field = parser->keys[parser->drawn] ?: "";
	by = other_keys(parser, parser->keys, ",");
	parser->half = half_of(trigger, field);
	parser->tops = 0;
	for (int i = 0; i < parser->nr_keys; i++)
		if (strstr(tests, text_of(" %s > " TOP_OF_LOG2 " ", parser->keys[i])))
			parser->tops |= 1U << i;
	parser->entries = 0;
	parser->open = true;
	fits = !strcmp(field, histogram->field ?: "") && !strcmp(by, histogram->by ?: "");

	parser->cut = NR_CUTS;
	if (parser->seen && strstr(tests, " census ") && !g_strcmp0(histogram->summed, "ns") &&
	    (fits || (!*by && !strcmp(field, histogram->field ?: "")))) {
		parser->cut = strstr(tests, " census == 0 ") ? CUT_BEGAN_BEFORE : CUT_UNFINISHED;
		histogram->has_cuts = true;
		histogram->unfiltered |= parser->is_filtered && !strstr(trigger, " if (");
		return;
	}

	is_split = parser->half != WHOLE || strstr(tests, TOP_OF_LOG2);
	bit = 1U << ((parser->half == THE_REST) << MAX_KEYS | parser->tops);
	if (parser->seen && (!fits || !is_split || !parser->is_split || parser->seen & bit))
		refuse("it holds several histograms; keep one of them");
	if (!parser->seen || parser->half != THE_REST) {
		histogram->field = field;
		histogram->by = *by ? by : NULL;
		histogram->summed = choose_sum(trigger, field);
		histogram->scale = parser->scale;
	}
	if (parser->kind == FIELD_UNKNOWN &&
	    (field_sounds_signed(field) || parser->half == THE_REST))
		parser->kind = FIELD_SIGNED;
	parser->seen |= bit;
	parser->is_split = is_split;
	parser->is_filtered = strstr(trigger, " if (");
}

/* Reads the number that follows @label in @text, up to a space. */
static bool number_after(const char *text, const char *label, u64 *value)
{
	const char *start = strstr(text, label);
	g_autofree char *word = NULL;

	if (!start)
		return false;
	start += strlen(label);
	start += strspn(start, " \t");
	word = g_strndup(start, strcspn(start, " \t"));
	return text_to_u64(word, value);
}

static bool read_bounds(const struct parser *parser, char *text, struct bucket *bucket)
{
	bool negative = *text == '-';
	char *dash = strchr(text, '-');
	u64 low, high;

	switch (parser->scale) {
	case SCALE_LOG2:
		/* The kernel rounds up: 2^k stands for the values above 2^(k-1), up to 2^k. */
		if (!number_after(text, "~ 2^", &high) || high > 64)
			return false;
		bucket->low = high ? (s128)BIT_ULL(high - 1) + 1 : parser->half == ABOVE_ZERO;
		bucket->high = high < 64 ? BIT_ULL(high) : G_MAXUINT64;
		return true;
	case SCALE_LINEAR:
		if (!dash)
			return false;
		*dash = '\0';
		if (!number_after(text, "~", &low) || !text_to_u64(dash + 1, &high) ||
		    (high < low && low < BIT_ULL(63)))
			return false;
		bucket->low = low;
		/* The last bucket's end wraps around. */
		bucket->high = high < low ? G_MAXUINT64 : high;
		return true;
	case SCALE_EXACT:
		if (!text_to_u64(text + negative, &low) || (negative && low > BIT_ULL(63)))
			return false;
		if (negative)
			bucket->low = -(s128)low;
		else if (parser->kind == FIELD_SIGNED ||
			 (parser->kind == FIELD_UNKNOWN && -low < MAX_SEEMING_NEGATIVE))
			bucket->low = (gint64)low;
		else
			bucket->low = low;
		bucket->high = bucket->low;
		return true;
	default:
		return false;
	}
}

/* Closes up the padding, and drops the address that comes before a symbol. */
static char *tidy(char *value)
{
	char *out = g_strstrip(value), *symbol = strstr(value, "] ");

	if (symbol && g_str_has_prefix(value, "[ffff"))
		return symbol + 2;
	for (const char *in = value; *in; in++)
		if (*in != ' ' || (in[1] != ' ' && out[-1] != '['))
			*out++ = *in;
	*out = '\0';
	return value;
}

/* From the right, where the numbers are: a string can look like any other key. */
static bool split_keys(const struct parser *parser, char *text, char **values)
{
	g_assert(parser->nr_keys > 0);
	for (int i = parser->nr_keys - 1; i >= 0; i--) {
		const char *label = text_of("%s %s:", i ? "," : "{", parser->keys[i]);
		char *start = i ? g_strrstr(text, label) : strstr(text, label);

		if (!start)
			return false;
		*start = '\0';
		values[i] = tidy(start + strlen(label));
	}
	return true;
}

static bool read_entry(struct parser *parser, char *text)
{
	struct histogram *histogram = parser->histogram;
	char *closing = g_strrstr(text, CLOSING), *values[MAX_KEYS];
	struct bucket bucket = {};
	char top[] = "~ 2^64";

	if (!closing || !number_after(closing, CLOSING, &bucket.count) ||
	    (histogram->summed &&
	     !number_after(closing, text_of(" %s:", histogram->summed), &bucket.sum)))
		return false;
	*closing = '\0';
	if (!split_keys(parser, text, values))
		return false;

	for (int i = 0; i < parser->nr_keys; i++)
		if (parser->tops & 1U << i && g_str_has_prefix(values[i], "~ 2^"))
			values[i] = top;
	if (parser->cut != NR_CUTS) {
		bucket.cut_count[parser->cut] = bucket.count;
		bucket.cut_ns[parser->cut] = bucket.sum;
		bucket.count = bucket.sum = 0;
	}

	bucket.group = histogram->by && parser->nr_keys == 1 ? "[unknown]" :
							       other_keys(parser, values, " ");
	bucket.name = intern(text_clean(values[parser->drawn]));
	if (!read_bounds(parser, values[parser->drawn], &bucket)) {
		if (parser->scale <= SCALE_LINEAR || parser->half != WHOLE)
			return false;
		histogram->scale = SCALE_NAMES;
	}
	g_array_append_val(histogram->buckets, bucket);
	parser->entries++;
	return true;
}

static void add_entry(struct parser *parser, const char *line, char **rest)
{
	g_autoptr(GString) entry = g_string_new(line);
	const char *more = line;

	if (parser->histogram->buckets->len == MAX_ENTRIES)
		refuse("it has more than the limit of %d entries; no kernel writes that",
		       MAX_ENTRIES);
	for (int i = 0; i < MAX_ENTRY_LINES && !strstr(more, CLOSING) && *rest; i++) {
		more = text_next_line(rest);
		say(entry, "_%s", more);
	}
	if (!read_entry(parser, entry->str))
		refuse("cannot read the entry '%.100s'; save the file again", line);
}

static void read_line(struct parser *parser, const char *line, char **rest)
{
	u64 number;

	if (strlen(line) > MAX_LINE_KIB << 10)
		refuse("a line is longer than the limit of %d KiB; no kernel writes that",
		       MAX_LINE_KIB);
	if (!parser->open) {
		if (g_str_has_prefix(line, HEADING))
			begin_part(parser, line);
	} else if (*line == '{') {
		add_entry(parser, line, rest);
	} else if (number_after(line, "Entries:", &number) && number != parser->entries) {
		refuse("it has %llu of its %llu entries; save the file again", parser->entries,
		       number);
	} else if (number_after(line, "Dropped:", &number)) {
		parser->histogram->dropped += number;
		parser->open = false;
	}
}

static int bucket_compare(const void *a, const void *b)
{
	const struct bucket *left = a, *right = b;

	return strverscmp(left->group, right->group)			   ?:
		       (left->low > right->low) - (left->low < right->low) ?:
		       strverscmp(left->name, right->name);
}

void buckets_merge(GArray *buckets)
{
	struct bucket *last = NULL;
	guint kept = 0;

	g_array_sort(buckets, bucket_compare);
	for_each_row(struct bucket, bucket, buckets) {
		if (last && !bucket_compare(last, bucket)) {
			last->count += bucket->count;
			last->sum += bucket->sum;
			for (int cut = 0; cut < NR_CUTS; cut++) {
				last->cut_count[cut] += bucket->cut_count[cut];
				last->cut_ns[cut] += bucket->cut_ns[cut];
			}
		} else {
			last = &g_array_index(buckets, struct bucket, kept++);
			*last = *bucket;
		}
	}
	g_array_set_size(buckets, kept);
}

struct histogram *histogram_parse(char *text, const char *field, enum field_kind kind)
{
	g_autoptr(GArray) buckets = g_array_new(false, false, sizeof(struct bucket));
	struct histogram histogram = { .buckets = buckets };
	struct parser parser = { &histogram, field, kind, .seen = 0 };
	u64 total = 0;

	for (const char *line; (line = text_next_line(&text));)
		read_line(&parser, line, &text);
	if (!parser.seen)
		refuse("it has no '# trigger info' line; give an event's whole hist file");
	if (parser.open)
		refuse("it ends before its totals; save the whole file");

	/* In a saved file, it may take the last entry to show that the key is not a number. */
	for_each_row(struct bucket, bucket, buckets) {
		if (__builtin_add_overflow(total, bucket->count, &total))
			refuse("its counts pass the limit of 64 bits; save the file again");
		if (histogram.scale == SCALE_NAMES)
			bucket->low = bucket->high = 0;
		else
			bucket->name = "";
	}
	/* Keys can differ only in bytes that were cleaned away. */
	buckets_merge(g_steal_pointer(&buckets));
	return g_memdup2(&histogram, sizeof(histogram));
}

struct histogram *histogram_since(const struct histogram *now, const struct histogram *before,
				  bool whole_run)
{
	struct histogram *gain = g_memdup2(now, sizeof(*now));

	gain->buckets = g_array_new(false, false, sizeof(struct bucket));
	gain->dropped -= before && !whole_run ? before->dropped : 0;
	gain->missed -= before && !whole_run ? before->missed : 0;
	for_each_row(const struct bucket, bucket, now->buckets) {
		struct bucket change = *bucket;
		guint at;

		if (before && g_array_binary_search(before->buckets, bucket, bucket_compare, &at)) {
			const struct bucket *old =
				&g_array_index(before->buckets, struct bucket, at);

			change.count -= whole_run ? 0 : old->count;
			change.sum -= whole_run ? 0 : old->sum;
			for (int cut = whole_run ? CUT_UNFINISHED : 0; cut < NR_CUTS; cut++) {
				change.cut_count[cut] -= old->cut_count[cut];
				change.cut_ns[cut] -= old->cut_ns[cut];
			}
		}
		if (!bucket_is_empty(&change))
			g_array_append_val(gain->buckets, change);
	}
	return gain;
}

void histogram_free(struct histogram *histogram)
{
	if (!histogram)
		return;
	g_array_unref(histogram->buckets);
	g_free(histogram);
}
