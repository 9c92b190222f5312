/* SPDX-License-Identifier: GPL-2.0 */
/* Shorthand for building JSON with json-c. Strings must be clean (see util/text.h). */
#ifndef KSTALL_UTIL_JSON_H
#define KSTALL_UTIL_JSON_H

#include <json.h>

#include "util/base.h"

void json_set_u64(struct json_object *object, const char *key, u64 value);
void json_set_double(struct json_object *object, const char *key, double value);
void json_set_bool(struct json_object *object, const char *key, bool value);

/* A NULL @value gives null, as does a double that is not finite. */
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
