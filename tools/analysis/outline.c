// SPDX-License-Identifier: GPL-2.0
#include "analysis/outline.h"

#include <string.h>

#include "util/text.h"

#define ARROW " > "
#define GAP ARROW "..."
#define RECLAIM "memory reclaim"

/* In these lists, a final '*' matches any ending. */

/* On the way in and out of the kernel, and into the scheduler: the same in every stack. */
static const char *const plumbing[] = {
	"entry_SYS*",
	"do_syscall_*",
	"do_fast_syscall_*",
	"__do_fast_syscall_*",
	"do_int80_*",
	"x64_sys_call",
	"ia32_sys_call",
	"syscall_exit_*",
	"asm_sysvec_*",
	"sysvec_*",
	"asm_common_interrupt",
	"common_interrupt",
	"asm_int80_*",
	"irqentry_exit*",
	"raw_irqentry_exit*",
	"exit_to_user_mode*",
	"exc_page_fault",
	"el0*",
	"el1*",
	"__el0*",
	"do_el0_*",
	"invoke_syscall",
	"do_notify_resume",
	"do_mem_abort",
	"arm64_preempt_schedule_irq",
	"ret_from_fork*",
	"kthread",
	"schedule",
	"__schedule",
	"schedule_timeout*",
	"schedule_hrtimeout*",
	"schedule_preempt_*",
	"io_schedule*",
	"preempt_schedule*",
	"__cond_resched*",
	"_cond_resched",
	"dynamic_cond_resched",
	"__switch_to*",
	NULL,
};

static const char *const fault_entries[] = {
	"do_user_addr_fault",
	"do_translation_fault",
	"do_page_fault",
	NULL,
};

/* Between a fault's entry and the work that it does. */
static const char *const fault_plumbing[] = {
	"asm_exc_page_fault", "handle_mm_fault", "__handle_mm_fault", "handle_pte_fault", NULL,
};

static const char *const reclaim_entries[] = {
	"try_to_free_pages",
	"try_to_free_mem_cgroup_pages",
	"try_to_compact_pages",
	NULL,
};

static const char *const syscall_entries[] = {
	"__x64_sys_*",
	"__arm64_sys_*",
	"__ia32_sys_*",
	"__ia32_compat_sys_*",
	"__arm64_compat_sys_*",
	"__do_sys_*",
	"__se_sys_*",
	"ksys_*",
	NULL,
};

static const struct {
	const char *frames;
	const char *meaning;
} placeholders[] = {
	{ "[lost]", "[lost] (no room for the stack)" },
	{ "[short]", "[short] (waits under min_us get no stack)" },
	{ "[new]", "[new] (forked, and yet to run)" },
};

/* Returns what the '*' matched, "" for a whole name, or NULL. */
static const char *match(const char *frame, const char *const *patterns)
{
	for (; *patterns; patterns++) {
		const char *pattern = *patterns, *rest = frame;

		while (*pattern && *pattern != '*' && *pattern == *rest) {
			pattern++;
			rest++;
		}
		if (*pattern == '*' || (!*pattern && !*rest))
			return rest;
	}
	return NULL;
}

bool frame_is_plumbing(const char *frame)
{
	return match(frame, plumbing);
}

/* NULL for a frame that tells the reader nothing. */
static char *step_for(char *frame)
{
	const char *syscall;

	/* The compiler's suffixes, such as ".isra.0". */
	frame[strcspn(frame, ".")] = '\0';
	if (!*frame || match(frame, plumbing) || match(frame, fault_plumbing))
		return NULL;
	if (match(frame, fault_entries))
		return g_strdup("page fault");
	if (match(frame, reclaim_entries))
		return g_strdup(RECLAIM);
	syscall = match(frame, syscall_entries);
	return syscall ? g_strconcat(syscall, "()", NULL) : g_strdup(frame);
}

static GPtrArray *find_steps(const char *frames, bool preempted)
{
	GPtrArray *steps = g_ptr_array_new_with_free_func(g_free);
	char *copy = g_strdup(frames), *cursor = copy;

	while (cursor) {
		char *step = step_for(strsep(&cursor, ";"));

		if (!step || (steps->len && !strcmp(step, steps->pdata[steps->len - 1]))) {
			g_free(step);
			continue;
		}
		g_ptr_array_add(steps, step);
		/* Preemption strikes all over reclaim: the sum says more than any one spot. */
		if (preempted && !strcmp(step, RECLAIM)) {
			if (steps->len > 2)
				g_ptr_array_remove_range(steps, 1, steps->len - 2);
			break;
		}
	}
	g_free(copy);
	return steps;
}

/* The first step, and as many of the last as fit. */
static char *join_steps(const GPtrArray *steps, int width)
{
	GString *line = g_string_new(steps->pdata[0]);
	size_t length = line->len;
	guint from = steps->len;

	while (from > 1) {
		length += strlen(ARROW) + strlen(steps->pdata[from - 1]);
		if (length + (from > 2 ? strlen(GAP) : 0) > (size_t)width && from < steps->len)
			break;
		from--;
	}
	if (from > 1)
		g_string_append(line, GAP);
	for (; from < steps->len; from++)
		g_string_append(g_string_append(line, ARROW), steps->pdata[from]);
	return text_shorten(g_string_free(line, false), width);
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

char *stack_outline(const char *frames, bool preempted)
{
	GPtrArray *steps;
	char *outline;

	for (size_t i = 0; i < ARRAY_SIZE(placeholders); i++)
		if (!strcmp(frames, placeholders[i].frames))
			return g_strdup(placeholders[i].meaning);

	steps = find_steps(frames, preempted);
	outline = steps->len ? join_steps(steps, OUTLINE_WIDTH) : g_strdup(describe_return(frames));
	g_ptr_array_unref(steps);
	return outline;
}

char *stack_place(const char *frames)
{
	char *outline = stack_outline(frames, false);
	char **steps = g_strsplit(outline, ARROW, -1);
	guint nr_steps = g_strv_length(steps);
	char *place = g_strjoinv(ARROW, steps + (nr_steps > 2 ? nr_steps - 2 : 0));

	g_strfreev(steps);
	g_free(outline);
	return place;
}

char *user_stack_outline(const char *frames)
{
	g_auto(GStrv) names = g_strsplit(frames, ";", -1);
	g_autoptr(GPtrArray) steps = g_ptr_array_new();
	char **name = names;

	/* What starts a program says nothing about it. */
	for (char **at = names; *at; at++)
		if (name == names && at[1] &&
		    (!strcmp(*at, "main") || !strcmp(*at, "start_thread")))
			name = at;
	while (*name)
		g_ptr_array_add(steps, *name++);
	return steps->len ? join_steps(steps, OUTLINE_WIDTH - (int)strlen("from ")) : g_strdup("");
}
