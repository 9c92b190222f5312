/* SPDX-License-Identifier: GPL-2.0 */
/* Constants of the recording format; see Documentation/snapshot.md. */
#ifndef KSTALL_SNAPSHOT_H
#define KSTALL_SNAPSHOT_H

#define KST_VERSION "0.2.0"

#define KST_SNAPSHOT_BEGIN "kstall-snapshot"
#define KST_SNAPSHOT_END "kstall-end"
#define KST_SNAPSHOT_VERSION 1

#endif
