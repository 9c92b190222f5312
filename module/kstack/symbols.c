// SPDX-License-Identifier: GPL-2.0
/* Spells stacks out, folded. Process context. */
#include <linux/module.h>
#include <linux/siphash.h>
#include <linux/slab.h>

#include "names.h"
#include "symbols.h"

static const char lost_text[] = "[lost]";

/* Frames that are only there because something is being traced. */
static bool is_machinery(const char *symbol)
{
	static const char *const prefixes[] = {
		"__traceiter_",		"__do_trace_",	  "trace_contention_", "trace_sched_",
		"ftrace_caller",	"ftrace_regs_",	  "return_to_handler", "arch_rethook_",
		"kretprobe_trampoline", "__kretprobe_tr", "__switch_to",
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (str_has_prefix(symbol, prefixes[i]))
			return true;
	return false;
}

/* The frame's name, in @symbol or elsewhere, or NULL to leave it out. */
static const char *frame_name(unsigned long frame, char symbol[KST_SYMBOL_LEN])
{
	if (frame == KST_FRAME_CUT)
		return "[truncated]";
	if (frame == KST_FRAME_IRQS_OFF)
		return "[irqs-off]";
	if (frame == KST_FRAME_USER)
		return "[user]";

	/* A call can be a function's last instruction, and then returns into the next one. */
	if (within_module(frame - 1, THIS_MODULE))
		return NULL;
	kst_name_at(frame - 1, symbol, KST_SYMBOL_LEN);
	if (!*symbol)
		return "[unknown]";
	return is_machinery(symbol) ? NULL : symbol;
}

static void spell(const struct kst_depot *depot, const struct kst_stack *stack, char *buffer)
{
	char symbol[KST_SYMBOL_LEN];
	size_t length = 0;

	for (int i = stack->depth - 1; i >= 0; i--) {
		const char *name = frame_name(depot->frames[stack->first + i], symbol);

		if (name)
			length += scnprintf(buffer + length, KST_STACK_TEXT_LEN - length, "%s%s",
					    length ? ";" : "", name);
	}
	if (!length)
		strscpy(buffer, "[unknown]", KST_STACK_TEXT_LEN);
}

static void reverse_bytes(char *start, char *end)
{
	for (end--; start < end; start++, end--)
		swap(*start, *end);
}

static void reverse_frames(char *text)
{
	char *end = text + strlen(text);

	reverse_bytes(text, end);
	while (text < end) {
		char *stop = strchrnul(text, ';');

		reverse_bytes(text, stop);
		text = stop + 1;
	}
}

/* The frames joined by ';', in @buffer (of KST_STACK_TEXT_LEN bytes) or elsewhere. */
const char *kst_stack_text(struct kst_stacks *stacks, u32 id, enum kst_order order, char *buffer)
{
	static const char *const stand_ins[KST_FIRST_STACK] = {
		[KST_STACK_LOST] = lost_text,
		[KST_STACK_SHORT] = "[short]",
		[KST_STACK_NEW] = "[new]",
	};
	const struct kst_stack *stack;
	const char *kept;

	if (id < KST_FIRST_STACK)
		return stand_ins[id];
	stack = kst_depot_stack(&stacks->depot, id);
	if (!stack)
		return stand_ins[KST_STACK_LOST];

	spell(&stacks->depot, stack, buffer);
	/* Looked at last: if a module went during the spelling, its names were kept before. */
	kept = smp_load_acquire(&stack->text);
	if (kept)
		strscpy(buffer, kept, KST_STACK_TEXT_LEN);
	if (order == KST_LEAF_FIRST)
		reverse_frames(buffer);
	return buffer;
}

/* Equal for stacks that read the same, such as two calls from one function. */
u64 kst_stack_text_hash(struct kst_stacks *stacks, u32 id, char *buffer)
{
	struct kst_stack *stack = id < KST_FIRST_STACK ? NULL : kst_depot_stack(&stacks->depot, id);
	const char *text;

	if (!stack)
		return id;
	if (!READ_ONCE(stack->text_hash)) {
		text = kst_stack_text(stacks, id, KST_ROOT_FIRST, buffer);
		WRITE_ONCE(stack->text_hash, siphash(text, strlen(text), &(siphash_key_t){}));
	}
	return READ_ONCE(stack->text_hash);
}

static bool passes_through(const struct kst_depot *depot, const struct kst_stack *stack,
			   const struct module *module, bool init_only)
{
	for (int i = 0; i < stack->depth; i++) {
		unsigned long address = depot->frames[stack->first + i] - 1;

		if (kst_in_module(address, module, init_only))
			return true;
	}
	return false;
}

/* Spells out the stacks in code that is about to be freed, while it still has names. */
void kst_stacks_keep_names(struct kst_stacks *stacks, const struct module *module, bool init_only)
{
	struct kst_depot *depot = &stacks->depot;
	char *buffer = kmalloc(KST_STACK_TEXT_LEN, GFP_KERNEL | __GFP_NOWARN);

	for (u32 id = KST_FIRST_STACK; id < depot->end; id++) {
		struct kst_stack *stack = kst_depot_stack(depot, id);
		char *text = NULL;

		kst_relax(id);
		if (!stack || stack->text || !passes_through(depot, stack, module, init_only))
			continue;
		if (buffer) {
			spell(depot, stack, buffer);
			text = kstrdup(buffer, GFP_KERNEL);
		}
		/* Pairs with the acquire in kst_stack_text(). */
		smp_store_release(&stack->text, text ?: lost_text);
		kst_depot_retire(stack);
	}
	kfree(buffer);
}

/* Whether some of the stack's code has been freed, so that its addresses mean nothing now. */
bool kst_stack_is_retired(const struct kst_stacks *stacks, u32 id)
{
	return READ_ONCE(stacks->depot.stacks[id].text);
}

void kst_stack_free_text(struct kst_stack *stack)
{
	if (stack->text != lost_text)
		kfree(stack->text);
}
