// SPDX-License-Identifier: GPL-2.0
/*
 * Reads what an unwinder needs of a thread's memory: its stack, and the frame records of a goroutine
 * that has moved to another stack. Nothing is faulted in. For the current thread this runs in any
 * context; for another, under its mmap_lock.
 */
#include <linux/sizes.h>

#include "regs.h"

/* Each costs a page fault, and PREEMPT_RT has little time for those with preemption off. */
#define MAX_HOLES (IS_ENABLED(CONFIG_PREEMPT_RT) ? 6 : KST_COPY_PAGES)

/* Go asks for its heap, which holds the goroutines' stacks, at a fixed address. */
#define GO_HEAP (IS_ENABLED(CONFIG_X86) ? 0xc000000000ul : 0x4000000000ul)
#define GO_HEAP_BYTES (64ul * SZ_1G)
/* It maps this much at the least. */
#define GO_ARENA_BYTES SZ_64M
/* A system stack has no more, and frame pointers serve for the rest of a goroutine's. */
#define GO_STACK_BYTES SZ_16K
#define MAX_RECORDS 64
#define RECORDS_WORDS (MAX_RECORDS * sizeof(struct kst_copy_record) / sizeof(u64))
#define MAX_SEARCHED_WORDS 2048
#define MAX_CANDIDATES 32

struct source {
	struct mm_struct *mm;
	bool is_current;
};

/* Stops at the first word that is not in memory, and returns how many it has. */
static size_t read_words(struct source source, unsigned long address, u64 *words, size_t count)
{
	const u64 __user *from = (const u64 __user *)address;
	size_t done = 0;

	if (!source.is_current)
		return kst_read_resident(source.mm, address, words, count * sizeof(u64)) /
		       sizeof(u64);
	pagefault_disable();
	if (user_access_begin(from, count * sizeof(u64))) {
		for (; done < count; done++)
			unsafe_get_user(words[done], from + done, fault);
fault:
		user_access_end();
	}
	pagefault_enable();
	return done;
}

static bool is_in_go_heap(unsigned long address)
{
	return address - GO_HEAP < GO_HEAP_BYTES;
}

/* The bytes above @base. C libraries keep a thread's own data just above its stack. */
static unsigned long depth_of(const struct task_struct *task, const struct mm_struct *mm,
			      unsigned long base)
{
	if (is_in_go_heap(base))
		return GO_STACK_BYTES;
	return min(mm->start_stack - base, kst_thread_pointer(task) - base);
}

/* How many words kst_gather() can fill, up to @limit. */
size_t kst_gather_room(const struct task_struct *task, const struct mm_struct *mm,
		       const struct pt_regs *regs, size_t limit)
{
	return min(depth_of(task, mm, kst_stack_base(regs)) / sizeof(u64) + RECORDS_WORDS, limit);
}

static size_t read_stack(struct source source, struct kst_copy_map *map, unsigned long depth,
			 u64 *words, size_t room)
{
	unsigned long at = map->base, first_page = at / KST_COPY_PAGE;
	unsigned long top = at + min(depth, KST_COPY_REACH - at % KST_COPY_PAGE);
	size_t count = 0;

	for (int nr_holes = 0; nr_holes <= MAX_HOLES && at < top; nr_holes++) {
		size_t wanted = min(room - count, (top - at) / sizeof(u64));
		size_t got = read_words(source, at, words + count, wanted);

		count += got;
		at += got * sizeof(u64);
		if (got)
			map->end = at;
		/* Where the top is not known, a hole may be the end of the stack. */
		if (got == wanted ||
		    (at != map->base && (depth > KST_STACK_REACH || at % KST_COPY_PAGE)))
			break;
		map->holes |= BIT_ULL(at / KST_COPY_PAGE - first_page);
		at = ALIGN(at + 1, KST_COPY_PAGE);
	}
	return count;
}

/* Adds the chain of frame records that starts at @address, if one does. */
static void read_records(struct source source, struct kst_copy_map *map,
			 struct kst_copy_record *records, unsigned long address)
{
	while (map->nr_records < MAX_RECORDS && is_in_go_heap(address) &&
	       IS_ALIGNED(address, sizeof(u64))) {
		struct kst_copy_record *record = &records[map->nr_records];

		if (read_words(source, address, record->words, 2) != 2 ||
		    record->words[1] < source.mm->start_code ||
		    record->words[1] >= source.mm->end_code)
			return;
		record->address = address;
		address = record->words[0];
		map->nr_records++;
	}
}

/*
 * Fills in @map and up to @room of @words, and returns how many. @room is from kst_gather_room().
 *
 * Go runs its runtime and C code on a system stack, but the frame pointer still leads back to the
 * goroutine. Only the unwinder can tell where C code has saved it, so every candidate is followed.
 */
size_t kst_gather(struct kst_copy_map *map, u64 *words, size_t room, const struct task_struct *task,
		  struct mm_struct *mm, const struct pt_regs *regs)
{
	struct source source = { mm, task == current };
	unsigned long base = kst_stack_base(regs);
	struct kst_copy_record *records;
	size_t count, searched = 0;
	int nr_candidates = 0;

	*map = (struct kst_copy_map){ .base = base, .end = base };
	count = read_stack(source, map, depth_of(task, mm, base), words, room - RECORDS_WORDS);
	records = (void *)(words + count);
	read_records(source, map, records, kst_regs_fp(regs));
	if (!map->nr_records && READ_ONCE(mm->total_vm) >= GO_ARENA_BYTES / PAGE_SIZE)
		searched = min_t(size_t, count, MAX_SEARCHED_WORDS);
	/* The frame pointer was saved near the top, before the stale words below it. */
	while (searched--)
		if (unlikely(is_in_go_heap(words[searched])) && nr_candidates++ < MAX_CANDIDATES)
			read_records(source, map, records, words[searched]);
	return count + map->nr_records * sizeof(*records) / sizeof(u64);
}
