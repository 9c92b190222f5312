// SPDX-License-Identifier: GPL-2.0
/* A finding in words, and what to try next. */
#include "render/views.h"

/* A longer chain loses its middle. */
#define MAX_LINKS 4u
#define MAX_MEMBERS 6u

static const char *const remedies[KST_NR_CAUSES] = {
	[KST_FOR_HARDIRQ] =
		"see the handlers' times with 'kstall hist irq', and move them or the thread",
	[KST_FOR_SOFTIRQ] = "steer that work to another CPU, or pin the thread away from it",
	[KST_FOR_STEAL] = "give the guest CPUs of its own on the host",
	[KST_FOR_IRQS_OFF] = "shorten that section, or keep its thread off this CPU",
	[KST_FOR_PREEMPT_OFF] = "shorten that section, or keep its thread off this CPU",
	[KST_FOR_LATE_TIMER] = "limit the CPU's idle states, and look for SMIs or a hypervisor",
	[KST_FOR_QUEUE] = "put the two on different CPUs, or change their priorities",
	[KST_FOR_QUOTA] = "raise that cgroup's cpu.max",
	[KST_FOR_RT_LIMIT] = "let it sleep more, or raise its runtime or sched_rt_runtime_us",
	[KST_FOR_DISK] =
		"see whether the device or its queue is slow, with 'kstall hist io --by disk'",
	[KST_FOR_IO_LIMIT] = "raise that cgroup's io.max",
	[KST_FOR_DIRTY] = "slow down the largest writer, or raise vm.dirty_bytes",
	[KST_FOR_JOURNAL] = "call fsync less often, or move other writers to another file system",
	[KST_FOR_REMOTE_FS] = "keep those files on a local disk, or look at their server",
	[KST_FOR_MEMORY_HIGH] = "raise that cgroup's memory.high",
	[KST_FOR_COMPACTION] = "write defer to /sys/kernel/mm/transparent_hugepage/defrag",
	[KST_FOR_RCU] = "make such calls in batches, or write 1 to /sys/kernel/rcu_expedited",
	[KST_FOR_STOPPED] = "find out who stopped, traced or froze it",
};

static const char *const meanings[KST_NR_BUCKETS] = {
	[KST_CPU] = "running",
	[KST_CPU_FAULT] = "running in page faults",
	[KST_CPU_RECLAIM] = "running to reclaim memory",
	[KST_CPU_SPIN] = "spinning for a kernel lock",
	[KST_RUNQ] = "woken, waiting for a CPU",
	[KST_PREEMPTED] = "runnable, but preempted",
	[KST_LOCK] = "blocked on a kernel lock",
	[KST_RECLAIM] = "blocked in memory reclaim",
	[KST_FAULT] = "blocked in a page fault",
	[KST_FUTEX] = "waiting for a futex",
	[KST_IO] = "blocked on I/O",
	[KST_BLOCKED] = "blocked uninterruptibly",
	[KST_SLEEP] = "asleep",
};

const char *describe_bucket(enum kst_bucket bucket)
{
	return bucket < KST_NR_BUCKETS ? meanings[bucket] : "in a state that was not recorded";
}

const char *as_awaited(const char *doing)
{
	if (g_str_has_prefix(doing, "waiting ") || g_str_has_prefix(doing, "blocked ") ||
	    g_str_has_prefix(doing, "asleep "))
		return strchr(doing, ' ') + 1;
	return text_of("while %s", doing);
}

/* Only its samples tell how long that took. */
static bool is_fork(const struct node *node)
{
	return node->cause.id == KST_FOR_WORK && node->cause.object;
}

/* An interrupt that ends a futex wait is its timer's. Java's sleeps are of this kind. */
static bool times_out(const struct node *node)
{
	return node->cause.id == KST_FOR_CONDITION && node->longest &&
	       kst_is_by_interrupt(node->longest->ending);
}

