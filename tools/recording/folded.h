/* SPDX-License-Identifier: GPL-2.0 */
/* Folded stacks, as flame graph tools exchange them: "root;caller;leaf weight" on each line. */
#ifndef KSTALL_RECORDING_FOLDED_H
#define KSTALL_RECORDING_FOLDED_H

#include "recording/profile.h"
#include "util/output.h"

/* One line for each stack. */
void folded_write(struct output *output, const struct profile *profile);

/*
 * Takes over @text, also when it fails. Blank lines and "# " comments are skipped. So are prompts
 * and banners above and below the stacks, which ->nr_ignored counts.
 */
struct profile *folded_parse(char *text, GError **error);

#endif
