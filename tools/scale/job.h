/* SPDX-License-Identifier: GPL-2.0 */
/* Tells from a command's runs how its work depends on the number of workers. */
#ifndef KSTALL_SCALE_JOB_H
#define KSTALL_SCALE_JOB_H

#include "util/base.h"

enum job {
	JOB_UNKNOWN,
	JOB_DIVIDED, /* every run does the same work */
	JOB_MULTIPLIED, /* every worker does */
};

/* The least that any run of one size took. Noise only ever adds to these. */
struct effort {
	double n;
	double seconds;
	double cpu_seconds;
	double waits;
};

/* NULL for JOB_UNKNOWN. */
static inline const char *job_name(enum job job)
{
	return job == JOB_DIVIDED ? "divided" : job == JOB_MULTIPLIED ? "multiplied" : NULL;
}

/* @efforts are of two or more sizes, in ascending order. */
enum job job_classify(const struct effort *efforts, guint count);

#endif
