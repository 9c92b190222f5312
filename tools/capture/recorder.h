/* SPDX-License-Identifier: GPL-2.0 */
/* Records one window. */
#ifndef KSTALL_CAPTURE_RECORDER_H
#define KSTALL_CAPTURE_RECORDER_H

#include "capture/target.h"
#include "recording/recording.h"

struct recorder {
	const struct target *target;
	const char *collect; /* NULL: all */
	const char *output; /* NULL: save nothing */
	bool keep_stdout_clean;
	const char *events; /* NULL: as the module has it */
	const char *unwind; /* NULL: auto, if user stacks are collected */
};

/* Runs the target and saves the snapshot, or dies. @exit_status is what the tool is to exit with. */
struct recording *recorder_run(const struct recorder *recorder, int *exit_status);

/* For a command that drives the run itself: before target_start(), and after target_wait(). */
void recorder_open_window(const struct run *run, const char *collect);
struct recording *recorder_read_window(void);

#endif
