// SPDX-License-Identifier: GPL-2.0
#include "util/json.h"

#include <kstall/buckets.h>
#include <math.h>
#include <stdio.h>

struct json_object *json_of_string(const char *value)
{
	return value ? json_object_new_string(value) : NULL;
}

struct json_object *json_of_double(double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(text, sizeof(text), "%.10g", value);
	return isfinite(value) ? json_object_new_double_s(value, text) : NULL;
}

struct json_object *json_of_integer(__int128 value)
{
	return value < 0 ? json_object_new_int64((gint64)value) :
			   json_object_new_uint64((u64)value);
}

struct json_object *json_of_json(struct json_object *value)
{
	return value;
}

struct json_object *json_set_members(struct json_object *object, const struct json_member *members,
				     size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (members[i].key)
			json_object_object_add(object, members[i].key, members[i].value);
	return object;
}

static struct json_object *set(struct json_object *object, const char *key,
			       struct json_object *value)
{
	json_object_object_add(object, key, value);
	return value;
}

void json_set_u64(struct json_object *object, const char *key, u64 value)
{
	set(object, key, json_object_new_uint64(value));
}

void json_set_double(struct json_object *object, const char *key, double value)
{
	json_set(object, KEY(key, value));
}

void json_set_bool(struct json_object *object, const char *key, bool value)
{
	set(object, key, json_object_new_boolean(value));
}

void json_set_string(struct json_object *object, const char *key, const char *value)
{
	set(object, key, value ? json_object_new_string(value) : NULL);
}

void json_set_buckets(struct json_object *object, const u64 *bucket_ns)
{
	for (int bucket = 0; bucket < KST_NR_BUCKETS; bucket++) {
		char key[KST_BUCKET_NAME_LEN + sizeof("_ns")];

		g_snprintf(key, sizeof(key), "%s_ns", kst_bucket_name(bucket));
		json_set(object, KEY(key, bucket_ns[bucket]));
	}
}

struct json_object *json_set_object(struct json_object *object, const char *key)
{
	return set(object, key, json_object_new_object());
}

struct json_object *json_set_array(struct json_object *object, const char *key)
{
	return set(object, key, json_object_new_array());
}

struct json_object *json_append_object(struct json_object *array)
{
	struct json_object *object = json_object_new_object();

	json_object_array_add(array, object);
	return object;
}

void json_print(struct json_object *document)
{
	int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
		    JSON_C_TO_STRING_NOSLASHESCAPE;

	puts(json_object_to_json_string_ext(document, style));
	json_object_put(document);
}
