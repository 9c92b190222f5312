/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Spells out a recording's user stacks. A name that the recording lacks is looked up on this
 * machine, in a file with the same build id. All text is clean, and lasts as long as the recording.
 */
#ifndef KSTALL_RECORDING_NAMES_H
#define KSTALL_RECORDING_NAMES_H

#include "recording/user.h"

#define TRUNCATED_FRAME "[truncated]"

struct user_function {
	const char *name; /* "FILE+0xOFFSET" if it has no size */
	const char *frames; /* the name, then any that are inlined there */
	u64 start; /* an offset into the file */
	u64 size;
};

/* Call it first, if at all. @sysroot may be NULL. */
void user_names_configure(const char *sysroot, bool inlined);
void user_names_free(struct user_names *names);

const struct user_function *user_function_at(const struct recording *recording,
					     struct user_frame frame);

/* How many frames, from the leaf, are in code. */
guint user_stack_sound_depth(const struct user_stack *stack);

/* Root first, joined by ';'. NULL for NULL. */
const char *user_stack_text(const struct recording *recording, const struct user_stack *stack);

/* The frames of @user, which may be NULL, and then those of @kernel. To be freed. */
char *whole_stack_text(const struct recording *recording, const struct user_stack *user,
		       const struct stack *kernel);

#endif
