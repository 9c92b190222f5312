/* SPDX-License-Identifier: GPL-2.0 */
/* A histogram as bars or as JSON, on stdout. */
#ifndef KSTALL_RENDER_HISTOGRAM_H
#define KSTALL_RENDER_HISTOGRAM_H

#include "recording/histogram.h"

void histogram_print(const struct histogram *histogram, const char *title);
void histogram_print_json(const struct histogram *histogram, const char *name);

#endif
