// SPDX-License-Identifier: GPL-2.0
/* Kernel functions whose instructions and page faults are known in advance. */
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/uaccess.h>

#include "plant.h"

/* That many million instructions. */
static void plant_instructions(unsigned int millions)
{
	unsigned long turns = millions * 500000ul;

	if (turns)
		asm volatile(COUNT_DOWN : "+r"(turns) : : "cc");
}

/* That many faults. Each page is a mapping of its own, so that no fault brings in a second. */
static void plant_faults(unsigned int pages)
{
	for (; pages; pages--) {
		unsigned long address = vm_mmap(NULL, 0, PAGE_SIZE, PROT_READ | PROT_WRITE,
						MAP_PRIVATE | MAP_ANONYMOUS, 0);
		char __user *page = (char __user *)address;

		if (WARN_ON(IS_ERR_VALUE(address) || !user_access_begin(page, 1)))
			return;
		/* Unlike put_user(), this is inline on every architecture. */
		unsafe_put_user(1, page, done);
done:
		user_access_end();
		vm_munmap(address, PAGE_SIZE);
	}
}

const struct plant counted_plants[] = {
	{ "instructions", plant_instructions },
	{ "faults", plant_faults },
	{},
};
