/* SPDX-License-Identifier: GPL-2.0 */
/* The trace events. This is read once for each stage of defining them; include events.h. */
#include "each/block_io.h"
#include "each/fault.h"
#include "each/freeze.h"
#include "each/func.h"
#include "each/irq.h"
#include "each/lock.h"
#include "each/offcpu.h"
#include "each/reclaim.h"
#include "each/runq.h"
#include "each/sample.h"
#include "each/slice.h"
