/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The columns of a snapshot's sections, in their order. See Documentation/formats.md. Each is
 *
 *	C(its name, how the tool reads it, the member that the tool keeps it in)
 *
 * and "*_ns" stands for one for each bucket. An optional one is missing from older recordings.
 */
#ifndef KSTALL_COLUMNS_H
#define KSTALL_COLUMNS_H

/* As C, it makes a list's heading, with a space before each name. */
#define KST_COLUMN_NAME(name, ...) " " name

/* clang-format off */
#define KST_THREAD_COLUMNS(C)						\
	C("row", number, thread.row)					\
	C("pid", number, thread.pid)					\
	C("tgid", number, thread.tgid)					\
	C("threads", number, thread.nr_threads)				\
	C("exited", number, thread.exited)				\
	C("total_ns", amount, thread.total_ns)				\
	C("*_ns", part, thread.bucket_ns)				\
	C("comm", name, thread.comm)

#define KST_CGROUP_COLUMNS(C)						\
	C("row", thread, membership.thread)				\
	C("path", escaped, membership.path)

#define KST_STACK_COLUMNS(C)						\
	C("stack_id", number, stack.id)					\
	C("frames", text, stack.frames)

#define KST_WAIT_COLUMNS(C)						\
	C("row", thread, wait.thread)					\
	C("stack_id", stack, wait.stack)				\
	C("reason", reason, wait.reason)				\
	C("count", number, wait.count)					\
	C("total_ns", amount, wait.total_ns)				\
	C("user_stack_id", user_stack, wait.user, .optional = true)	\
	C("comm", name, wait.comm, .optional = true)	\
	C("cause", cause, wait.cause, .optional = true)	\
	C("object", object, wait.cause.object, .optional = true)

#define KST_CAUSE_COLUMNS(C)				\
	C("row", thread, portion.thread)			\
	C("cgroup_id", number, portion.cgroup_id)		\
	C("bucket", bucket, portion.bucket)		\
	C("cause", cause, portion.cause)		\
	C("object", object, portion.cause.object)		\
	C("count", number, portion.waits.count)		\
	C("total_ns", amount, portion.total_ns)		\
	C("max_ns", number, portion.waits.max_ns)		\
	C("woken_ns", number, portion.woken_ns)

#define KST_OWNER_COLUMNS(C)				\
	C("row", thread, ownership.thread)		\
	C("cause", cause, ownership.cause)		\
	C("object", object, ownership.cause.object)	\
	C("owner_pid", number, ownership.owner.pid)	\
	C("owner_comm", name, ownership.owner.comm)	\
	C("count", number, ownership.waits.count)	\
	C("total_ns", amount, ownership.total_ns)	\
	C("max_ns", number, ownership.waits.max_ns)\
	C("futex", text_or_dash, ownership.futex)

/* The table "dirtiers" has these too. */
#define KST_DIRTIER_COLUMNS(C)				\
	C("bytes", amount, dirtier.bytes)		\
	C("disk", object, dirtier.disk)			\
	C("pid", number, dirtier.writer.pid)		\
	C("comm", name, dirtier.writer.comm)

#define KST_WAKE_COLUMNS(C)						\
	C("row", thread, wake.wait.thread)				\
	C("stack_id", stack, wake.wait.stack)				\
	C("reason", reason, wake.wait.reason)				\
	C("waker_pid", number, wake.waker.pid)				\
	C("waker_comm", name, wake.waker.comm)				\
	C("waker_stack_id", stack, wake.waker_stack)			\
	C("count", number, wake.wait.count)				\
	C("total_ns", amount, wake.wait.total_ns)			\
	C("user_stack_id", user_stack, wake.wait.user, .optional = true)	\
	C("waker_user_stack_id", user_stack, wake.waker_user, .optional = true)	\
	C("comm", name, wake.wait.comm, .optional = true)

#define KST_PREEMPTOR_COLUMNS(C)					\
	C("row", thread_or_0, preemption.thread)			\
	C("by_pid", number, preemption.by.pid)				\
	C("by_comm", name, preemption.by.comm)				\
	C("total_ns", amount, preemption.total_ns)			\
	C("estimated_ns", number, preemption.estimated_ns)

#define KST_LOCK_COLUMNS(C)						\
	C("row", thread_or_0, lock_wait.thread)				\
	C("type", text, lock_wait.type)					\
	C("addr", text, lock_wait.addr)					\
	C("name", text, lock_wait.name)					\
	C("caller", text, lock_wait.caller)				\
	C("count", number, lock_wait.waits.count)			\
	C("total_ns", amount, lock_wait.total_ns)			\
	C("max_ns", number, lock_wait.waits.max_ns)			\
	C("max_waiters", number, lock_wait.waits.max_waiters)

#define KST_HOLDER_COLUMNS(C)						\
	C("addr", text, holding.addr)					\
	C("holder_pid", number, holding.holder.pid)			\
	C("holder_comm", name, holding.holder.comm)			\
	C("stack_id", stack_or_0, holding.stack)			\
	C("total_ns", amount, holding.total_ns)				\
	C("*_ns", part, holding.bucket_ns)

