// SPDX-License-Identifier: GPL-2.0
/*
 * libdwfl has each binary at a made-up address (see symbols.h). So every word that it is given,
 * register or memory, is moved there if it points into the process's code.
 */
#include "ustack/ustack.h"

#define NR_REGS (NATIVE_MACHINE == EM_AARCH64 ? 32 : 16)
#define ANY_THREAD 1
/* The dynamic loader's first instructions have no unwind table, and no caller. */
#define ENTRY_CODE_BYTES 64
#define ENTRY_STACK_BYTES 64

struct walk {
	const struct kst_copy *copy;
	const struct layout *layout;
	struct binary **suspect;
	/* Where libdwfl starts. The registers have been handed over, and the address has not. */
	Dwarf_Word regs[NR_REGS];
	u64 pc;
	const __u64 *fresh_regs; /* as they were saved, until their frame has been taken */

	struct spot spots[TRACE_MAX_DEPTH];
	guint depth;
	u64 last_address;
	Dwarf_Word last_sp;
	GArray *learned;
	bool restarts;
};

/* Without a return address's signature. */
static u64 bare(const struct walk *walk, u64 address)
{
	return address & walk->copy->address_mask;
}

static const struct mapping *locate(const struct walk *walk, u64 address)
{
	return mapping_find(walk->layout->mappings, walk->layout->nr_mappings, walk->copy->time_ns,
			    bare(walk, address));
}

/* Code whose file can't be read keeps its address; libdwfl then tries its frame pointer. */
static u64 move_to_dwfl(struct walk *walk, const struct mapping *code, u64 address)
{
	struct binary *before = *walk->suspect;
	u64 moved;

	address = bare(walk, address);
	if (!code || !code->binary)
		return address;
	*walk->suspect = code->binary;
	moved = binary_address(code->binary, address - code->start + code->offset);
	*walk->suspect = before;
	return moved ?: address;
}

/* A word for libdwfl. Being a return address, it may lie just past the end of the code. */
static u64 hand_over(struct walk *walk, const __u64 *word)
{
	bool in_stack = *word - walk->copy->map.base <= KST_COPY_REACH;
	const struct mapping *code = in_stack ? NULL : locate(walk, *word - 1);

	return code ? move_to_dwfl(walk, code, *word - 1) + 1 : *word;
}

/* NULL unless the copy has @count words there. */
static const __u64 *find_words(const struct kst_copy *copy, u64 address, u64 count)
{
	const __u64 *first = kst_copy_word(&copy->map, copy->words, address);
	const __u64 *last = kst_copy_word(&copy->map, copy->words, address + --count * sizeof(u64));

	return first && last == first + count ? first : NULL;
}

static bool read_memory(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *result, void *data)
{
	struct walk *walk = data;
	const __u64 *word = find_words(walk->copy, address, 1);

	if (word)
		*result = hand_over(walk, word);
	return word;
}

static void start_from(struct walk *walk, const __u64 *regs, u64 pc)
{
	for (int i = 0; i < NR_REGS; i++)
		walk->regs[i] = hand_over(walk, &regs[i]);
	walk->pc = pc;
	walk->fresh_regs = regs;
}

static bool set_registers(Dwfl_Thread *thread, void *data)
{
	struct walk *walk = data;

	dwfl_thread_state_register_pc(thread, move_to_dwfl(walk, locate(walk, walk->pc), walk->pc));
	return dwfl_thread_state_registers(thread, 0, NR_REGS, walk->regs);
}

static pid_t next_thread(Dwfl *dwfl, void *data, void **thread_data)
{
	bool first = !*thread_data;

	*thread_data = data;
	return first ? ANY_THREAD : 0;
}

/* Has libdwfl start again in the caller of @frame, which returns to @word with that stack. */
static void restart_in_caller(struct walk *walk, Dwfl_Frame *frame, const __u64 *word, u64 sp)
{
	for (int i = 0; i < NR_REGS; i++)
		if (dwfl_frame_reg(frame, i, &walk->regs[i]))
			walk->regs[i] = 0;
	walk->regs[SP_REG] = sp;
	walk->pc = *word - 1;
	walk->restarts = true;
}

