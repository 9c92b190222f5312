/* SPDX-License-Identifier: GPL-2.0 */
/* Declares the trace events, and trace_NAME() to fire each. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM kstall

#if !defined(KSTALL_EVENTS_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define KSTALL_EVENTS_EVENTS_H

#include <linux/tracepoint.h>

#include "fields.h"

#include "list.h"

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH events
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE events
#include <trace/define_trace.h>
