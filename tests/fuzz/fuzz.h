/* SPDX-License-Identifier: GPL-2.0 */
/* What the fuzz targets share. Whatever is wrong with a result aborts the run. */
#ifndef KSTALL_TEST_FUZZ_H
#define KSTALL_TEST_FUZZ_H

#include <stdint.h>

#include "recording/recording.h"

/* libFuzzer's interface, which has no header for C. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* Each target has one. Its data is the input as text, which it takes over. */
void fuzz_text(void *text);

/* Runs @job, up to a refusal. */
bool is_accepted(void (*job)(void *data), void *data);

/* These check and discard what has been written to stdout. */
void expect_text(void);
void expect_svg(void);

/* Draws @profile, writes it folded, and compares it with @other. */
void use_stacks(struct profile *profile, struct profile *other);

#endif