static const char *describe_doing(const struct node *node)
{
	const char *object = node->cause.object;
	bool masks = node->cause.id == KST_FOR_IRQS_OFF;

	if ((masks || node->cause.id == KST_FOR_PREEMPT_OFF) && node->rival && object)
		return text_of("held up by %s, which had %s off in %s", node->rival,
			       masks ? "interrupts" : "preemption", text_shorten(object, 48));
	if (node->cause.id == KST_FOR_HARDIRQ && node->bucket >= KST_FIRST_REASON && object)
		return text_of("held up by the interrupt %s", text_shorten(object, 48));
	if (node->cause.id == KST_FOR_QUEUE)
		return node->rival ? text_of("waiting for a CPU that %s had", node->rival) :
				     "waiting for a CPU";
	if (node->cause.id == KST_FOR_KERNEL_LOCK && object)
		return text_of("%s for the kernel lock %s",
			       node->bucket == KST_LOCK ? "waiting" : "spinning",
			       text_shorten(object, 48));
	if (is_fork(node))
		return "in a fork";
	if (node->cause.id == KST_FOR_STOPPED)
		return "stopped";
	if (kst_cause_has_address(node->cause.id) && (!object || g_str_has_prefix(object, "0x")))
		return text_of("waiting for a %s%s", node->cause.name,
			       times_out(node) ? "'s timeout" : "");
	if (is_held_by_tcp(node))
		return "waiting for data that TCP held back until a timer fired";
	if (cause_says_more(node->cause.id))
		return describe_cause(node->cause);
	if (node->stack && node->bucket > KST_PREEMPTED)
		return text_of("%s (%s)", describe_bucket(node->bucket),
			       stack_place(node->stack->frames));
	return describe_bucket(node->bucket);
}

const char *describe_node(const struct node *node)
{
	if (!is_boosted(node))
		return describe_doing(node);
	return text_of(waits_for_cpu(node->bucket) ? "%s, in spite of an inherited priority" :
						     "%s with an inherited priority",
		       describe_doing(node));
}

static void say_function(GString *text, const struct recording *recording, const char *comm)
{
	struct functions functions =
		functions_of_name(recording, samples_clock(recording), comm, ONLY_LEAVES);

	for_first_entries(const struct function, hottest, functions.ranked, 1)
		say(text, ", %s of that in %s", format_share(hottest->self, functions.total).text,
		    text_shorten(function_abridge(hottest->name), 76));
}

/* From the victim to the root. Waits for children are told only where there is nothing else. */
static GPtrArray *chain_of(const struct node *root)
{
	const struct node *first = root->victim ?: root;
	GPtrArray *chain = arena_list();

	for (const struct node *node = root; node != first->via; node = node->via)
		if (node == root || node == first || !is_ahead(node))
			g_ptr_array_add(chain, (void *)node);
	if (first == root && root->via && root->top->thread.comm != root->thread.comm)
		g_ptr_array_add(chain, (void *)root->top);
	for (guint low = 0, high = chain->len - 1; low < high; low++, high--) {
		void *lower = chain->pdata[low];

		chain->pdata[low] = chain->pdata[high];
		chain->pdata[high] = lower;
	}
	return chain;
}

/* A name that two threads of the chain share gets its pid. */
static const char *name_in(const GPtrArray *chain, const struct node *node)
{
	for_each_entry(const struct node, other, chain)
		if (other->thread.comm == node->thread.comm &&
		    other->thread.pid != node->thread.pid)
			return describe_party(node->thread);
	return text_shorten(node->thread.comm, 32);
}

static void say_link(GString *text, const struct node *wait, const char *name, const char *doing,
		     bool is_first)
{
	enum kst_cause cause = wait->cause.id;
	bool is_lock = kst_cause_is_lock(cause);

	if (is_lock)
		say(text, ". %s held it", name);
	else if (kst_cause_has_owner(cause))
		say(text, is_first ? ". Its reader, %s," : " whose reader, %s,", name);
	else
		say(text, ". That wait was for %s, which", name);
	say(text, is_lock ? ", %s" : " was %s", doing);
}

