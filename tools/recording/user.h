/* SPDX-License-Identifier: GPL-2.0 */
/* A recording's user stacks. user/names.h spells them out. */
#ifndef KSTALL_RECORDING_USER_H
#define KSTALL_RECORDING_USER_H

#include <kstall/user.h>

#include "recording/recording.h"

#define USER_MAX_DEPTH 1024

struct user_file {
	u64 id;
	const char *build_id; /* or NULL */
	const char *escaped_path;
	char *path; /* not clean */
	struct binary *binary; /* once it has been looked for */
};

struct user_frame {
	struct user_file *file;
	u64 offset;
};

/* What the recorder knew about a frame. */
struct user_symbol {
	u64 file_id;
	u64 offset;
	u64 start; /* an offset too */
	u64 size;
	const char *escaped_name;
};

struct user_stack {
	u64 id;
	u64 tgid;
	u64 seen_ns;
	u64 whole;
	const char *frames_text;
	struct user_frame *frames; /* leaf first; the lost stack has none */
	guint depth;
};

struct user_stacks {
	GArray *files;
	GArray *stacks;
	GArray *symbols;
	GHashTable *completed; /* samples' stacks, with the leaf's low bits */
	struct user_names *names; /* see user/names.c */
};

/* Comes before the sections that refer to user stacks. */
bool user_stacks_read(struct recording *recording, GError **error);
void user_stacks_free(struct user_stacks *user);

/* NULL for an id that has no row. */
const struct user_stack *user_stack_find(const struct recording *recording, u64 id);

/* Follows a reference. *@stack is NULL for the id 0. */
bool link_user_stack(const struct recording *recording, u64 id, const struct user_stack **stack,
		     GError **error);

/* The stack of a sample in user mode at @ip. */
const struct user_stack *user_stack_at(const struct recording *recording,
				       const struct user_stack *stack, u64 ip);

const struct user_symbol *user_symbol_find(const struct recording *recording,
					   struct user_frame frame);

#endif
