/* SPDX-License-Identifier: GPL-2.0 */
/* The causes of the largest stalls, for the why view. */
#ifndef KSTALL_RENDER_CHAINS_H
#define KSTALL_RENDER_CHAINS_H

#include "analysis/chain.h"
#include "util/json.h"

/* Adds @lines for the screen, to be freed: the first chain, and others while there is room. */
void chains_in_words(GPtrArray *lines, const struct summary *summary);

/* The sentence for the hop at @index. The caller frees it. */
char *hop_in_words(const struct chain *chain, int index);

void chains_add_json(struct json_object *array, const struct summary *summary);

#endif