static void say_deadlock(GString *text, const struct finding *finding)
{
	const GPtrArray *members = deadlock_members(finding->root);

	say(text, "Deadlock for %s", format_duration(finding->ns).text);
	for_first_entries(const struct node, member, members, MAX_MEMBERS)
		say(text, "%s %s is %s, behind %s", member_nr ? ";" : ":", name_in(members, member),
		    describe_node(member),
		    name_in(members, members->pdata[(member_nr + 1) % members->len]));
	if (members->len > MAX_MEMBERS)
		say(text, "; and so on, through %u threads", members->len);
}

static void say_chain(GString *text, const struct finding *finding)
{
	const GPtrArray *chain = chain_of(finding->root);
	const struct node *first = chain->pdata[0], *root = finding->root;
	u64 ns = first->victim && first != root ? MAX(finding->waited_ns, finding->ns) :
						  finding->ns;
	const char *time = intern(format_duration(ns).text);

	if (finding->nr_alike && !root->via)
		say(text, "%s threads named ", format_count(finding->nr_alike).text);
	if (chain->len == 1 || !first->victim) {
		if (chain->len > 1)
			say(text, "%s waited for %s, which spent %s %s", name_in(chain, first),
			    name_in(chain, root), time, describe_node(root));
		else
			say(text, "%s spent %s%s %s", name_in(chain, root),
			    is_fork(root) ? "about " : "", time, describe_node(root));
	} else {
		say(text, "%s waited %s %s", name_in(chain, first), time,
		    as_awaited(describe_node(first)));
	}
	if (finding->outlier && !finding->outlier->time_ns)
		say(text, ", once, where %s is usual",
		    format_duration(finding->outlier->usual_ns).text);
	for (guint i = 1; first->victim && i < chain->len; i++) {
		if (i == MAX_LINKS - 1 && chain->len > MAX_LINKS + 1) {
			say(text, ". The chain leads through %u more waits to %s, which was %s",
			    chain->len - MAX_LINKS, name_in(chain, root), describe_node(root));
			break;
		}
		say_link(text, chain->pdata[i - 1], name_in(chain, chain->pdata[i]),
			 describe_node(chain->pdata[i]), i == 1);
	}
	if (finding->is_sampled)
		say(text, ", in the part that the timeline holds");
	else if (finding->ns < ns / 10 * 9)
		say(text, " for %s of that", format_duration(finding->ns).text);
}

static void say_healthy(GString *text, const struct verdict *verdict)
{
	const struct finding *finding = &verdict->finding;
	const char *target = verdict->command ? "command" : "target";
	u64 cpu_ns = 0;

	for_each_row(const struct thread, thread, verdict->recording->threads)
		if (finding->root && thread->comm == finding->root->thread.comm)
			cpu_ns += thread_cpu_ns(thread);
	if (!verdict->recording->threads->len) {
		say(text, "No thread matched the target while the window was open");
	} else if (!finding->root) {
		say(text, "The %s is healthy: no stall is worth acting on, and no thread is busy",
		    target);
	} else if (finding->weight == WORK) {
		say(text, "The %s is simply busy: over %s, %s ran for %s", target,
		    format_duration(verdict->whole_ns).text, finding->root->thread.comm,
		    format_duration(MAX(cpu_ns, finding->ns)).text);
		say_function(text, verdict->recording, finding->root->thread.comm);
	} else {
		say(text, "The %s is healthy: no stall is worth acting on. ", target);
		say_chain(text, finding);
	}
}

/*
 * Threads that are all short of memory also queue behind kswapd, and for reclaim's locks. If
 * that may be behind the finding, this is the share of their CPU time that reclaim took, and else 0.
 */
