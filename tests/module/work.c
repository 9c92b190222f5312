// SPDX-License-Identifier: GPL-2.0
/* What a lock's holder can be busy with.  A plant that cannot do its job warns. */
#include <linux/fs.h>
#include <linux/ktime.h>
#include <linux/mutex.h>
#include <linux/sched.h>
#include <linux/sizes.h>

#include "plant.h"

static void plant_running(unsigned int ms)
{
	ktime_t end = ktime_add_ms(ktime_get(), ms);

	while (ktime_before(ktime_get(), end))
		cond_resched();
}

/* Reads that many blocks from the disk of make_disk, too far apart for readahead. */
static void plant_disk(unsigned int blocks)
{
	struct file *disk = filp_open("/dev/nullb0", O_RDONLY | O_LARGEFILE, 0);
	char byte;

	if (WARN_ON(IS_ERR(disk)))
		return;
	for (; blocks; blocks--) {
		loff_t position = (loff_t)blocks * SZ_4M;

		WARN_ON(kernel_read(disk, &byte, 1, &position) != 1);
	}
	filp_close(disk, NULL);
}

/* Reclaims that many megabytes from the cgroup "hoard". */
static void plant_reclaim(unsigned int megabytes)
{
	struct file *control = filp_open("/sys/fs/cgroup/hoard/memory.reclaim", O_WRONLY, 0);
	loff_t position = 0;
	char amount[16];
	int length;

	if (WARN_ON(IS_ERR(control)))
		return;
	length = scnprintf(amount, sizeof(amount), "%uM", megabytes);
	WARN_ON(kernel_write(control, amount, length, &position) != length);
	filp_close(control, NULL);
}

/* Takes a mutex that nobody else wants, that many times. */
static void plant_uncontended(unsigned int times)
{
	static DEFINE_MUTEX(lonely_mutex);

	for (; times; times--) {
		mutex_lock(&lonely_mutex);
		mutex_unlock(&lonely_mutex);
	}
}

static void plant_yield(unsigned int times)
{
	for (; times; times--)
		yield();
}

const struct plant work_plants[] = {
	{ "running", plant_running }, { "disk", plant_disk },
	{ "reclaim", plant_reclaim }, { "uncontended", plant_uncontended },
	{ "yield", plant_yield },     {},
};
