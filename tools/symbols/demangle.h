/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_SYMBOLS_DEMANGLE_H
#define KSTALL_SYMBOLS_DEMANGLE_H

#include "symbols/symbols.h"

/* A copy of @name, spelled out if it is of C++ or Rust and within the limits. */
char *demangle(const char *name);

#endif