#ifdef __aarch64__
/* The vDSO's way back from a signal handler has no unwind table. Its frame has the registers. */
static bool step_over_signal(struct walk *walk, Dwfl_Frame *frame, u64 pc)
{
	static const guint32 sigreturn[] = { 0xd2801168, 0xd4000001 }; /* mov x8, #139; svc #0 */
	struct spot spot = binary_spot(pc);
	const __u64 *regs;
	const char *code;
	Dwarf_Word sp;
	size_t size;

	if (spot.binary != binary_vdso() || dwfl_frame_reg(frame, SP_REG, &sp))
		return false;
	code = elf_rawfile(spot.binary->elf, &size);
	regs = find_words(walk->copy,
			  sp + sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext.regs),
			  NR_REGS + 1);
	if (!regs || spot.offset + sizeof(sigreturn) > size ||
	    memcmp(code + spot.offset, sigreturn, sizeof(sigreturn)) != 0)
		return false;
	walk->spots[walk->depth - 1] = spot;
	start_from(walk, regs, regs[NR_REGS]);
	walk->restarts = true;
	return true;
}

/*
 * The vDSO, a PLT and a JIT's code have no unwind table. libdwfl would guess that such a function has
 * a frame record and nothing else on the stack, and that its link register still holds its caller.
 * That register is stale if it points into code without a table, which is then the function itself.
 * Only the vDSO is sure to keep frame pointers: elsewhere the record may be a distant caller's.
 */
static bool step_by_hand(struct walk *walk, Dwfl_Frame *frame, u64 pc, const __u64 *regs)
{
	const __u64 *record = NULL;
	Dwarf_Word fp = 0, caller;
	struct rule rule;
	bool has_pushed;
	u64 sp;

	if (step_over_signal(walk, frame, pc))
		return true;
	if (rule_at(walk->spots[walk->depth - 1]) || cfi_covers(walk->last_address))
		return false;
	if (!dwfl_frame_reg(frame, FP_REG, &fp) && fp >= walk->last_sp)
		record = find_words(walk->copy, fp, 2);
	caller = record ? hand_over(walk, &record[1]) : 0;
	has_pushed = regs && record && caller == walk->regs[LINK_REG];
	if (regs && !has_pushed && cfi_covers(walk->regs[LINK_REG] - 1)) {
		caller = walk->regs[LINK_REG];
		restart_in_caller(walk, frame, &regs[LINK_REG], walk->last_sp);
	} else if (has_pushed || (record && walk->spots[walk->depth - 1].binary == binary_vdso())) {
		restart_in_caller(walk, frame, &record[1], fp + 2 * sizeof(u64));
		walk->regs[FP_REG] = hand_over(walk, &record[0]);
	} else {
		return true;
	}
	/* The caller's table says how far its stack pointer lies from its frame record. */
	rule = cfi_rule(caller - 1);
	sp = walk->regs[FP_REG] - rule.fp_at - rule.size;
	if (rule.fp_at && !rule.hangs_on_fp && sp > walk->regs[SP_REG] &&
	    find_words(walk->copy, walk->regs[FP_REG], 2))
		walk->regs[SP_REG] = sp;
	return true;
}
#else
/*
 * Python names its functions by calling its interpreter through copies of one stub, which has neither
 * an unwind table nor a frame record. Its return address is the second word of its frame.
 */
static bool step_by_hand(struct walk *walk, Dwfl_Frame *frame, u64 pc, const __u64 *regs)
{
	const struct binary *callee = walk->depth > 1 ? walk->spots[walk->depth - 2].binary : NULL;
	const __u64 *word = find_words(walk->copy, walk->last_sp + sizeof(u64), 1);
	const struct mapping *caller;
	Dwarf_Word fp;

	if (walk->spots[walk->depth - 1].binary || !word || !callee ||
	    !strstr(callee->path, "python"))
		return false;
	caller = locate(walk, *word);
	if (!caller || caller->binary != callee ||
	    (!dwfl_frame_reg(frame, FP_REG, &fp) && fp == walk->last_sp))
		return false;
	restart_in_caller(walk, frame, word, walk->last_sp + 2 * sizeof(u64));
	return true;
}
#endif

static const __u64 *find_record(const struct kst_copy *copy, u64 address)
{
	const struct kst_copy_record *end = (void *)&copy->words[copy->nr_words];

	for (const struct kst_copy_record *record = end - copy->map.nr_records; record < end;
	     record++)
		if (record->address == address)
			return record->words;
	return find_words(copy, address, 2);
}

/* Go's tables leave the frame pointer alone, so it may still be that of a frame already taken. */
static void follow_goroutine(struct walk *walk, Dwfl_Frame *frame)
{
	const struct kst_copy *copy = walk->copy;
	const __u64 *record;
	Dwarf_Word fp;

	if (dwfl_frame_reg(frame, FP_REG, &fp))
		return;
	for (guint i = walk->depth; i < TRACE_MAX_DEPTH && (record = find_record(copy, fp)); i++) {
		bool is_taken = fp >= copy->map.base && fp < walk->last_sp;
		u64 caller = hand_over(walk, &record[1]) - 1;

		fp = record[0];
		if (is_taken)
			continue;
		if (!binary_spot(caller).binary)
			return;
		walk->spots[walk->depth++] = binary_spot(caller);
		walk->last_address = caller;
		if (go_role_at(caller) == GO_ROOT)
			return;
	}
}

