/* SPDX-License-Identifier: GPL-2.0 */
/* A flame graph as one SVG, which needs its script only for zoom, search and the legend's switches. */
#ifndef KSTALL_RENDER_FLAME_H
#define KSTALL_RENDER_FLAME_H

#include <stdio.h>

#include "recording/profile.h"

/* The text of flame.js, which the Makefile compiles in. */
extern const char flame_script[];

/* @profile must not be empty. @title and @subtitle are clean text. */
void flame_write(FILE *stream, const struct profile *profile, const char *title,
		 const char *subtitle);

#endif
