// SPDX-License-Identifier: GPL-2.0
/* The status table: the settings, what this kernel can't show, and what was lost. */
#include <linux/pid_namespace.h>
#include <linux/slab.h>
#include <linux/utsname.h>

#include <kstall/snapshot.h>

#include "base/counts.h"
#include "base/error.h"
#include "base/hooks.h"
#include "base/memory.h"
#include "causes/bios.h"
#include "causes/limits.h"
#include "control/timeline.h"
#include "control/window.h"
#include "kstack/text.h"
#include "probes/fault.h"
#include "probes/func.h"
#include "probes/sampler.h"
#include "probes/spinlock.h"
#include "settings.h"
#include "status.h"
#include "threads/selection.h"
#include "threads/table.h"

#define STATUS_SIZE SZ_16K
#define MAX_TRANSLATED 3

struct text {
	char *buffer;
	size_t length;
};

/* As it was when the window closed; the settings and counters move on. */
static char frozen[STATUS_SIZE];

/* What belongs to a window that a lease has set aside. */
static struct {
	char frozen[STATUS_SIZE];
	u64 counters[KST_NR_COUNTS];
} aside;

static __printf(3, 4) void line(struct text *text, const char *key, const char *format, ...)
{
	va_list args;
	struct va_format value = { format, &args };

	va_start(args, format);
	text->length += scnprintf(text->buffer + text->length, STATUS_SIZE - text->length,
				  "%s: %pV\n", key, &value);
	va_end(args);
}

static void describe_window(struct text *text)
{
	const char *state = kst_open_ledger() ? "open" : "closed";
	char collect[KST_COLLECT_TEXT_LEN];

	kst_collect_text(kst_window ? kst_window->collect : 0, collect);
	line(text, "collect", "%s", collect);
	line(text, "window", "%s", kst_window ? state : "none");
	line(text, "window_us", "%llu", kst_to_us(kst_window_length()));
	if (kst_window)
		line(text, "start_time_ns", "%llu", kst_window->opened_at);
	if (kst_window && kst_window->ledger.timeline)
		line(text, "overwritten_records", "%llu",
		     kst_timeline_overwritten(kst_window->ledger.timeline));
	for (int i = KST_SET_COLLECT + 1; i < KST_NR_SETTINGS; i++)
		line(text, kst_settings[i].name, "%s", kst_setting_text(&kst_settings[i]));
}

static void count_in_pids(struct kst_thread *thread, struct task_struct *task, void *count)
{
	*(unsigned int *)count += READ_ONCE(thread->in_pids);
}

static void describe_pids(struct text *text)
{
	const struct kst_pids *pids = kst_settings[KST_SET_PIDS].value.data;
	char pairs[MAX_TRANSLATED * sizeof(", 4194304 is 4194304")] = "";
	unsigned int alive = 0;
	int length = 0;

	if (pids && kst_active(KST_LEDGER)) {
		kst_visit_threads(count_in_pids, &alive);
		line(text, "pids_alive", "%u", alive);
	}

	if (pids && pids->count == 1)
		line(text, "target_pid", "%d", pid_nr(pids->tgids[0]));

	if (task_active_pid_ns(current) == &init_pid_ns)
		return;
	for (unsigned int i = 0; pids && i < pids->count && i < MAX_TRANSLATED; i++)
		if (pid_vnr(pids->tgids[i]))
			length += scnprintf(pairs + length, sizeof(pairs) - length, "%c %d is %d",
					    length ? ',' : ':', pid_vnr(pids->tgids[i]),
					    pid_nr(pids->tgids[i]));
	line(text, "pid_numbers", "the host's, not those of the pid namespace%s", pairs);
}

/* What it would take to see inside code that masks interrupts. */
static const char *nmi_advice(const struct kst_sources *events)
{
	if (events->fell_back)
		return "a PMU, which this machine lacks";
	if (events->source[0].arrival == KST_BY_TIMER)
		return "a hardware event, such as cycles";
	if (IS_ENABLED(CONFIG_ARM64))
		return "CONFIG_ARM64_PSEUDO_NMI=y and irqchip.gicv3_pseudo_nmi=1";
	return "a PMU that raises NMIs";
}

/* The running sampler, or else the one that filled the window. */
static void describe_sampler(struct text *text)
{
	static const char *const arrivals[] = {
		[KST_NOT_YET] = "waiting",
		[KST_BY_NMI] = IS_ENABLED(CONFIG_ARM64) ? "pseudo-nmi" : "nmi",
		[KST_BY_IRQ] = "irq",
		[KST_BY_TIMER] = "timer",
		[KST_BY_CALL] = "software",
	};
	const struct kst_sources *events;
	char names[KST_SOURCES_TEXT_LEN];
	enum kst_arrival arrival;

	events = kst_active(KST_SAMPLER) ? &kst_sampled : kst_window_sampled();
	if (!events) {
		line(text, "sampler", "off");
		return;
	}
	arrival = READ_ONCE(events->source[0].arrival);
	kst_sources_text(events, names);
	line(text, "sampler", "%s", arrivals[arrival]);
	line(text, "sampled_events", "%s", names);
	if (events->fell_back)
		line(text, "sample_fallback", "%s, since cycles can't be sampled here", names);
	if (arrival == KST_BY_IRQ || arrival == KST_BY_TIMER)
		line(text, "missing_nmi", "IRQ-masked code needs %s", nmi_advice(events));
}

