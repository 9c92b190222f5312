// SPDX-License-Identifier: GPL-2.0
/* Captures stacks for the probes, and keeps each depot for as long as it has readers. */
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/slab.h>

#include "base/active.h"
#include "base/clock.h"
#include "base/config.h"
#include "base/context.h"
#include "base/error.h"
#include "base/kick.h"
#include "compat/sched.h"
#include "core/sweep.h"
#include "memo.h"
#include "names.h"
#include "sampled.h"
#include "stacks.h"
#include "symbols.h"

#define AVERAGE_DEPTH 20

struct scratch {
	struct kst_walk walk[KST_NR_LEVELS];
	struct kst_walk check[KST_NR_LEVELS];
};

struct kst_depot *kst_depot __read_mostly;
struct kst_label *kst_labels __read_mostly;

atomic_t kst_code_changes __read_mostly;
static struct scratch __percpu *scratch;
static struct kst_stacks *latest;
/* From its start until all the features that were asked for with it have started too. */
static struct kst_stacks *pending;

/* Readers drop their references without kst_mutex. */
static DEFINE_MUTEX(all_lock);
static LIST_HEAD(all);

bool kst_verify_stacks __read_mostly;
module_param_named(verify_stacks, kst_verify_stacks, bool, 0600);
MODULE_PARM_DESC(verify_stacks, "Repeat each quick stack walk in full, and count differences");

/* Drops what lies beyond the interrupt's entry. False if the walk did not get that far. */
static bool keep_handler(struct kst_walk *walk)
{
	u64 mix = 0;

	for (unsigned int i = 0; i < walk->depth; i++) {
		mix = kst_frames_mix(mix, walk->frames[i]);
		if (kst_labels[kst_label_of_frame(walk->frames[i])].role == KST_ROLE_HANDLES_IRQ) {
			walk->depth = i + 1;
			walk->mix = mix;
			return true;
		}
	}
	return false;
}

static noinline void verify(const unsigned long *frames, unsigned int depth,
			    const unsigned long *here, bool handler)
{
	struct kst_walk *check = &this_cpu_ptr(scratch)->check[interrupt_context_level()];

	kst_walk_fully(check, here);
	if (handler)
		keep_handler(check);
	if (check->depth != depth || memcmp(check->frames, frames, depth * sizeof(*frames)) != 0)
		kst_count(KST_WRONG_UNWINDS);
}

/* This context's own walk. Probes. */
struct kst_walk *kst_walk_scratch(void)
{
	return &this_cpu_ptr(scratch)->walk[interrupt_context_level()];
}

/* Checks that the current stack, or the part of it in a @handler, is the one stored as @id. Probes. */
void kst_verify_stored(u32 id, const unsigned long *here, bool handler)
{
	const struct kst_stack *stack = &kst_depot->stacks[id];

	verify(kst_depot->frames + stack->first, stack->depth, here, handler);
}

/* The current stack, valid until this context's next walk. Probes. */
struct kst_walk *kst_walk_here(const unsigned long *here)
{
	struct kst_walk *walk = kst_walk_scratch();

	kst_count(KST_UNWINDS);
	if (unlikely(!kst_walk_quickly(walk, here))) {
		kst_count(KST_FULL_UNWINDS);
		kst_walk_fully(walk, here);
	} else if (unlikely(READ_ONCE(kst_verify_stacks))) {
		verify(walk->frames, walk->depth, here, false);
	}
	return walk;
}

/* Like kst_walk_here(), but only the frames of the interrupt that is running. */
struct kst_walk *kst_walk_handler(const unsigned long *here)
{
	struct kst_walk *walk = kst_walk_scratch();

	kst_count(KST_UNWINDS);
	kst_walk_quickly(walk, here);
	if (keep_handler(walk))
		return walk;

	kst_count(KST_FULL_UNWINDS);
	kst_walk_fully(walk, here);
	if (!keep_handler(walk))
		kst_walk_reset(walk);
	return walk;
}

/* Another task's stack, or NULL if it ran meanwhile. Walker, under RCU. */
struct kst_walk *kst_walk_sleeper(struct task_struct *task)
{
	static struct kst_walk walk;
	unsigned long switches = kst_task_switches(task);

	/* A task counts its switch before it clears on_cpu; look in the opposite order. */
	smp_rmb();
	if (kst_task_on_cpu(task))
		return NULL;
	kst_walk_task(&walk, task);
	/* The walk's reads come before the checks. */
	smp_rmb();
	if (kst_task_on_cpu(task) || switches != kst_task_switches(task))
		return NULL;
	return &walk;
}

/* Like kst_depot_add(), and calls the janitor in time. Any context. */
u32 kst_depot_store(struct kst_depot *depot, const struct kst_stack *stack,
		    const unsigned long *frames)
{
	u32 id = kst_depot_add(depot, stack, frames);

	if ((kst_open_ledger() || kst_active(KST_LISTENING)) &&
	    kst_depot_wants_sweep(depot, kst_now()))
		kst_kick_janitor();
	return id;
}

