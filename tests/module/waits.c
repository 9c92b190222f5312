// SPDX-License-Identifier: GPL-2.0
/* Waits in each task state, and at the end of a long stack. */
#include <linux/hrtimer.h>
#include <linux/sched.h>

#include "plant.h"

#define DEEP_WAIT_MS 50
#define MAX_DEPTH 200U

static void wait_in_state(unsigned int state, unsigned int ms)
{
	ktime_t timeout = ms_to_ktime(ms);

	set_current_state(state);
	schedule_hrtimeout(&timeout, HRTIMER_MODE_REL);
}

static void plant_blocked(unsigned int ms)
{
	wait_in_state(TASK_UNINTERRUPTIBLE, ms);
}

static void plant_killable(unsigned int ms)
{
	wait_in_state(TASK_KILLABLE, ms);
}

static void plant_idle(unsigned int ms)
{
	wait_in_state(TASK_IDLE, ms);
}

/* Blocks for DEEP_WAIT_MS under that many frames of itself. */
static noinline void plant_deep(unsigned int depth)
{
	if (depth > 1)
		plant_deep(min(depth, MAX_DEPTH) - 1);
	else
		plant_blocked(DEEP_WAIT_MS);
	barrier(); /* no tail call */
}

/* Each base-4 digit of @path picks one of four calls, so each path has a stack of its own. */
static noinline void wait_along(unsigned int path, unsigned int digits)
{
	/* The comments differ, which keeps the compiler from merging the calls. */
#define BRANCH(digit)                                     \
	do {                                              \
		if (path % 4 == (digit)) {                \
			asm volatile("/* " #digit " */"); \
			wait_along(path / 4, digits - 1); \
			asm volatile("/* " #digit " */"); \
		}                                         \
	} while (0)

	if (!digits) {
		plant_blocked(1);
		return;
	}
	BRANCH(0);
	BRANCH(1);
	BRANCH(2);
	BRANCH(3);
}

/* Blocks under that many distinct stacks, up to 16384. */
static void plant_varied(unsigned int stacks)
{
	while (stacks--)
		wait_along(stacks, 7);
}

const struct plant wait_plants[] = {
	{ "blocked", plant_blocked }, { "killable", plant_killable }, { "idle", plant_idle },
	{ "deep", plant_deep },	      { "varied", plant_varied },     {},
};
