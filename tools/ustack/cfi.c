// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>

#include "ustack/ustack.h"

/* The row of the unwind table for @address, to be freed, or NULL. */
static Dwarf_Frame *row_at(u64 address, Dwarf_Addr *bias)
{
	struct binary *binary = binary_spot(address).binary;
	Dwarf_Frame *row;
	Dwarf_CFI *table;

	if (!binary)
		return NULL;
	table = dwfl_module_eh_cfi(binary->module, bias);
	if (table && !dwarf_cfi_addrframe(table, address - *bias, &row))
		return row;
	table = dwfl_module_dwarf_cfi(binary->module, bias);
	return table && !dwarf_cfi_addrframe(table, address - *bias, &row) ? row : NULL;
}

bool cfi_covers(u64 address)
{
	g_autofree Dwarf_Frame *row = row_at(address, &(Dwarf_Addr){ 0 });

	return row;
}

bool cfi_has_no_caller(u64 address)
{
	g_autofree Dwarf_Frame *row = row_at(address, &(Dwarf_Addr){ 0 });
	Dwarf_Op room[3], *rule = NULL;
	size_t length = 1;

	if (row)
		dwarf_frame_register(row, dwarf_frame_info(row, NULL, NULL, NULL), room, &rule,
				     &length);
	return !length && rule;
}

/* False unless the register is unchanged, or saved at an @offset from the caller's stack pointer. */
static bool find_saved(Dwarf_Frame *row, int reg, int *offset)
{
	Dwarf_Op room[3], *rule;
	size_t length;

	if (dwarf_frame_register(row, reg, room, &rule, &length))
		return false;
	if (length != 2 || rule[0].atom != DW_OP_call_frame_cfa ||
	    rule[1].atom != DW_OP_plus_uconst)
		return !length && !rule;
	*offset = (int)rule[1].number;
	return *offset && (u64)*offset == rule[1].number;
}

/* After DW_CFA_restore_state, libdw gives the start of the row that was remembered. Its ends are right. */
static u64 true_start(u64 start, u64 address)
{
	while (start < address) {
		Dwarf_Addr bias, end = 0;
		g_autofree Dwarf_Frame *row = row_at(start, &bias);

		if (!row || dwarf_frame_info(row, NULL, &end, NULL) < 0 || end + bias <= start)
			return address;
		if (end + bias > address)
			break;
		start = end + bias;
	}
	return MIN(start, address);
}

struct rule cfi_rule(u64 address)
{
	Dwarf_Addr bias, start, end;
	g_autofree Dwarf_Frame *row = row_at(address, &bias);
	struct spot spot = binary_spot(address);
	struct rule rule = { .binary = spot.binary };
	bool is_signal = false;
	size_t length;
	Dwarf_Op *cfa;

	if (!row ||
	    !find_saved(row, dwarf_frame_info(row, &start, &end, &is_signal), &rule.caller_at) ||
	    is_signal || !find_saved(row, FP_REG, &rule.fp_at) ||
	    dwarf_frame_cfa(row, &cfa, &length) || length != 1 || cfa->atom != DW_OP_bregx ||
	    cfa->number2 > G_MAXINT || (cfa->number != SP_REG && cfa->number != FP_REG))
		return (struct rule){};
	rule.size = (int)cfa->number2;
	rule.hangs_on_fp = cfa->number == FP_REG;
	rule.start = spot.offset + true_start(start + bias, address) - address;
	rule.end = spot.offset + end + bias - address;
	return rule;
}
