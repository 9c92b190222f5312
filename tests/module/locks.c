// SPDX-License-Identifier: GPL-2.0
/*
 * Take a lock and hold it for a time, or for another plant.  So that a late
 * thread cannot miss the queue, that starts only when as many have arrived as
 * "contenders" says.
 */
#include <linux/delay.h>
#include <linux/ktime.h>
#include <linux/mm_types.h>
#include <linux/mutex.h>
#include <linux/percpu-rwsem.h>
#include <linux/rtmutex.h>
#include <linux/rwsem.h>
#include <linux/sched.h>
#include <linux/semaphore.h>
#include <linux/smp.h>
#include <linux/spinlock.h>

#include "plant.h"

#define POLL_US 100

static DEFINE_MUTEX(planted_mutex);
static DEFINE_RT_MUTEX(planted_rt_mutex);
static DECLARE_RWSEM(planted_rwsem);
DEFINE_STATIC_PERCPU_RWSEM(planted_percpu_rwsem);
static struct semaphore planted_semaphore = __SEMAPHORE_INITIALIZER(planted_semaphore, 1);
static DEFINE_RAW_SPINLOCK(planted_spinlock);
static DEFINE_SPINLOCK(planted_rt_spinlock);
static DEFINE_RWLOCK(planted_rwlock);

static atomic_t contenders;

/* Written under the planted lock; a case that reads them contends for one at a time. */
static u64 last_wait_us, total_wait_us;

/* One thread's turn at a lock. */
struct visit {
	ktime_t arrival;
	char *plant; /* to run while it holds the lock, or NULL */
	unsigned int argument;
	int error;
};

static void spin_for(unsigned int ms)
{
	ktime_t end = ktime_add_ms(ktime_get(), ms);

	while (ktime_before(ktime_get(), end))
		cpu_relax();
}

static void hold(struct visit *visit, bool asleep)
{
	last_wait_us = ktime_us_delta(ktime_get(), visit->arrival);
	total_wait_us += last_wait_us;

	while (atomic_read(&contenders))
		if (asleep)
			fsleep(POLL_US);

	if (visit->plant)
		visit->error = plant_run(visit->plant, visit->argument);
	else if (!asleep)
		spin_for(visit->argument);
	else if (visit->argument)
		fsleep(visit->argument * USEC_PER_MSEC);
}

static void plant_mutex(struct visit *visit)
{
	mutex_lock(&planted_mutex);
	hold(visit, true);
	mutex_unlock(&planted_mutex);
}

static void plant_mutex_killable(struct visit *visit)
{
	visit->error = mutex_lock_killable(&planted_mutex);
	if (visit->error)
		return;
	hold(visit, true);
	mutex_unlock(&planted_mutex);
}

static void plant_rt_mutex(struct visit *visit)
{
	rt_mutex_lock(&planted_rt_mutex);
	hold(visit, true);
	rt_mutex_unlock(&planted_rt_mutex);
}

static void plant_rwsem(struct visit *visit)
{
	down_write(&planted_rwsem);
	hold(visit, true);
	up_write(&planted_rwsem);
}

static void plant_rwsem_read(struct visit *visit)
{
	down_read(&planted_rwsem);
	hold(visit, true);
	up_read(&planted_rwsem);
}

static void plant_mmap_lock(struct visit *visit)
{
	down_write(&current->mm->mmap_lock);
	hold(visit, true);
	up_write(&current->mm->mmap_lock);
}

static void plant_percpu_rwsem(struct visit *visit)
{
	percpu_down_write(&planted_percpu_rwsem);
	hold(visit, true);
	percpu_up_write(&planted_percpu_rwsem);
}

static void plant_percpu_rwsem_read(struct visit *visit)
{
	percpu_down_read(&planted_percpu_rwsem);
	hold(visit, true);
	percpu_up_read(&planted_percpu_rwsem);
}

static void plant_semaphore(struct visit *visit)
{
	down(&planted_semaphore);
	hold(visit, true);
	up(&planted_semaphore);
}

static void plant_spinlock(struct visit *visit)
{
	raw_spin_lock(&planted_spinlock);
	hold(visit, false);
	raw_spin_unlock(&planted_spinlock);
}

