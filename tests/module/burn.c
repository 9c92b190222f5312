// SPDX-License-Identifier: GPL-2.0
/*
 * CPU time in known shares. Every function burns it with the same loop, in its
 * own body. Lengths are in turns of that loop, 500 to a microsecond under icount.
 */
#include <linux/interrupt.h>
#include <linux/irq_work.h>
#include <linux/sched.h>
#include <linux/spinlock.h>

#include "plant.h"

#define TURNS_PER_US 500ul
#define TURNS_PER_MS (1000 * TURNS_PER_US)
#define TOTAL_TURNS (200 * TURNS_PER_MS)

/* Neither inlined, nor merged with a function that has the same code. */
#define distinct noinline __used

static DEFINE_RAW_SPINLOCK(lock);
static unsigned long burned[5];

static __always_inline void burn(unsigned long turns, unsigned long *total)
{
	WRITE_ONCE(*total, *total + turns);
	asm volatile(COUNT_DOWN : "+r"(turns) : : "cc", "memory");
}

static distinct void burn_open(unsigned long turns)
{
	burn(turns, &burned[0]);
}

static distinct void burn_thrice(unsigned long turns)
{
	burn(3 * turns, &burned[1]);
}

static distinct void burn_locked(unsigned long turns)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&lock, flags);
	burn(turns, &burned[2]);
	raw_spin_unlock_irqrestore(&lock, flags);
	barrier(); /* no tail call */
}

static distinct void burn_masked(unsigned long turns)
{
	local_irq_disable();
	burn(turns, &burned[3]);
	local_irq_enable();
}

/* Alternates @first and burn_open(), with lengths that vary so as not to beat with the sampler. */
static distinct void take_turns(void (*first)(unsigned long), unsigned int us, unsigned int ratio)
{
	u32 seed = 1;

	for (unsigned long done = 0; us && done < TOTAL_TURNS;) {
		unsigned long turns = us * TURNS_PER_US;

		seed = seed * 1664525 + 1013904223;
		turns = turns / 2 + (seed >> 8) % turns;
		first(turns);
		burn_open(ratio * turns);
		done += 4 * turns;
		cond_resched();
	}
}

/* In the next five, the argument is the average length of a round's quarter in microseconds. */
static void plant_three_to_one(unsigned int us)
{
	take_turns(burn_thrice, us, 1);
}

static void plant_locked(unsigned int us)
{
	take_turns(burn_locked, us, 3);
}

static void plant_masked(unsigned int us)
{
	take_turns(burn_masked, us, 3);
}

static unsigned long interrupt_turns;

static void burn_softirq(struct tasklet_struct *tasklet)
{
	burn(interrupt_turns, &burned[4]);
}

static void raise_tasklet(unsigned long turns)
{
	static DECLARE_TASKLET(tasklet, burn_softirq);

	interrupt_turns = turns;
	local_bh_disable();
	tasklet_schedule(&tasklet);
	local_bh_enable();
	tasklet_kill(&tasklet);
}

static void plant_softirq(unsigned int us)
{
	take_turns(raise_tasklet, us, 3);
}

static void burn_hardirq(struct irq_work *work)
{
	burn(interrupt_turns, &burned[4]);
}

static void raise_irq_work(unsigned long turns)
{
	static struct irq_work work = IRQ_WORK_INIT_HARD(burn_hardirq);

	interrupt_turns = turns;
	irq_work_queue(&work);
	irq_work_sync(&work);
}

static void plant_hardirq(unsigned int us)
{
	take_turns(raise_irq_work, us, 3);
}

static distinct void burn_unpreempted(unsigned long turns)
{
	preempt_disable();
	burn(turns, &burned[3]);
	preempt_enable();
	cond_resched();
	barrier();
}

static distinct void burn_without_softirqs(unsigned long turns)
{
	local_bh_disable();
	burn(turns, &burned[3]);
	local_bh_enable();
	barrier();
}

/* Each of the next four is one section of that many microseconds. */
static void plant_irqs_off(unsigned int us)
{
	burn_locked(us * TURNS_PER_US);
}

static void plant_preempt_off(unsigned int us)
{
	burn_unpreempted(us * TURNS_PER_US);
}

static void plant_softirqs_off(unsigned int us)
{
	burn_without_softirqs(us * TURNS_PER_US);
}

static void plant_long_hardirq(unsigned int us)
{
	raise_irq_work(us * TURNS_PER_US);
}

/* One loop, around a byte swap, is hot; another is cold. */
static void plant_hot_swap(unsigned int ms)
{
	u64 word = ms;

	burn(TURNS_PER_US, &burned[0]);
	for (unsigned long turns = ms * TURNS_PER_MS; turns; turns--) {
		word = __builtin_bswap64(word);
		OPTIMIZER_HIDE_VAR(word);
	}
	WRITE_ONCE(burned[0], word);
}

const struct plant burn_plants[] = {
	{ "three_to_one", plant_three_to_one },
	{ "locked", plant_locked },
	{ "masked", plant_masked },
	{ "softirq", plant_softirq },
	{ "hardirq", plant_hardirq },
	{ "irqs-off", plant_irqs_off },
	{ "preempt-off", plant_preempt_off },
	{ "softirqs-off", plant_softirqs_off },
	{ "long-hardirq", plant_long_hardirq },
	{ "hot_swap", plant_hot_swap },
	{},
};