static void describe_blind_spots(struct text *text)
{
	const char *unloaded = kst_function_unloaded();

	if (!kst_tracepoint_exists("contention_begin"))
		line(text, "missing_locks", "this kernel has no lock contention tracepoints");
	else if (num_possible_cpus() > 1 && kst_spinlocks_hidden)
		line(text, "missing_spinlocks",
		     "an x86 guest without paravirtual spinlocks hides their contention, which counts as cpu; start QEMU with -cpu max,-hypervisor");
	if (!IS_ENABLED(CONFIG_KALLSYMS_ALL))
		line(text, "missing_lock_names",
		     "static locks are named by their caller; their own names need CONFIG_KALLSYMS_ALL");
	if (!IS_ENABLED(CONFIG_PERF_EVENTS)) {
		line(text, "missing_faults",
		     "cpu_fault and the fault event need CONFIG_PERF_EVENTS");
		line(text, "missing_samples", "oncpu and the sample event need CONFIG_PERF_EVENTS");
	} else if (kst_gup_is_hidden()) {
		line(text, "missing_gup_faults",
		     "faults in MAP_POPULATE, mlock() and KVM count as cpu; they need a kretprobe on __get_user_pages");
	}
	if (IS_ENABLED(CONFIG_CFS_BANDWIDTH) && kst_quota_hidden)
		line(text, "missing_quota",
		     "time under cpu.max counts as other; it needs kprobes on tg_throttle_down and tg_unthrottle_up");
	if (kst_io_limit_hidden)
		line(text, "missing_io_limit",
		     "time under io.max counts as other; it needs a kprobe on throtl_add_bio_tg");
	if (!IS_ENABLED(CONFIG_BLOCK))
		line(text, "missing_block_io", "the block_io event needs CONFIG_BLOCK");
	if (!IS_ENABLED(CONFIG_CGROUPS))
		line(text, "missing_cgroup", "the cgroup filter needs CONFIG_CGROUPS");
	if (!IS_ENABLED(CONFIG_HIST_TRIGGERS))
		line(text, "missing_hist", "histograms need CONFIG_HIST_TRIGGERS");
	if (!IS_ENABLED(CONFIG_KRETPROBES))
		line(text, "missing_func", "the func event needs CONFIG_KRETPROBES");
	if (unloaded)
		line(text, "missing_function",
		     "the module of %s was unloaded; load it, and write functions again", unloaded);
	if (!kst_text_known())
		line(text, "missing_wchan",
		     "the scheduler's code could not be told from its callers', so wchan names the former");
}

static void describe_counts(struct text *text, const struct kst_window *window)
{
#define KEY_OF(id, key, ...) key,
	static const char *const names[] = { KST_COUNTS(KEY_OF) };

	kst_functions_count_misses();
	kst_gup_count_misses();
	for (int i = 0; i < KST_NR_COUNTS; i++)
		line(text, names[i], "%llu",
		     kst_count_read(i) - (window ? window->counts_before[i] : 0));
}

static void describe_machine(struct text *text)
{
	line(text, "version", KST_VERSION);
	line(text, "kernel", "%s", init_utsname()->release);
	line(text, "arch", "%s", init_utsname()->machine);
	line(text, "cpus", "%u", num_online_cpus());
}

/* The counts are those since @window opened, unless it is NULL. */
static char *describe(char *buffer, const struct kst_window *window)
{
	struct text text = { buffer };

	describe_machine(&text);
	describe_window(&text);
	describe_pids(&text);
	line(&text, "kernel_unwinder", "%s", kst_unwinder_name());
	describe_sampler(&text);
	line(&text, "memory_kb", "%zu", kst_memory_used() / SZ_1K);
	line(&text, "hooks", "%u", kst_nr_hooks);
	describe_blind_spots(&text);
	describe_counts(&text, window);
	line(&text, "last_error", "%s", kst_last_error());
	return buffer;
}

char *kst_status_now(void)
{
	char *buffer = kmalloc(STATUS_SIZE, GFP_KERNEL | __GFP_NOWARN);

	return buffer ? describe(buffer, NULL) : NULL;
}

/* That of an excerpt of the shared timeline, which passes for a window over the @span. */
char *kst_status_of_excerpt(const struct kst_alarm *span, u64 missed)
{
	struct text text = { kmalloc(STATUS_SIZE, GFP_KERNEL | __GFP_NOWARN) };

	if (!text.buffer)
		return NULL;
	describe_machine(&text);
	line(&text, "collect", "timeline");
	line(&text, "window", "closed");
	line(&text, "window_us", "%llu", kst_to_us(span->ns));
	line(&text, "start_time_ns", "%llu", span->time_of_day);
	line(&text, "start_monotonic_ns", "%llu", span->from);
	line(&text, "missed_stalls", "%llu", missed);
	describe_blind_spots(&text);
	return text.buffer;
}

/* The status that belongs with the tables. */
char *kst_status_of_window(void)
{
	return kst_window && !kst_open_ledger() ? kstrdup(frozen, GFP_KERNEL) : kst_status_now();
}

/* It takes no memory, so closing a window can't fail. */
void kst_status_freeze(void)
{
	describe(frozen, kst_window);
}

void kst_status_set_aside(void)
{
	memcpy(aside.frozen, frozen, sizeof(frozen));
	for (int i = 0; i < KST_NR_COUNTS; i++)
		aside.counters[i] = kst_count_read(i);
}

void kst_status_put_back(void)
{
	memcpy(frozen, aside.frozen, sizeof(frozen));
	/* The user of an event relies on counters that only grow. */
	for (int i = 0; i < KST_NR_COUNTS && !kst_active(KST_LEDGER); i++)
		kst_count_many(i, aside.counters[i] - kst_count_read(i));
}
