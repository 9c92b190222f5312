/* SPDX-License-Identifier: GPL-2.0 */
/* Records one window. */
#ifndef KSTALL_CAPTURE_RECORDER_H
#define KSTALL_CAPTURE_RECORDER_H

#include "capture/target.h"
#include "recording/recording.h"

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

#endif
