// SPDX-License-Identifier: GPL-2.0
/*
 * A chain of frame records ends with a zero, but code without frame pointers can leave one there
 * too. So a stack is whole only if its last caller is code that starts a thread. The worker calls
 * this under the process's mmap_lock.
 */
#include <linux/auxvec.h>
#include <linux/highmem.h>

#include "compat/mm.h"
#include "user.h"

/* A thread makes its first call within this much code. */
#define START_BYTES 64

#ifdef CONFIG_X86

static bool has_syscall(const u8 *code)
{
	for (int i = 0; i < START_BYTES - 1; i++)
		if (code[i] == 0x0f && code[i + 1] == 0x05)
			return true;
	return false;
}

/* A direct call has five bytes, and an indirect one two to seven. */
static bool ends_in_call(const u8 *code)
{
	return code[START_BYTES - 5] == 0xe8 || memchr(code + START_BYTES - 7, 0xff, 6);
}

#else

static bool has_syscall(const u32 *code)
{
	for (int i = 0; i < START_BYTES / sizeof(*code); i++)
		if (code[i] == 0xd4000001) /* svc #0 */
			return true;
	return false;
}

/* bl, or blr with or without authentication */
static bool ends_in_call(const u32 *code)
{
	u32 last = code[START_BYTES / sizeof(*code) - 1];

	return (last & 0xfc000000) == 0x94000000 || (last & 0xfefff000) == 0xd63f0000;
}

#endif

static unsigned long auxiliary(const struct mm_struct *mm, unsigned long type)
{
	for (int i = 0; i < AT_VECTOR_SIZE - 1 && mm->saved_auxv[i]; i += 2)
		if (mm->saved_auxv[i] == type)
			return mm->saved_auxv[i + 1];
	return 0;
}

/* Up to the first page that is not in memory: reading it in would disturb what is measured. */
size_t kst_read_resident(struct mm_struct *mm, unsigned long address, void *to, size_t size)
{
	size_t done = 0;

	while (done < size) {
		size_t offset = offset_in_page(address + done);
		size_t part = min(size - done, PAGE_SIZE - offset);
		struct page *page = kst_resident_page(mm, address + done - offset);

		if (!page)
			break;
		memcpy_from_page(to + done, page, offset, part);
		put_page(page);
		done += part;
	}
	return done;
}

/* @address is the last byte of a call, as a stack has it. */
bool kst_is_root(struct mm_struct *mm, unsigned long address)
{
	const struct vm_area_struct *loader = vma_lookup(mm, auxiliary(mm, AT_BASE));
	const struct vm_area_struct *vma = vma_lookup(mm, address);
	u32 code[START_BYTES / sizeof(u32)];

	if (address - auxiliary(mm, AT_ENTRY) < START_BYTES)
		return true;
	/* The kernel does not keep the dynamic loader's entry. */
	if (loader && vma && vma->vm_file && vma->vm_file == loader->vm_file)
		return true;
	if (kst_read_resident(mm, address + 1 - sizeof(code), code, sizeof(code)) != sizeof(code))
		return false;
	/* It follows clone(), or a runtime such as Go's has planted the address. */
	return has_syscall((void *)code) || !ends_in_call((void *)code);
}
