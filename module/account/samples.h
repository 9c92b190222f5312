/* SPDX-License-Identifier: GPL-2.0 */
/* Books a sample of the current task. Any context, NMI included. */
#ifndef KSTALL_ACCOUNT_SAMPLES_H
#define KSTALL_ACCOUNT_SAMPLES_H

#include <linux/ptrace.h>

#include "core/sources.h"

void kst_book_sample(struct kst_sample *sample, struct pt_regs *regs);

#endif
