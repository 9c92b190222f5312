/* SPDX-License-Identifier: GPL-2.0 */
/* The views of a recording. Each prints to stdout, as text or as JSON. */
#ifndef KSTALL_RENDER_VIEWS_H
#define KSTALL_RENDER_VIEWS_H

#include "recording/recording.h"

#define SCREEN_WIDTH 100

void why_print(const struct recording *recording);
void why_print_json(const struct recording *recording);

void threads_print(const struct recording *recording);
void threads_print_json(const struct recording *recording);

void locks_print(const struct recording *recording);
void locks_print_json(const struct recording *recording);

void worst_print(const struct recording *recording);
void worst_print_json(const struct recording *recording);

/* "5.01 s on 4 CPUs, Linux 6.12.9 x86_64", as far as @status says. The caller frees it. */
char *describe_window(const struct status *status);

#endif
