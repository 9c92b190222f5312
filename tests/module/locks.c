// SPDX-License-Identifier: GPL-2.0
/* Take a lock and hold it for a time.  Whoever comes second waits. */
#include <linux/delay.h>
#include <linux/ktime.h>
#include <linux/mutex.h>
#include <linux/rwsem.h>
#include <linux/spinlock.h>

#include "plant.h"

atomic_t locks_held;

static DEFINE_MUTEX(planted_mutex);
static DECLARE_RWSEM(planted_rwsem);
static DEFINE_SPINLOCK(planted_spinlock);
static DEFINE_RWLOCK(planted_rwlock);

static void hold_asleep(unsigned int ms)
{
	atomic_inc(&locks_held);
	if (ms)
		msleep(ms);
	atomic_dec(&locks_held);
}

static void hold_running(unsigned int ms)
{
	u64 end = ktime_get_ns() + (u64)ms * NSEC_PER_MSEC;

	atomic_inc(&locks_held);
	while (ktime_get_ns() < end)
		cpu_relax();
	atomic_dec(&locks_held);
}

static void plant_mutex(unsigned int ms)
{
	mutex_lock(&planted_mutex);
	hold_asleep(ms);
	mutex_unlock(&planted_mutex);
}

static void plant_rwsem(unsigned int ms)
{
	down_write(&planted_rwsem);
	hold_asleep(ms);
	up_write(&planted_rwsem);
}

static void plant_spinlock(unsigned int ms)
{
	spin_lock(&planted_spinlock);
	hold_running(ms);
	spin_unlock(&planted_spinlock);
}

static void plant_rwlock(unsigned int ms)
{
	write_lock(&planted_rwlock);
	hold_running(ms);
	write_unlock(&planted_rwlock);
}

const struct plant lock_plants[] = {
	{ "mutex", plant_mutex },
	{ "rwsem", plant_rwsem },
	{ "spinlock", plant_spinlock },
	{ "rwlock", plant_rwlock },
	{},
};
