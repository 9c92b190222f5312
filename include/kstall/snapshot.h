/* SPDX-License-Identifier: GPL-2.0 */
/* Constants of the recording format; see Documentation/formats.md. */
#ifndef KSTALL_SNAPSHOT_H
#define KSTALL_SNAPSHOT_H

#include <linux/types.h>

#define KST_VERSION "0.2.0"

#define KST_SNAPSHOT_BEGIN "kstall-snapshot"
#define KST_SNAPSHOT_END "kstall-end"
#define KST_SNAPSHOT_VERSION 1

/* The last section, which has a row for each of the others. */
#define KST_CHECKSUMS "checksums"
#define KST_CHECKSUM_COLUMNS " section checksum"
#define KST_CHECKSUM_START 0x811c9dc5u

/* FNV-1a, of a line without its white space, which a terminal may change, and then a newline. */
static inline __u32 kst_checksum_line(__u32 sum, const char *line, unsigned long length)
{
	const __u32 prime = 0x01000193;

	for (const char *end = line + length; line < end; line++)
		if ((__u8)*line > ' ')
			sum = (sum ^ (__u8)*line) * prime;
	return (sum ^ '\n') * prime;
}

#endif
