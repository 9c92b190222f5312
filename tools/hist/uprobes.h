/* SPDX-License-Identifier: GPL-2.0 */
/* Times user code: two uprobes, and hist triggers that pair them into a synthetic event. */
#ifndef KSTALL_HIST_UPROBES_H
#define KSTALL_HIST_UPROBES_H

#include "hist/plan.h"

struct user_probe;

/* @spec is a function's symbol, or two USDT probes as BEGIN,END. NULL if @path lacks them. */
struct user_probe *user_probe_find(const char *path, const char *spec, GError **error);

/* The same from PATH:SPEC, but dies. */
struct user_probe *user_probe_parse(const char *text);

/* The steps that make the plan's event fire: its dynamic events, their triggers, and the probes. */
void user_probe_define(struct plan *plan);
void user_probe_pair(struct plan *plan);
void user_probe_attach(const struct plan *plan, const struct run *run);

#endif