#define KST_FUTEX_COLUMNS(C)						\
	C("row", thread_or_0, futex_wait.thread)			\
	C("addr", text, futex_wait.addr)				\
	C("waker_pid", number, futex_wait.waker.pid)			\
	C("waker_comm", name, futex_wait.waker.comm)			\
	C("count", number, futex_wait.waits.count)			\
	C("total_ns", amount, futex_wait.total_ns)			\
	C("max_ns", number, futex_wait.waits.max_ns)

/* The table "worst" has these too. */
#define KST_STALL_COLUMNS(C)						\
	C("pid", number, stall.thread.pid)				\
	C("tgid", number, stall.tgid)					\
	C("reason", text, stall.reason)					\
	C("unfinished", number, stall.unfinished)			\
	C("waker_pid", number, stall.waker.pid)				\
	C("waker_comm", name, stall.waker.comm)				\
	C("holder_pid", number, stall.holder.pid)			\
	C("holder_comm", name, stall.holder.comm)			\
	C("holder_state", text, stall.holder_state)			\
	C("lock", text_or_dash, stall.lock)				\
	C("comm", name, stall.thread.comm)

#define KST_WORST_COLUMNS(C)						\
	C("total_ns", number, stall.total_ns)				\
	C("start_ns", number, stall.start_ns)				\
	KST_STALL_COLUMNS(C)						\
	C("stack_id", stack, stall.stack)		\
	C("cause", cause, stall.cause, .optional = true)	\
	C("object", object, stall.cause.object, .optional = true)

#define KST_OUTLIER_COLUMNS(C)						\
	C("total_ns", number, outlier.total_ns)				\
	C("usual_ns", number, outlier.usual_ns)				\
	C("start_ns", number, outlier.start_ns)				\
	C("pid", number, outlier.thread.pid)				\
	C("tgid", number, outlier.tgid)					\
	C("reason", reason, outlier.bucket)				\
	C("cause", cause, outlier.cause)				\
	C("object", object, outlier.cause.object)			\
	C("unfinished", number, outlier.unfinished)			\
	C("comm", name, outlier.thread.comm)				\
	C("stack_id", stack, outlier.stack)

#define KST_STRETCH_COLUMNS(C)						\
	C("pid", number, stretch.pid)					\
	C("start_ns", number, stretch.start_ns)				\
	C("ns", amount, stretch.ns)					\
	C("cpu", number, stretch.cpu)					\
	C("bucket", bucket, stretch.bucket)				\
	C("cause", cause, stretch.cause)				\
	C("object", object, stretch.cause.object)			\
	C("ending", ending, stretch.ending)				\
	C("by_pid", number, stretch.by)					\
	C("unfinished", number, stretch.unfinished)			\
	C("stack_id", number, stretch.stack)

#define KST_ALARM_COLUMNS(C)						\
	C("total_ns", number, outlier.total_ns)				\
	C("start_ns", number, outlier.start_ns)				\
	C("time_ns", number, outlier.time_ns)				\
	C("pid", number, outlier.thread.pid)				\
	C("tgid", number, outlier.tgid)					\
	C("bucket", bucket, outlier.bucket)				\
	C("cause", cause, outlier.cause)				\
	C("object", object, outlier.cause.object)			\
	C("unfinished", number, outlier.unfinished)			\
	C("comm", name, outlier.thread.comm)

#define KST_NAMING_COLUMNS(C)						\
	C("pid", number, naming.thread.pid)				\
	C("tgid", number, naming.tgid)					\
	C("until_ns", number, naming.until_ns)				\
	C("selected", number, naming.selected)				\
	C("exited", number, naming.exited)				\
	C("comm", name, naming.thread.comm)

#define KST_SAMPLE_COLUMNS(C)						\
	C("row", number, sample.row)					\
	C("stack_id", stack, sample.stack)				\
	C("event", event, sample.event)					\
	C("bucket", bucket, sample.bucket)				\
	C("context", context, sample.context)				\
	C("irqs", irqs, sample.irqs)					\
	C("count", number, sample.count)				\
	C("weight", amount, sample.weight)				\
	C("ip", address, sample.ip)					\
	C("object", text, sample.object)				\
	C("symbol", text, sample.symbol)				\
	C("user_stack_id", user_stack, sample.user, .optional = true)	\
	C("comm", name, sample.comm, .optional = true)

#define KST_OBJECT_COLUMNS(C)						\
	C("object", text, object.name)					\
	C("build_id", text_or_dash, object.build_id)

#define KST_USER_FILE_COLUMNS(C)					\
	C("file_id", number, user_file.id)				\
	C("build_id", text_or_dash, user_file.build_id)			\
	C("path", escaped, user_file.path)

#define KST_USER_STACK_COLUMNS(C)					\
	C("user_stack_id", number, user_stack.id)			\
	C("tgid", number, user_stack.tgid)				\
	C("seen_ns", number, user_stack.seen_ns)			\
	C("whole", number, user_stack.whole)				\
	C("frames", frames, user_stack)

#define KST_USER_SYMBOL_COLUMNS(C)					\
	C("file_id", file, user_function.at.file)			\
	C("offset", number, user_function.at.offset)			\
	C("start", number, user_function.start)				\
	C("size", number, user_function.size)				\
	C("name", text, user_function.recorded)
/* clang-format on */

#endif
