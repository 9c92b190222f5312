/* SPDX-License-Identifier: GPL-2.0 */
/* The result of kstall scale as text, JSON and a picture. @growth is NULL without a ledger. */
#ifndef KSTALL_SCALE_VIEW_H
#define KSTALL_SCALE_VIEW_H

#include <stdio.h>

#include "scale/growth.h"
#include "scale/job.h"
#include "scale/usl.h"

void scale_print(const struct scaling *scaling, enum job job, const struct growth *growth);
void scale_print_json(const struct scaling *scaling, enum job job, const struct growth *growth);

/* @title is clean text. */
void scale_plot(FILE *stream, const struct scaling *scaling, const char *title);

#endif
