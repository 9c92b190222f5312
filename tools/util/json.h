/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Shorthand for building JSON with json-c. Strings must be clean (see util/text.h).
 *
 *	json_append(array, KEY("comm", comm), KEY("waker", json_new(KEY("pid", pid))));
 */
#ifndef KSTALL_UTIL_JSON_H
#define KSTALL_UTIL_JSON_H

#include <json.h>

#include "util/base.h"

struct json_member {
	const char *key; /* NULL: the member is left out */
	struct json_object *value;
};

/* A NULL string gives null, as does a double that is not finite. */
struct json_object *json_of_string(const char *value);
struct json_object *json_of_double(double value);
struct json_object *json_of_integer(__int128 value);
struct json_object *json_of_json(struct json_object *value);

/* clang-format off */
#define json_of(value) _Generic((value),					\
	char *: json_of_string, const char *: json_of_string,			\
	double: json_of_double, bool: json_object_new_boolean,			\
	struct json_object *: json_of_json, default: json_of_integer)(value)
/* clang-format on */

/* The value's type chooses its form. To C, "true" and "a == b" are integers: cast them to bool. */
#define KEY(key, value) ((struct json_member){ key, json_of(value) })

/* Without @condition the key is left out, and @value is not evaluated. */
#define KEY_IF(condition, key, value) ((condition) ? KEY(key, value) : (struct json_member){})

/* These take one KEY() or more, and return the object that got them. */
#define json_set(object, ...)                                            \
	json_set_members(object, (struct json_member[]){ __VA_ARGS__ },  \
			 sizeof((struct json_member[]){ __VA_ARGS__ }) / \
				 sizeof(struct json_member))
#define json_new(...) json_set(json_object_new_object(), __VA_ARGS__)
#define json_append(array, ...) json_set(json_append_object(array), __VA_ARGS__)

struct json_object *json_set_members(struct json_object *object, const struct json_member *members,
				     size_t count);

void json_set_u64(struct json_object *object, const char *key, u64 value);
void json_set_double(struct json_object *object, const char *key, double value);
void json_set_bool(struct json_object *object, const char *key, bool value);
void json_set_string(struct json_object *object, const char *key, const char *value);

/* A key such as "io_ns" for each bucket. */
void json_set_buckets(struct json_object *object, const u64 *bucket_ns);

/* These add an empty container and return it. */
struct json_object *json_set_object(struct json_object *object, const char *key);
struct json_object *json_set_array(struct json_object *object, const char *key);
struct json_object *json_append_object(struct json_object *array);

/* Prints @document to stdout, and frees it. */
void json_print(struct json_object *document);

#endif
