// SPDX-License-Identifier: GPL-2.0
/*
 * An interrupt that was held back arrives one instruction after the STI that
 * let it in. Code can't be decoded backwards, and STI's single byte is also a
 * common operand, so it takes the padding after it, or a lock function, to be sure.
 */
#include <linux/spinlock.h>
#include <linux/uaccess.h>

#include <asm/nops.h>

#include "unmask.h"

#define STI 0xfb
/* The longest instruction after an STI that is recognised. */
#define MAX_SHADOW 10

/* Opcodes after which STI's byte names two registers, as in "mov %rdi,%rbx". */
static bool takes_registers(u8 opcode)
{
	static const u8 opcodes[] = { 0x01, 0x09, 0x21, 0x29, 0x31, 0x39, 0x63,
				      0x80, 0x81, 0x83, 0x85, 0x89, 0xc1 };

	return memchr(opcodes, opcode, sizeof(opcodes));
}

/* What is left of a paravirtual call once STI has been patched over it. */
static bool is_padding(const u8 *code, size_t length)
{
	static const u8 nops[][5] = {
		{ BYTES_NOP1 }, { BYTES_NOP2 }, { BYTES_NOP3 }, { BYTES_NOP4 }, { BYTES_NOP5 },
	};

	return length <= ARRAY_SIZE(nops) && !memcmp(code, nops[length - 1], length);
}

enum kst_unmask kst_unmask_before(unsigned long ip)
{
	enum kst_unmask holding = KST_UNMASK_NO;
	u8 code[16];

	if (copy_from_kernel_nofault(code, (void *)ip - sizeof(code), sizeof(code)))
		return KST_UNMASK_NO;

	for (size_t length = 1; length <= MAX_SHADOW; length++) {
		const u8 *shadow = code + sizeof(code) - length;

		/* Before 0xff, it is far more often part of a negative offset. */
		if (shadow[-1] != STI || shadow[0] == 0xff)
			continue;
		/* The branch around an STI can be as long as such an opcode. */
		if (takes_registers(shadow[-2]) && (shadow[-3] & 0xf0) != 0x70)
			continue;
		if (is_padding(shadow, length) || in_lock_functions(ip))
			return KST_UNMASK_YES;
		holding = KST_UNMASK_MAYBE;
	}
	return holding;
}

bool kst_irqs_were_off(struct pt_regs *regs)
{
	return !(regs->flags & X86_EFLAGS_IF);
}