static noinline struct kst_stack_ref store_new(const struct kst_walk *walk, u32 hash)
{
	struct kst_stack stack = { .hash = hash, .depth = walk->depth };
	u32 id;

	if (!walk->depth || walk->frames[0] == KST_FRAME_CUT) {
		kst_count(KST_LOST_UNWINDS);
		return (struct kst_stack_ref){ .id = KST_STACK_LOST };
	}

	stack.marks = kst_walk_marks(walk);
	stack.caller = walk->frames[kst_walk_caller_index(walk)];
	id = kst_depot_store(kst_depot, &stack, walk->frames);
	if (id == KST_STACK_LOST)
		kst_count(KST_LOST_STACKS);
	return (struct kst_stack_ref){ stack.caller, id, stack.marks };
}

/* Any context, while KST_DEPOT is active. */
struct kst_stack_ref kst_walk_store(const struct kst_walk *walk)
{
	const struct kst_depot *depot = kst_depot;
	u32 hash = kst_frames_hash(walk->mix);
	u32 id = kst_depot_find(depot, hash, walk->frames, walk->depth);

	if (unlikely(id == KST_STACK_LOST))
		return store_new(walk, hash);
	return (struct kst_stack_ref){ depot->stacks[id].caller, id, depot->stacks[id].marks };
}

static void free_stacks(struct kst_stacks *stacks)
{
	if (!stacks)
		return;
	kst_depot_destroy(&stacks->depot);
	kst_free(stacks->labels);
	kfree(stacks);
}

static void release(struct kref *ref)
{
	struct kst_stacks *stacks = container_of(ref, struct kst_stacks, ref);

	mutex_lock(&all_lock);
	list_del(&stacks->node);
	mutex_unlock(&all_lock);

	for (u32 id = KST_FIRST_STACK; id < stacks->depot.end; id++)
		kst_stack_free_text(&stacks->depot.stacks[id]);
	free_stacks(stacks);
}

/* The last step of a sweep. Walker. */
void kst_stacks_free(struct kst_sweep *sweep)
{
	mutex_lock(&all_lock);
	kst_sweep_free(sweep, kst_stack_free_text);
	mutex_unlock(&all_lock);
}

struct kst_stacks *kst_stacks_get(struct kst_stacks *stacks)
{
	if (stacks)
		kref_get(&stacks->ref);
	return stacks;
}

/* The depot that the ids of events refer to, or NULL. It outlives their use. */
struct kst_stacks *kst_stacks_get_latest(void)
{
	lockdep_assert_held(&kst_mutex);
	return kst_stacks_get(latest);
}

void kst_stacks_put(struct kst_stacks *stacks)
{
	if (stacks)
		kref_put(&stacks->ref, release);
}

/* For a window that comes back. The ids of events that have been in use since come first. */
void kst_stacks_revive(struct kst_stacks *stacks)
{
	if (!latest)
		latest = kst_stacks_get(stacks);
}

void kst_stacks_forget(void)
{
	kst_stacks_put(latest);
	latest = NULL;
	kst_depot = NULL;
	kst_labels = NULL;
}

int kst_depot_start(void)
{
	struct kst_stacks *stacks = kzalloc(sizeof(*stacks), GFP_KERNEL);

	if (stacks)
		stacks->labels = kst_alloc(KST_NR_LABELS, sizeof(*stacks->labels));
	if (!stacks || !stacks->labels ||
	    kst_depot_init(&stacks->depot, kst_config.max_stacks, AVERAGE_DEPTH)) {
		free_stacks(stacks);
		return kst_fail(-ENOMEM, "no memory for %lu stacks: lower max_stacks",
				kst_config.max_stacks);
	}
	kst_names_index();
	kst_labels_init(stacks->labels);
	kref_init(&stacks->ref);
	mutex_lock(&all_lock);
	list_add(&stacks->node, &all);
	mutex_unlock(&all_lock);

	pending = stacks;
	kst_depot = &stacks->depot;
	kst_labels = stacks->labels;
	return 0;
}

void kst_depot_started(void)
{
	kst_stacks_put(latest);
	latest = pending;
	pending = NULL;
}

/* A depot that has been used stays, for those who have its ids. */
void kst_depot_stop(void)
{
	kst_stacks_put(pending);
	pending = NULL;
}

int kst_stacks_start(void)
{
	return kst_memos_start() ? kst_fail(-ENOMEM, "no memory to remember stacks") : 0;
}

void kst_stacks_stop(void)
{
	kst_memos_stop();
}

/* A module's init code is freed once it is live, and the rest when it goes. */
static int module_changed(struct notifier_block *block, unsigned long state, void *module)
{
	struct kst_stacks *stacks;

	kst_walk_code_changed();
	kst_functions_changed();
	atomic_inc(&kst_code_changes);
	kst_memos_forget();
	if (state == MODULE_STATE_COMING || module == THIS_MODULE)
		return NOTIFY_DONE;

	mutex_lock(&all_lock);
	list_for_each_entry(stacks, &all, node) {
		kst_stacks_keep_names(stacks, module, state == MODULE_STATE_LIVE);
		kst_labels_retire(stacks->labels, module, state == MODULE_STATE_LIVE);
	}
	mutex_unlock(&all_lock);
	kst_names_modules_changed();
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = { .notifier_call = module_changed };

int kst_stacks_init(void)
{
	int err;

	kst_walk_code_changed();
	scratch = alloc_percpu(struct scratch);
	if (!scratch)
		return -ENOMEM;
	err = register_module_notifier(&module_notifier);
	if (err)
		free_percpu(scratch);
	return err;
}

void kst_stacks_exit(void)
{
	unregister_module_notifier(&module_notifier);
	kst_names_exit();
	free_percpu(scratch);
}
