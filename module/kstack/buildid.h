/* SPDX-License-Identifier: GPL-2.0 */
/* Finds a build id among an ELF file's notes. */
#ifndef KSTALL_KSTACK_BUILDID_H
#define KSTALL_KSTACK_BUILDID_H

#include <linux/types.h>

#define KST_BUILD_ID_LEN 65

bool kst_build_id(char text[KST_BUILD_ID_LEN], const void *notes, ssize_t size);

#endif
