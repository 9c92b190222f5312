/* SPDX-License-Identifier: GPL-2.0 */
/* Times user code: two uprobes, and hist triggers that pair them into a synthetic event. */
#ifndef KSTALL_CAPTURE_UPROBES_H
#define KSTALL_CAPTURE_UPROBES_H

#include "capture/plan.h"

struct user_probe;

/* @spec is a function's symbol, or two USDT probes as BEGIN,END. NULL if @path lacks them. */
struct user_probe *user_probe_find(const char *path, const char *spec, GError **error);

/* The same from PATH:SPEC, but dies. */
struct user_probe *user_probe_parse(const char *text);

/* Adds what makes the plan's event fire. With @intervals, that is from one call to the next. */
void user_probe_plan(const struct user_probe *probe, struct plan *plan, bool intervals);

#endif
