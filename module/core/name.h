/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KSTALL_CORE_NAME_H
#define KSTALL_CORE_NAME_H

#include "base.h"

#define KST_NAME_LEN 16

/* A thread's name, zero-padded so that it compares and hashes as two words. */
union kst_name {
	char text[KST_NAME_LEN];
	u64 words[2];
};

#define KST_NAME(literal) ((union kst_name){ .text = literal })

static inline bool kst_name_equal(const union kst_name *a, const union kst_name *b)
{
	return a->words[0] == b->words[0] && a->words[1] == b->words[1];
}

void kst_text_printable(char *text);
void kst_text_field(char *text);
union kst_name kst_name_printable(const char *comm);
union kst_name kst_name_field(union kst_name name);

#endif
