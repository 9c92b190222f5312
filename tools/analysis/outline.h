/* SPDX-License-Identifier: GPL-2.0 */
/* A kernel stack in one line: how the thread came in, and the last calls before it waited. */
#ifndef KSTALL_ANALYSIS_OUTLINE_H
#define KSTALL_ANALYSIS_OUTLINE_H

#include <stdbool.h>

#define OUTLINE_WIDTH 84

/* Such as "pwrite64() > ... > ext4_buffered_write_iter > down_write". The caller frees it. */
char *stack_outline(const char *frames, bool preempted);

/* The outline's last two steps, such as "ext4_buffered_write_iter > down_write". To be freed. */
char *stack_place(const char *frames);

/* Whether @frame is entry code or the scheduler. */
bool frame_is_plumbing(const char *frame);

/* The last of a user stack's @frames that fit on such a line after "from ". To be freed. */
char *user_stack_outline(const char *frames);

#endif
