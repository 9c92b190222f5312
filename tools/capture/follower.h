/* SPDX-License-Identifier: GPL-2.0 */
/* A thread that follows mappings and unwinds the module's copies of user stacks during a run. */
#ifndef KSTALL_CAPTURE_FOLLOWER_H
#define KSTALL_CAPTURE_FOLLOWER_H

#include "capture/target.h"
#include "ustack/rewrite.h"

struct follower;

/* Call it before the window opens. Until follower_finish(), tools/user/ is the thread's alone. */
struct follower *follower_start(const struct run *run, enum unwinder unwinder);

/* Call it once the window has closed. Frees @follower, and returns what it did. */
struct unwinding follower_finish(struct follower *follower);

#endif
