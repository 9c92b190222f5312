// SPDX-License-Identifier: GPL-2.0
/* An interrupt that was held back arrives just after the instruction that let it in. */
#include <linux/uaccess.h>

#include "unmask.h"

/* A CPU may run this many instructions more before it takes the interrupt. */
#define SKID 4

#define INSN_MSR_DAIFCLR 0xd50340ff /* with the flags in bits 8 to 11 */
#define INSN_DAIF_I BIT(9)
#define INSN_MSR_DAIF 0xd51b4220 /* with the register in bits 0 to 4 */
#define INSN_MSR_PMR 0xd5184600 /* likewise */
#define INSN_NOP 0xd503201f
#define INSN_DSB_SY 0xd5033f9f
#define INSN_ISB 0xd5033fdf

static bool unmasks(u32 insn)
{
	if ((insn & ~GENMASK(11, 8)) == INSN_MSR_DAIFCLR)
		return insn & INSN_DAIF_I;
	insn &= ~GENMASK(4, 0);
	return insn == INSN_MSR_DAIF || insn == INSN_MSR_PMR;
}

enum kst_unmask kst_unmask_before(unsigned long ip)
{
	enum kst_unmask holding = KST_UNMASK_YES;
	__le32 code[SKID];

	if (copy_from_kernel_nofault(code, (void *)ip - sizeof(code), sizeof(code)))
		return KST_UNMASK_NO;

	for (int i = SKID - 1; i >= 0; i--) {
		u32 insn = le32_to_cpu(code[i]);

		if (unmasks(insn))
			return holding;
		if (insn != INSN_NOP && insn != INSN_DSB_SY && insn != INSN_ISB)
			holding = KST_UNMASK_MAYBE;
	}
	return KST_UNMASK_NO;
}

bool kst_irqs_were_off(struct pt_regs *regs)
{
	return !interrupts_enabled(regs);
}
