// SPDX-License-Identifier: GPL-2.0
#include <kstall/buckets.h>

#include "util/json.h"

#define MAX_DEPTH 16

static char closers[MAX_DEPTH];
static int depth;
static bool is_empty, is_one_line;

void json_use_lines(void)
{
	is_one_line = true;
}

static void break_line(void)
{
	if (!is_one_line)
		printf("\n%*s", 2 * depth, "");
}

struct json_object *json_of_string(const char *value)
{
	return value ? json_object_new_string(value) : NULL;
}

struct json_object *json_of_double(double value)
{
	return isfinite(value) ?
		       json_object_new_double_s(value, format_label("%.10g", value).text) :
		       NULL;
}

struct json_object *json_of_integer(__int128 value)
{
	return value < 0 ? json_object_new_int64((gint64)value) :
			   json_object_new_uint64((u64)value);
}

static void put(struct json_object *value, const char *after)
{
	printf("%s%s", json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE),
	       after);
	json_object_put(value);
}

static void put_key(const char *key)
{
	if (depth) {
		fputs(is_empty ? "" : ",", stdout);
		break_line();
	}
	if (key)
		put(json_of_string(key), ": ");
	is_empty = false;
}

void json_open(const char *key, const char *brackets)
{
	put_key(key);
	putchar(brackets[0]);
	closers[depth++] = brackets[1];
	is_empty = true;
}

bool json_is_empty(void)
{
	return is_empty;
}

void json_close(void)
{
	depth--;
	break_line();
	printf("%c%s", closers[depth], depth ? "" : "\n");
	is_empty = false;
}

void json_put(const struct json_member *members, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (members[i].is_present) {
			put_key(members[i].key);
			put(members[i].value, "");
		}
	}
}

void json_buckets(const u64 *bucket_ns)
{
	for (int i = 0; i < KST_NR_BUCKETS; i++)
		json_keys(KEY(text_of("%s_ns", kst_bucket_name(i)), bucket_ns[i]));
}