static void learn(struct walk *walk, struct rule rule)
{
	if (rule_keep(&rule))
		g_array_append_val(walk->learned, rule);
}

static int take_frame(Dwfl_Frame *frame, void *data)
{
	struct walk *walk = data;
	enum go_role role;
	struct spot spot;
	bool is_exact;
	Dwarf_Addr pc;

	if (walk->depth == TRACE_MAX_DEPTH || !dwfl_frame_pc(frame, &pc, NULL))
		return DWARF_CB_ABORT;
	/* To tell whether the address is exact, libdwfl reads this frame's rules. */
	*walk->suspect = binary_spot(pc).binary;
	if (!dwfl_frame_pc(frame, &pc, &is_exact))
		return DWARF_CB_ABORT;
	spot = binary_spot(pc - !is_exact);
	if (!spot.binary && !locate(walk, spot.offset))
		return DWARF_CB_ABORT;
	if (dwfl_frame_reg(frame, SP_REG, &walk->last_sp))
		walk->last_sp = 0;
	walk->spots[walk->depth++] = spot;
	walk->last_address = pc - !is_exact;
	role = go_role_at(walk->last_address);
	if (role == GO_SWITCH)
		follow_goroutine(walk, frame);
	if (role != GO_NONE)
		return DWARF_CB_ABORT;
	if (step_by_hand(walk, frame, pc, g_steal_pointer(&walk->fresh_regs)))
		return DWARF_CB_ABORT;
	if (spot.binary && !rule_at(spot))
		learn(walk, cfi_rule(walk->last_address));
	return DWARF_CB_OK;
}

/* libdwfl ends without complaint also where it could not read a return address. */
static bool is_outermost(const struct walk *walk)
{
	u64 address = walk->last_address, top = walk->copy->map.end;
	struct binary *binary = binary_spot(address).binary;
	GElf_Ehdr header;

	if (!binary)
		return false;
	/* Another function may follow the entry closely, but not at the very top of the stack. */
	if (gelf_getehdr(binary->elf, &header) && header.e_entry &&
	    address - binary->bias - header.e_entry < ENTRY_CODE_BYTES &&
	    walk->last_sp + ENTRY_STACK_BYTES - top <= 2 * ENTRY_STACK_BYTES)
		return true;
	return go_role_at(address) == GO_ROOT || cfi_has_no_caller(address);
}

static void learn_root(struct walk *walk)
{
	struct spot spot = binary_spot(walk->last_address);

	learn(walk, (struct rule){ spot.binary, spot.offset, spot.offset + 1, .is_root = true });
}

static void attach(struct walk *walk)
{
	static const Dwfl_Thread_Callbacks callbacks = {
		.next_thread = next_thread,
		.memory_read = read_memory,
		.set_initial_registers = set_registers,
	};
	/* It only tells libdwfl the architecture. */
	static Elf64_Ehdr header = {
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
			     EV_CURRENT },
		.e_machine = NATIVE_MACHINE,
	};

	debuginfo_for_unwinding = true;
	elf_version(EV_CURRENT);
	if (!dwfl_attach_state(binaries_dwfl(), elf_memory((char *)&header, sizeof(header)),
			       ANY_THREAD, &callbacks, walk))
		die("libdwfl cannot unwind here: %s; record with --unwind fp", dwfl_errmsg(-1));
}

const struct trace *unwind(const struct kst_copy *copy, const struct layout *layout,
			   struct binary **suspect, GArray *learned)
{
	static struct walk walk;
	const struct trace *trace;

	if (!walk.copy)
		attach(&walk);

	walk.copy = copy;
	walk.layout = layout;
	walk.suspect = suspect;
	walk.depth = 0;
	walk.learned = learned;
	walk.last_address = 0;
	start_from(&walk, copy->regs, copy->pc);
	do {
		walk.restarts = false;
		dwfl_getthread_frames(binaries_dwfl(), ANY_THREAD, take_frame, &walk);
	} while (walk.restarts);

	trace = trace_intern(walk.spots, walk.depth, is_outermost(&walk));
	if (trace->whole)
		learn_root(&walk);
	*suspect = NULL;
	return trace;
}