/* It sleeps on PREEMPT_RT. */
static void plant_rt_spinlock(struct visit *visit)
{
	spin_lock(&planted_rt_spinlock);
	hold(visit, false);
	spin_unlock(&planted_rt_spinlock);
}

static void plant_rwlock(struct visit *visit)
{
	write_lock(&planted_rwlock);
	hold(visit, false);
	write_unlock(&planted_rwlock);
}

static const struct {
	const char *name;
	void (*take)(struct visit *visit);
	bool spins;
} locks[] = {
	{ "mutex", plant_mutex },
	{ "mutex-killable", plant_mutex_killable },
	{ "rt-mutex", plant_rt_mutex },
	{ "rwsem", plant_rwsem },
	{ "rwsem-read", plant_rwsem_read },
	{ "mmap-lock", plant_mmap_lock },
	{ "percpu-rwsem", plant_percpu_rwsem },
	{ "percpu-rwsem-read", plant_percpu_rwsem_read },
	{ "semaphore", plant_semaphore },
	{ "spinlock", plant_spinlock, true },
	{ "rt-spinlock", plant_rt_spinlock },
	{ "rwlock", plant_rwlock, !IS_ENABLED(CONFIG_PREEMPT_RT) },
};

/*
 * A holder that spins keeps its CPU, which a contender might need on its way
 * here, say for a page fault.  So all meet first, where they can sleep.
 */
static void meet(void)
{
	static atomic_t meetings, present;
	int meeting = atomic_read(&meetings);

	if (atomic_inc_return(&present) >= atomic_read(&contenders)) {
		atomic_set(&present, 0);
		atomic_inc(&meetings);
	}
	while (atomic_read(&meetings) == meeting)
		fsleep(POLL_US);
}

int plant_lock(char *name, unsigned int argument)
{
	const char *lock = strsep(&name, ":");
	struct visit visit = { .plant = name, .argument = argument };
	size_t i;

	for (i = 0; i < ARRAY_SIZE(locks); i++) {
		if (strcmp(locks[i].name, lock))
			continue;
		if (locks[i].spins)
			meet();
		atomic_dec_if_positive(&contenders);
		visit.arrival = ktime_get();
		locks[i].take(&visit);
		return visit.error;
	}
	return -ENOENT;
}

static DEFINE_RAW_SPINLOCK(planted_irq_lock);
static atomic_t interrupts_due;
static u64 irq_wait_us;

static void contend_in_interrupt(void *unused)
{
	ktime_t arrival = ktime_get();

	atomic_dec(&interrupts_due);
	raw_spin_lock(&planted_irq_lock);
	irq_wait_us += ktime_us_delta(ktime_get(), arrival);
	raw_spin_unlock(&planted_irq_lock);
}

/*
 * Keeps an interrupt on every other CPU spinning for a lock.  This CPU gets no
 * such interrupt, which lockdep cannot know.
 */
static void plant_interrupts(unsigned int ms)
{
	/* QEMU runs the next CPU at each, so a contender is in its wait before it is interrupted. */
	for (int turn = 0; turn < 1000; turn++)
		cpu_relax();

	atomic_set(&interrupts_due, num_online_cpus() - 1);
	lockdep_off();
	raw_spin_lock(&planted_irq_lock);
	smp_call_function(contend_in_interrupt, NULL, false);
	while (atomic_read(&interrupts_due))
		cpu_relax();
	spin_for(ms);
	raw_spin_unlock(&planted_irq_lock);
	lockdep_on();
	kick_all_cpus_sync();
}

const struct plant lock_plants[] = {
	{ "interrupts", plant_interrupts },
	{},
};

void lock_plants_init(struct dentry *directory)
{
	/* The cases nest these in either order. */
	lockdep_set_novalidate_class(&planted_mutex);
	lockdep_set_novalidate_class(&planted_rwsem);

	debugfs_create_atomic_t("contenders", 0600, directory, &contenders);
	debugfs_create_u64("last_wait_us", 0400, directory, &last_wait_us);
	debugfs_create_u64("total_wait_us", 0600, directory, &total_wait_us);
	debugfs_create_u64("irq_wait_us", 0400, directory, &irq_wait_us);
}
