// SPDX-License-Identifier: GPL-2.0
/*
 * Kallsyms takes no lock, so that an oops can be printed from anywhere. But it needs thousands of
 * instructions for a name, and reads all of a module's symbols with preemption off. That is too
 * long for PREEMPT_RT, so there the names are looked up beforehand, and indexed.
 */
#include <linux/bsearch.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/sizes.h>

#include "core/base.h"
#include "names.h"

/* The locks' functions follow the scheduler's, and then little else does. */
#define SYMBOLS_AFTER_SCHEDULE 1024
#define FIRST_ROOM SZ_4M

struct symbol {
	unsigned long start;
	u32 size;
	u32 name; /* its distance from the end of the index; its module's follows it */
};

/* The symbols grow from its start, and their names from its end. */
struct index {
	size_t size;
	size_t names_size;
	size_t count;
	bool is_full;
	struct symbol symbols[];
};

enum part {
	KERNEL,
	MODULES,
	NR_PARTS,
};

static struct index __rcu *indexes[NR_PARTS];
static DEFINE_MUTEX(index_lock);

static char *name_in(const struct index *index, size_t distance)
{
	return (char *)index + index->size - distance;
}

static noinline struct kst_span ask_kallsyms(unsigned long address, char *name, size_t size,
					     char *module)
{
	char text[KSYM_SYMBOL_LEN], *numbers, *owner;
	unsigned long offset, bytes;
	struct kst_span span = { address };

	/* It is "name+0xOFFSET/0xSIZE", perhaps with " [module]", or a bare address. */
	sprint_symbol(text, address);
	numbers = strchr(text, '+');
	owner = numbers ? strchr(numbers, '[') : NULL;
	if (numbers && sscanf(numbers, "+%lx/%lx", &offset, &bytes) == 2)
		span = (struct kst_span){ address - offset, bytes };
	*(numbers ?: text) = '\0';
	if (module) {
		strscpy(module, owner ? owner + 1 : "", KST_SYMBOL_LEN);
		*strchrnul(module, ']') = '\0';
	}
	if (name)
		strscpy(name, text, size);
	return span;
}

static __always_inline int compare_address(const void *key, const void *item)
{
	const struct symbol *symbol = item;
	unsigned long address = (unsigned long)key;

	return address < symbol->start ? -1 : address - symbol->start >= symbol->size;
}

struct kst_span kst_symbol_at(unsigned long address, char *name, size_t size, char *module)
{
	struct kst_span span = {};

	for (int part = 0; IS_ENABLED(CONFIG_PREEMPT_RT) && part < NR_PARTS && !span.size; part++) {
		const struct symbol *symbol = NULL;
		const struct index *index;

		rcu_read_lock();
		index = rcu_dereference(indexes[part]);
		if (index)
			symbol = __inline_bsearch((void *)address, index->symbols, index->count,
						  sizeof(*symbol), compare_address);
		if (symbol) {
			const char *text = name_in(index, symbol->name);

			span = (struct kst_span){ symbol->start, symbol->size };
			if (name)
				strscpy(name, text, size);
			if (module)
				strscpy(module, text + strlen(text) + 1, KST_SYMBOL_LEN);
		}
		rcu_read_unlock();
	}
	return span.size ? span : ask_kallsyms(address, name, size, module);
}

static void add(struct index *index, struct kst_span span, const char *name, const char *module)
{
	size_t length = strnlen(name, KST_SYMBOL_LEN - 1);
	size_t distance = index->names_size + length + strlen(module) + 2;

	index->is_full |= struct_size(index, symbols, index->count + 1) + distance > index->size;
	if (index->is_full || !span.size)
		return;
	index->names_size = distance;
	memcpy(name_in(index, distance), name, length);
	memcpy(name_in(index, distance) + length + 1, module, strlen(module));
	index->symbols[index->count++] = (struct symbol){ span.start, span.size, distance };
}

/* The bounds of the text are not exported, so this goes from each function to the one before. */
static void add_kernel(struct index *index)
{
	struct kst_span span = { (unsigned long)schedule };
	char name[KST_SYMBOL_LEN];

	for (int i = 0; i < SYMBOLS_AFTER_SCHEDULE; i++)
		span = ask_kallsyms(span.start + span.size, NULL, 0, NULL);
	for (span.size = 1; span.size && !index->is_full;) {
		span = ask_kallsyms(span.start - 1, name, sizeof(name), NULL);
		add(index, span, name, "");
#ifdef CONFIG_PREFIX_SYMBOLS
		span.start -= CONFIG_FUNCTION_PADDING_BYTES;
#endif
	}
	for (size_t i = 0; i < index->count / 2; i++)
		swap(index->symbols[i], index->symbols[index->count - 1 - i]);
}

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

/* A module leaves sysfs before it is freed, and on PREEMPT_RT that lock can be held for long. */
static void add_modules(struct index *index)
{
	struct kset *all = THIS_MODULE->mkobj.kobj.kset;
	const struct module_kobject *each;

	if (!all)
		return;
	spin_lock(&all->list_lock);
	list_for_each_entry(each, &all->list, kobj.entry) {
		const struct mod_kallsyms *table;

		if (!each->mod || READ_ONCE(each->mod->state) != MODULE_STATE_LIVE)
			continue;
		table = &each->mod->core_kallsyms;
		for (unsigned int i = 0; i < table->num_symtab; i++) {
			const Elf_Sym *sym = &table->symtab[i];

			add(index, (struct kst_span){ sym->st_value, sym->st_size },
			    table->strtab + sym->st_name, each->mod->name);
		}
	}
	spin_unlock(&all->list_lock);
	sort(index->symbols, index->count, sizeof(struct symbol), compare_symbols, NULL);
}

/* NULL without memory, and then kallsyms is asked. */
static struct index *make_index(void (*fill)(struct index *index))
{
	struct index *draft, *index;
	size_t head;

	for (size_t size = FIRST_ROOM; (draft = kst_alloc(1, size)); size *= 2) {
		draft->size = size;
		fill(draft);
		if (!draft->is_full)
			break;
		kst_free(draft);
	}
	if (!draft)
		return NULL;
	head = struct_size(draft, symbols, draft->count);
	index = kst_alloc(1, head + draft->names_size);
	if (index) {
		memcpy(index, draft, sizeof(*draft));
		memcpy(index->symbols, draft->symbols, head - sizeof(*draft));
		index->size = head + draft->names_size;
		memcpy((void *)index + head, name_in(draft, draft->names_size), draft->names_size);
	}
	kst_free(draft);
	return index;
}

static void replace(enum part part, struct index *index)
{
	index = rcu_replace_pointer(indexes[part], index, lockdep_is_held(&index_lock));
	if (index)
		synchronize_rcu_expedited();
	kst_free(index);
}

void kst_names_index(void)
{
	mutex_lock(&index_lock);
	if (IS_ENABLED(CONFIG_PREEMPT_RT) && !rcu_access_pointer(indexes[KERNEL])) {
		replace(KERNEL, make_index(add_kernel));
		replace(MODULES, make_index(add_modules));
	}
	mutex_unlock(&index_lock);
}

void kst_names_modules_changed(void)
{
	mutex_lock(&index_lock);
	if (IS_ENABLED(CONFIG_PREEMPT_RT) &&
	    (rcu_access_pointer(indexes[KERNEL]) || rcu_access_pointer(indexes[MODULES])))
		replace(MODULES, make_index(add_modules));
	mutex_unlock(&index_lock);
}

void kst_names_exit(void)
{
	for (int part = 0; part < NR_PARTS; part++)
		kst_free(rcu_dereference_protected(indexes[part], true));
}
