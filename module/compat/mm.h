/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_COMPAT_MM_H
#define KSTALL_COMPAT_MM_H

#include <linux/fs.h>
#include <linux/mm.h>

/* A reference to the page at @address, or NULL unless it is in memory. Under mmap_lock. */
static inline struct page *kst_resident_page(struct mm_struct *mm, unsigned long address)
{
	struct page *page;
	long got;

#if !KST_HAS_GUP_VMAS
	got = get_user_pages_remote(mm, address, 1, FOLL_NOFAULT, &page, NULL);
#else
	got = get_user_pages_remote(mm, address, 1, FOLL_NOFAULT, &page, NULL, NULL);
#endif
	return got == 1 ? page : NULL;
}

/* The path that the process opened, where overlayfs has mapped another. */
static inline const struct path *kst_mapped_path(struct file *file)
{
#if KST_HAS_FILE_USER_PATH
	return file_user_path(file);
#else
	return &file->f_path;
#endif
}

#endif
