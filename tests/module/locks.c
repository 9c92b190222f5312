// SPDX-License-Identifier: GPL-2.0
/*
 * Take a lock and hold it for a time.  So that a late thread cannot miss the
 * queue, that time starts only when as many have arrived as "contenders" says.
 */
#include <linux/delay.h>
#include <linux/ktime.h>
#include <linux/mutex.h>
#include <linux/rwsem.h>
#include <linux/spinlock.h>

#include "plant.h"

static DEFINE_MUTEX(planted_mutex);
static DECLARE_RWSEM(planted_rwsem);
static DEFINE_SPINLOCK(planted_spinlock);
static DEFINE_RWLOCK(planted_rwlock);

static atomic_t contenders;

/* Written under the planted lock; a case contends for one at a time. */
static u64 last_wait_us, total_wait_us;

static ktime_t arrive(void)
{
	atomic_dec_if_positive(&contenders);
	return ktime_get();
}

static void hold(ktime_t arrival, unsigned int ms, bool asleep)
{
	ktime_t end;

	last_wait_us = ktime_us_delta(ktime_get(), arrival);
	total_wait_us += last_wait_us;

	end = ktime_add_ms(ktime_get(), ms);
	while (ktime_before(ktime_get(), end)) {
		if (atomic_read(&contenders))
			end = ktime_add_ms(ktime_get(), ms);
		if (asleep)
			fsleep(ms * USEC_PER_MSEC);
	}
}

static void plant_mutex(unsigned int ms)
{
	ktime_t arrival = arrive();

	mutex_lock(&planted_mutex);
	hold(arrival, ms, true);
	mutex_unlock(&planted_mutex);
}

static void plant_rwsem(unsigned int ms)
{
	ktime_t arrival = arrive();

	down_write(&planted_rwsem);
	hold(arrival, ms, true);
	up_write(&planted_rwsem);
}

static void plant_spinlock(unsigned int ms)
{
	ktime_t arrival = arrive();

	spin_lock(&planted_spinlock);
	hold(arrival, ms, false);
	spin_unlock(&planted_spinlock);
}

static void plant_rwlock(unsigned int ms)
{
	ktime_t arrival = arrive();

	write_lock(&planted_rwlock);
	hold(arrival, ms, false);
	write_unlock(&planted_rwlock);
}

const struct plant lock_plants[] = {
	{ "mutex", plant_mutex },
	{ "rwsem", plant_rwsem },
	{ "spinlock", plant_spinlock },
	{ "rwlock", plant_rwlock },
	{},
};

void lock_plants_init(struct dentry *directory)
{
	debugfs_create_atomic_t("contenders", 0600, directory, &contenders);
	debugfs_create_u64("last_wait_us", 0400, directory, &last_wait_us);
	debugfs_create_u64("total_wait_us", 0600, directory, &total_wait_us);
}
