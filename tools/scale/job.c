// SPDX-License-Identifier: GPL-2.0
#include "scale/scale.h"

/* Powers of n: up to the first, a quantity is constant; from the second on, it follows n. */
#define CONSTANT 0.15
#define PROPORTIONAL 0.75

/* A run is faster than another if it takes less than this part of its time. */
#define FASTER 0.8

/* Below these, CPU time and waits may be those of starting up, and say nothing about the work. */
#define BUSY 0.5
#define MANY_WAITS 100

enum job job_classify(const struct effort *efforts, guint count)
{
	const struct effort *first = efforts, *last = efforts + count - 1;
	double range = log(last->n / first->n), power;
	bool speeds_up = false;

	/* More workers can finish sooner only if each of them has less to do. */
	for (const struct effort *effort = first; effort <= last; effort++)
		speeds_up |= effort->seconds < FASTER * first->seconds;

	if (first->cpu_seconds >= BUSY * first->seconds)
		power = log(last->cpu_seconds / first->cpu_seconds) / range;
	else if (first->waits >= MANY_WAITS)
		power = log(last->waits / first->waits) / range;
	else if (speeds_up)
		return JOB_DIVIDED;
	else if (log(last->seconds / first->seconds) / range >= PROPORTIONAL)
		return JOB_MULTIPLIED;
	else
		return JOB_UNKNOWN;

	if (power >= PROPORTIONAL)
		return speeds_up ? JOB_UNKNOWN : JOB_MULTIPLIED;
	/* Work that shrinks was left done by an earlier run. */
	return power >= -CONSTANT && (speeds_up || power <= CONSTANT) ? JOB_DIVIDED : JOB_UNKNOWN;
}
