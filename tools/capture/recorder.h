/* SPDX-License-Identifier: GPL-2.0 */
/* Records one window. */
#ifndef KSTALL_CAPTURE_RECORDER_H
#define KSTALL_CAPTURE_RECORDER_H

#include "capture/capture.h"
#include "recording/recording.h"
#include "ustack/ustack.h"

/* recorder.c: records one window. */
struct recorded {
	struct recording *recording;
	int exit_status; /* that the tool is to end with */
	bool saved; /* where it was asked for; otherwise the user has been told where it is */
};

/* Runs the target and saves the snapshot. If that takes stdout, later output goes to stderr. */
struct recorded recorder_run(const struct options *options);

/* Dies unless the window is free, and keeps it so. It attaches no probe. */
void recorder_reserve_window(void);

/* For a command that drives the run itself: before target_start(), and after target_wait(). */
void recorder_open_window(const struct run *run, const char *collect);
struct recording *recorder_read_window(void);

/* follower.c: a thread that follows mappings and unwinds the module's copies of user stacks during a run. */

/* Call it before the window opens. Until follower_finish(), ustack/ is the thread's alone. */
void follower_start(const struct run *run, enum unwinder unwinder);

/* Call it once the window has closed. Returns what it did. */
struct unwinding follower_finish(void);

#endif
