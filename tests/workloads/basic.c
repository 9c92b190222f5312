// SPDX-License-Identifier: GPL-2.0
/* Sleeping and running. */
#include "workload.h"

WORKLOAD(sleeper, "COUNT MICROSECONDS")
{
	long slept = 0;

	for (long i = number(argv[0]); i > 0; i--)
		slept += sleep_us(number(argv[1]));
	report("sleep_us", slept);
}

WORKLOAD(spinner, "MILLISECONDS")
{
	spin_us(number(argv[0]) * US_PER_MS);
	report("run_delay_us", run_delay_us());
	report("cpu_us", cpu_time_us());
}
