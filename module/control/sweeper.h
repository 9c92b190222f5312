/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_CONTROL_SWEEPER_H
#define KSTALL_CONTROL_SWEEPER_H

#include "core/fold.h"

/* Makes room in the open window's depots, where they want it. Walker. */
void kst_sweep_depots(struct kst_ledger *ledger, kst_gone_fn *is_gone);

#endif
