// SPDX-License-Identifier: GPL-2.0
#include "analysis/stacks.h"

#define WIDTH 84
#define LONG_NAME 32
#define ARROW " > "
#define ELLIPSIS "..."
#define RECLAIM "memory reclaim"

/* In these lists of words, a final '*' matches any ending. */

/* On the way in and out of the kernel, and into the scheduler: the same in every stack. */
static const char plumbing[] =
	"entry_SYS* do_syscall_* do_fast_syscall_* __do_fast_syscall_* do_int80_* x64_sys_call\n"
	"ia32_sys_call syscall_exit_* asm_sysvec_* sysvec_* asm_common_interrupt common_interrupt\n"
	"asm_int80_* irqentry_exit* raw_irqentry_exit* exit_to_user_mode* exc_page_fault\n"
	"el0* el1* __el0* do_el0_* invoke_syscall do_notify_resume do_mem_abort\n"
	"arm64_preempt_schedule_irq ret_from_fork* kthread\n"
	"schedule __schedule schedule_timeout* schedule_hrtimeout* schedule_preempt_* io_schedule*\n"
	"preempt_schedule* __cond_resched* _cond_resched dynamic_cond_resched __switch_to*\n"
	"rt_mutex_schedule rt_mutex_slowlock* __rt_mutex_slowlock* schedule_rtlock rtlock_slow*\n";

static const char fault_entries[] = "do_user_addr_fault do_translation_fault do_page_fault\n";

/* Between a fault's entry and the work that it does. */
static const char fault_plumbing[] =
	"asm_exc_page_fault handle_mm_fault __handle_mm_fault handle_pte_fault\n";

static const char reclaim_entries[] =
	"try_to_free_pages try_to_free_mem_cgroup_pages try_to_compact_pages\n";

static const char syscall_entries[] =
	"__x64_sys_* __arm64_sys_* __ia32_sys_* __ia32_compat_sys_* __arm64_compat_sys_*\n"
	"__do_sys_* __se_sys_* ksys_*\n";

/* Returns what the '*' matched, "" for a whole name, or NULL. */
static const char *match(const char *frame, const char *words)
{
	char start[4]; /* every word has three letters or more */

	g_strlcpy(start, frame, sizeof(start));
	for (const char *at = words; *at && (at = strstr(at, start)); at++) {
		const char *word = at, *rest = frame;

		if (at > words && at[-1] > ' ')
			continue;
		for (; *word == *rest && *word != '*' && *word > ' '; word++)
			rest++;
		if (*word == '*' || (*word <= ' ' && !*rest))
			return rest;
	}
	return NULL;
}

guint depth_of_leaf(const GPtrArray *names, bool is_wait)
{
	guint depth = names->len - 1;

	if (!is_wait)
		return depth && !strcmp(names->pdata[depth], "[irqs-off]") ? depth : names->len;
	while (depth > 1 && match(names->pdata[depth - 1], plumbing))
		depth--;
	return depth > 1 ? depth : names->len;
}

/* NULL for a frame that tells the reader nothing. */
static const char *step_for(char *frame)
{
	const char *syscall;

	/* The compiler's suffixes, such as ".isra.0". */
	frame[strcspn(frame, ".")] = '\0';
	if (!*frame || match(frame, plumbing) || match(frame, fault_plumbing))
		return NULL;
	if (match(frame, fault_entries))
		return "page fault";
	if (match(frame, reclaim_entries))
		return RECLAIM;
	syscall = match(frame, syscall_entries);
	return syscall ? text_of("%s()", syscall) : frame;
}

static void find_steps(GPtrArray *steps, const char *frames, bool preempted)
{
	for_each_entry(char, name, frames_split((struct frames){ frames, NULL })) {
		const char *step = step_for(name);

		if (!step || (steps->len && !strcmp(step, steps->pdata[steps->len - 1])))
			continue;
		g_ptr_array_add(steps, (void *)step);
		/* Preemption strikes all over reclaim: the sum says more than any one spot. */
		if (preempted && !strcmp(step, RECLAIM)) {
			if (steps->len > 2)
				g_ptr_array_remove_range(steps, 1, steps->len - 2);
			break;
		}
	}
}

