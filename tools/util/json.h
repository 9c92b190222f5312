/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Prints JSON to stdout as it goes, so that no document is ever in memory. Strings must be clean.
 * A key is NULL for a document, and in an array.
 *
 *	json_in_object(NULL) json_in_array("threads") json_item(NULL, KEY("pid", pid));
 */
#ifndef KSTALL_UTIL_JSON_H
#define KSTALL_UTIL_JSON_H

#include <json.h>

#include "util/util.h"

struct json_member {
	bool is_present;
	const char *key;
	struct json_object *value;
};

/* A NULL string gives null, as does a double that is not finite. */
struct json_object *json_of_string(const char *value);
struct json_object *json_of_double(double value);
struct json_object *json_of_integer(__int128 value);

/* The value's type chooses its form. To C, "true" and "a == b" are integers: cast them to bool. */
/* clang-format off */
#define KEY(key, value) ((struct json_member){ true, key, _Generic((value),	\
	char *: json_of_string, const char *: json_of_string, double: json_of_double, \
	bool: json_object_new_boolean, default: json_of_integer)(value) })
/* clang-format on */

/* Without @condition the key is left out, and @value is not evaluated. */
#define KEY_IF(condition, key, value) ((condition) ? KEY(key, value) : (struct json_member){})
#define NULL_KEY(key) KEY(key, (char *)NULL)

/* What the next statement prints goes into the container. */
#define json_in_object(key) for (json_open(key, "{}"); json_is_empty(); json_close())
#define json_in_array(key) for (json_open(key, "[]"); json_is_empty(); json_close())

/* An array with an object for each of a loop's turns. */
#define json_each_row(key, ...)           \
	json_in_array(key)                \
		for_each_row(__VA_ARGS__) \
			json_in_object(NULL)
#define json_each_entry(key, ...)           \
	json_in_array(key)                  \
		for_each_entry(__VA_ARGS__) \
			json_in_object(NULL)

/* These print one KEY() or more: into the open container, or as an object of their own. */
#define json_keys(...)                                  \
	json_put((struct json_member[]){ __VA_ARGS__ }, \
		 sizeof((struct json_member[]){ __VA_ARGS__ }) / sizeof(struct json_member))
#define json_item(key, ...) \
	json_in_object(key) \
	json_keys(__VA_ARGS__)

/* A key such as "io_ns" for each bucket. */
void json_buckets(const u64 *bucket_ns);

/* From now on, each document is one line. */
void json_use_lines(void);

void json_open(const char *key, const char *brackets);
bool json_is_empty(void);
void json_close(void);
void json_put(const struct json_member *members, size_t count);

#endif
