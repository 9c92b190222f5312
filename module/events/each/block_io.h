/* SPDX-License-Identifier: GPL-2.0 */
/* Each completed block request. */

/* clang-format off */
#ifdef CONFIG_BLOCK
KST_EVENT_NEEDS(block_io, BIT(KST_BLOCK_IO));

KST_INTERVAL_EVENT(block_io,
	TP_PROTO(const struct kst_subject *subject, u64 ns, u64 queue_ns, const char *disk,
		 const char *op, u32 bytes),
	TP_ARGS(subject, ns, queue_ns, disk, op, bytes),
	TP_STRUCT__entry(
		KST_THREAD_FIELDS
		__field(u32, bytes)
		KST_TIME_FIELDS
		__field(u64, queue_us)
		__array(char, disk, KST_DISK_NAME_LEN)
		__array(char, op, KST_WORD_LEN)
	),
	TP_fast_assign(
		KST_ASSIGN_SUBJECT(subject);
		KST_ASSIGN_TIME(ns);
		__entry->bytes = bytes;
		__entry->queue_us = kst_to_us(queue_ns);
		strscpy_pad(__entry->disk, disk, KST_DISK_NAME_LEN);
		strscpy_pad(__entry->op, op, KST_WORD_LEN);
	),
	TP_printk(KST_THREAD_FORMAT " us=%llu disk=%s op=%s bytes=%u queue_us=%llu",
		  KST_THREAD_ARGS, __entry->us, __entry->disk, __entry->op, __entry->bytes,
		  __entry->queue_us)
);
#endif
/* clang-format on */