static double share_of_reclaim(const struct verdict *verdict)
{
	const struct node *root = verdict->finding.root;
	const struct node *victim = verdict->healthy ? NULL : root->victim ?: root;
	u64 ns = 0, cpu_ns = 0;

	if (!victim ||
	    (victim->cause.id != KST_FOR_KERNEL_LOCK && victim->cause.id != KST_FOR_QUEUE) ||
	    root->closes_cycle || verdict->recording->alarms->len)
		return 0;
	for_each_row(const struct thread, thread, verdict->recording->threads) {
		if (thread->comm == victim->thread.comm) {
			ns += thread->bucket_ns[KST_CPU_RECLAIM];
			cpu_ns += thread_cpu_ns(thread);
		}
	}
	return ns >= MAX(cpu_ns / 5, verdict->finding.ns / 10) ? fraction(ns, cpu_ns) : 0;
}

const char *verdict_text(const struct verdict *verdict)
{
	const struct finding *finding = &verdict->finding;
	const struct outlier *alarm = verdict->recording->alarms->len ? finding->outlier : NULL;
	double reclaim = share_of_reclaim(verdict);
	GString *text = arena_string("");

	if (alarm && is_span(alarm))
		say(text, "A span of %s took %s. In it, ", describe_party(finding->path->thread),
		    format_duration(alarm->total_ns).text);
	else if (alarm && !finding->root->via && finding->ns < alarm->total_ns / 10 * 9)
		say(text, "In a stall of %s, ", format_duration(alarm->total_ns).text);
	if (reclaim)
		say(text, "Memory is short: reclaim took %.0f%% of the waiters' CPU time. ",
		    reclaim * 100);
	if (verdict->healthy)
		say_healthy(text, verdict);
	else if (finding->root->closes_cycle)
		say_deadlock(text, finding);
	else
		say_chain(text, finding);
	if (!verdict->healthy && finding->root->cause.id == KST_FOR_WORK && !is_fork(finding->root))
		say_function(text, verdict->recording, finding->root->thread.comm);
	if (finding->nr_alike && finding->root->via && !finding->root->closes_cycle)
		say(text, ". In all, %s threads named %s waited %s",
		    format_count(finding->nr_alike).text, finding->root->top->thread.comm,
		    format_duration(finding->alike_ns).text);
	if (alarm && alarm->unfinished && !finding->root->closes_cycle)
		say(text, ". The stall had not ended by then");
	return g_string_append_c(text, '.')->str;
}

static bool has_goroutines(const struct recording *recording)
{
	for_each_row(const struct user_function, function, recording->user_functions)
		if (g_str_has_prefix(function->recorded, "runtime.futex"))
			return true;
	return false;
}

const char *verdict_remedy(const struct verdict *verdict)
{
	const struct node *root = verdict->finding.root;
	bool holds = root && root->via && kst_cause_is_lock(root->via->cause.id);

	if (verdict->finding.weight == WORK)
		return "see the hot call paths, with 'kstall flame FILE --kind oncpu' on a recording";
	if (verdict->healthy || !root)
		return has_goroutines(verdict->recording) ?
			       "use Go's block profile, since the kernel can't see goroutines wait" :
			       NULL;
	if (root->closes_cycle)
		return "take the locks in one order everywhere";
	if (share_of_reclaim(verdict) ||
	    (root->cause.id == KST_FOR_OTHER && root->bucket != KST_CPU_FAULT &&
	     strstr(kst_bucket_name(root->bucket), "reclaim") && !holds))
		return "add memory, or run fewer processes at once";
	if (is_held_by_tcp(root))
		return "set TCP_NODELAY, or send each message in one write";
	if (is_fork(root))
		return "fork from a smaller process, or use posix_spawn";
	if (holds && root->cause.id == KST_FOR_QUEUE && !is_boosted(root))
		return "let the holder inherit the waiter's priority, or give it a CPU of its own";
	if (holds && (!remedies[root->cause.id] || root->cause.id == KST_FOR_DISK))
		return "do less while the lock is held, or split the lock";
	return remedies[root->cause.id];
}