/* The first step, and as many of the last as fit. */
static const char *join_steps(void *const *steps, guint count, int width)
{
	g_autoptr(GString) line = g_string_new(steps[0]);
	const char *gap = strcmp(line->str, ELLIPSIS) ? ARROW ELLIPSIS : "";
	size_t length = line->len;
	guint from = count;

	while (from > 1) {
		length += strlen(ARROW) + strlen(steps[from - 1]);
		if (length + (from > 2 ? strlen(gap) : 0) > (size_t)width && from < count)
			break;
		from--;
	}
	if (from > 1)
		g_string_append(line, gap);
	for (; from < count; from++)
		g_string_append(g_string_append(line, ARROW), steps[from]);
	return intern(text_shorten(line->str, width));
}

/* A stack of nothing but plumbing is that of a thread on its way back to user space. */
static const char *describe_return(const char *frames)
{
	if (strstr(frames, "syscall") || strstr(frames, "el0_svc"))
		return "on return from a system call";
	if (strstr(frames, "page_fault") || strstr(frames, "el0_da") || strstr(frames, "el0_ia"))
		return "on return from a page fault";
	if (strstr(frames, "ret_from_fork"))
		return "at the thread's start";
	if (strstr(frames, "sysvec") || strstr(frames, "interrupt") || strstr(frames, "_irq"))
		return "in user code";
	return "in the scheduler";
}

const char *stack_outline(const char *frames, bool preempted)
{
	g_autoptr(GPtrArray) steps = g_ptr_array_new();

	if (!strcmp(frames, "[lost]"))
		return "[lost] (no room for the stack)";
	if (!strcmp(frames, "[short]"))
		return "[short] (waits under min_us get no stack)";
	if (!strcmp(frames, "[new]"))
		return "[new] (forked, and yet to run)";
	find_steps(steps, frames, preempted);
	return steps->len ? join_steps(steps->pdata, steps->len, WIDTH) : describe_return(frames);
}

const char *stack_place(const char *frames)
{
	g_auto(GStrv) steps = g_strsplit(stack_outline(frames, false), ARROW, -1);

	return intern_take(g_strjoinv(ARROW, steps + MAX(g_strv_length(steps), 2) - 2));
}

const char *function_abridge(const char *name)
{
	/* Each match gives way to its first group. */
	static const char *const cuts[] = {
		"()(?:::|(?<=\\w)(?<!operator))(<(?:[^<>]++|(?2))*+>)",
		"^<([^<> ]+)(?: as [^<>]+)?>(?=::)",
		"^()(?:\\w+::)+(?=\\w+::)",
	};
	static GRegex *compiled[ARRAY_SIZE(cuts)];

	if (strlen(name) <= LONG_NAME)
		return name;
	for (size_t i = 0; i < ARRAY_SIZE(cuts); i++) {
		compiled[i] = compiled[i] ?: g_regex_new(cuts[i], G_REGEX_RAW, 0, NULL);
		name = intern_take(g_regex_replace(compiled[i], name, -1, 0, "\\1", 0, NULL) ?:
					   g_strdup(name));
	}
	return name;
}

/* Of the library of C++ or Rust, where only the function that the program has called matters. */
static bool is_standard(const char *name)
{
	return match(name + (*name == '<'), "std::* core::* alloc::* ");
}

const char *user_stack_outline(const char *frames)
{
	const GPtrArray *names = frames_split((struct frames){ frames, NULL });
	g_autoptr(GPtrArray) steps = g_ptr_array_new();
	guint first = 0;

	/* What starts a program says nothing about it. */
	for (guint i = 0; !first && i + 1 < names->len; i++)
		if (match(names->pdata[i], "main start_thread "))
			first = i;
	for (guint i = first; i < names->len; i++)
		if (i == first || !is_standard(names->pdata[i]) ||
		    !is_standard(names->pdata[i - 1]))
			g_ptr_array_add(steps, (void *)function_abridge(names->pdata[i]));
	if (steps->len > 1 && match(steps->pdata[0], "_start start_thread "))
		steps->pdata[0] = ELLIPSIS;
	return join_steps(steps->pdata, steps->len, WIDTH - (int)strlen("from "));
}
