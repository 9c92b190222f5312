/* SPDX-License-Identifier: GPL-2.0 */
/* The files in debugfs. Process context. */
#ifndef KSTALL_TABLES_DEBUGFS_H
#define KSTALL_TABLES_DEBUGFS_H

void kst_debugfs_init(void);
void kst_debugfs_exit(void);

#endif
