/* SPDX-License-Identifier: GPL-2.0 */
/* Holders, wakers and preemptors, as the views name them. */
#ifndef KSTALL_RENDER_PARTY_H
#define KSTALL_RENDER_PARTY_H

#include "recording/culprits.h"
#include "util/json.h"

struct party_label {
	char text[160];
};

/* "writer-1 (pid 412)", or "[irq]" */
struct party_label format_party(struct party party);

/* Adds an object with pid and comm, and returns it; or null and NULL if @party has no comm. */
struct json_object *json_set_party(struct json_object *object, const char *key, struct party party);

#endif
