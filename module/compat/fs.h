/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_COMPAT_FS_H
#define KSTALL_COMPAT_FS_H

#include <linux/fs.h>
#include <linux/kernfs.h>
#if KST_HAS_FILELOCK_H
#include <linux/filelock.h>
#endif

/* The part of a file lock that says whose it is, and the name of a field in there. */
#if KST_HAS_FILE_LOCK_CORE
#define kst_file_lock file_lock_core
#define KST_FL(field) flc_##field
#else
#define kst_file_lock file_lock
#define KST_FL(field) fl_##field
#endif

/* Under RCU. */
static inline const char *kst_kernfs_name(const struct kernfs_node *node)
{
	return (__force const char *)READ_ONCE(node->name);
}

#endif
