// SPDX-License-Identifier: GPL-2.0
#include "labels.h"
#include "names.h"
#include "symbols.h"

#define PROBES 16
/* Values of kst_label.address that match nothing. */
#define RESERVED 1ul

void kst_labels_init(struct kst_label *labels)
{
	static const char *const fixed[KST_FIRST_LABEL] = {
		[KST_NO_LABEL] = "[unknown]",
		[KST_LABEL_MMAP_LOCK] = "mmap_lock",
		[KST_LABEL_RQ_LOCK] = "rq_lock",
		[KST_LABEL_LRU_LOCK] = "lru_lock",
		[KST_LABEL_ZONE_LOCK] = "zone_lock",
		[KST_LABEL_PAGE_TABLE_LOCK] = "page_table_lock",
	};

	for (int id = 0; id < KST_FIRST_LABEL; id++) {
		labels[id].address = RESERVED;
		strscpy(labels[id].text, fixed[id], KST_LABEL_LEN);
	}
}

/* The ids stay good, but whatever is loaded at these addresses next gets new ones. */
void kst_labels_retire(struct kst_label *labels, const struct module *module, bool init_only)
{
	for (int id = KST_FIRST_LABEL; id < KST_NR_LABELS; id++)
		if (kst_in_module(READ_ONCE(labels[id].address), module, init_only))
			WRITE_ONCE(labels[id].address, RESERVED);
}

static enum kst_role role_of(const char *name)
{
	static const struct {
		const char *prefix;
		enum kst_role role;
	} roles[] = {
		{ "raw_spin_rq_lock", KST_ROLE_TAKES_RQ_LOCK },
		{ "double_rq_lock", KST_ROLE_WRAPS_LOCK },
		{ "task_rq_lock", KST_ROLE_WRAPS_LOCK },
		{ "do_raw_", KST_ROLE_WRAPS_LOCK },
		{ "raw_spin_lock", KST_ROLE_WRAPS_LOCK },
		{ "rwsem_down_", KST_ROLE_WRAPS_LOCK },
		{ "down_read", KST_ROLE_WRAPS_LOCK },
		{ "down_write", KST_ROLE_WRAPS_LOCK },
		{ "percpu_down_", KST_ROLE_WRAPS_LOCK },
		{ "percpu_rwsem_wait", KST_ROLE_WRAPS_LOCK },
		{ "handle_softirqs", KST_ROLE_HANDLES_IRQ },
		{ "do_softirq", KST_ROLE_HANDLES_IRQ },
		{ "flush_smp_call_function_queue", KST_ROLE_HANDLES_IRQ },
		{ "sysvec_", KST_ROLE_HANDLES_IRQ },
		{ "common_interrupt", KST_ROLE_HANDLES_IRQ },
		{ "gic_handle_irq", KST_ROLE_HANDLES_IRQ },
		{ "call_on_irq_stack", KST_ROLE_HANDLES_IRQ },
		{ "do_interrupt_handler", KST_ROLE_HANDLES_IRQ },
		{ "irq_exit", KST_ROLE_HANDLES_IRQ },
		{ "preempt_", KST_ROLE_REOPENS },
		{ "traceiter_", KST_ROLE_REOPENS },
		{ "do_trace_", KST_ROLE_REOPENS },
		{ "trace_", KST_ROLE_REOPENS },
		{ "irqentry_exit", KST_ROLE_REOPENS },
		{ "raw_irqentry_", KST_ROLE_REOPENS },
		{ "dynamic_", KST_ROLE_REOPENS },
		{ "asm_sysvec_", KST_ROLE_REOPENS },
		{ "asm_common_", KST_ROLE_REOPENS },
		{ "exit_to_user_", KST_ROLE_REOPENS },
		{ "do_notify_resume", KST_ROLE_REOPENS },
		{ "arm64_preempt_", KST_ROLE_REOPENS },
		{ "el1_i", KST_ROLE_REOPENS },
		{ "el1h_", KST_ROLE_REOPENS },
		{ "el0_i", KST_ROLE_REOPENS },
		{ "el0t_64_irq", KST_ROLE_REOPENS },
		{ "cond_resched", KST_ROLE_REOPENS },
		{ "raw_spin_unlock", KST_ROLE_REOPENS },
		{ "tick_sched_timer", KST_ROLE_TICKS },
		{ "tick_nohz_handler", KST_ROLE_TICKS },
		{ "tick_nohz_highres_handler", KST_ROLE_TICKS },
	};

	/* Called by the IPI handler too, so not the outermost; the idle loop calls its twin. */
	if (str_has_prefix(name, "__flush_smp_call"))
		return KST_ROLE_NONE;
	name += strspn(name, "_");
	for (unsigned int i = 0; i < ARRAY_SIZE(roles); i++)
		if (kst_starts_with(name, roles[i].prefix))
			return roles[i].role;
	return KST_ROLE_NONE;
}

/* "name", or for a lock inside a structure "name+0x20". The lookup takes no lock. */
static noinline void fill(struct kst_label *label, unsigned long address, bool is_data)
{
	char *text = label->text;
	unsigned long offset = address - kst_name_at(address, text, KST_LABEL_LEN).start;
	size_t length = strlen(text);

	if (is_data && offset)
		length += scnprintf(text + length, KST_LABEL_LEN - length, "+%#lx", offset);
	memset(text + length, 0, KST_LABEL_LEN - length);
	label->role = is_data ? KST_ROLE_NONE : role_of(text);
	/* Whoever finds the address sees the text. */
	smp_store_release(&label->address, address);
}

static u16 find(unsigned long address, bool is_data)
{
	u32 home = kst_hash_slot(kst_hash_add(0, address), KST_NR_LABELS - 1);

	for (u32 probe = 0; probe < PROBES; probe++) {
		u16 id = (home + probe) % KST_NR_LABELS;
		struct kst_label *label = &kst_labels[id];
		/* Pairs with the release in fill(). */
		unsigned long seen = smp_load_acquire(&label->address);

		if (!seen && !cmpxchg(&label->address, 0, RESERVED))
			fill(label, address, is_data);
		else if (seen != address)
			continue;
		return label->text[0] ? id : KST_NO_LABEL;
	}
	kst_count(KST_LOST_LABELS);
	return KST_NO_LABEL;
}

u16 kst_label_of_frame(unsigned long frame)
{
	return frame > KST_FRAME_CUT + RESERVED ? find(frame - 1, false) : KST_NO_LABEL;
}

u16 kst_label_of_data(const void *address)
{
	/* The kernel's image and its modules lie within 2 GiB; the heap would flood the table. */
	long distance = address - (void *)schedule;

	/* Without data symbols, a module's lock would get the name of its last function. */
	if (!IS_ENABLED(CONFIG_KALLSYMS_ALL) || distance != (s32)distance)
		return KST_NO_LABEL;
	return find((unsigned long)address, true);
}
