// SPDX-License-Identifier: GPL-2.0
/* Simple questions about a recording's rows. */
#include "recording/recording.h"

bool party_is_interrupt(const struct party *party)
{
	return !party->pid &&
	       (!g_strcmp0(party->comm, "[irq]") || !g_strcmp0(party->comm, "[softirq]"));
}

const struct outlier *main_alarm(const struct recording *recording)
{
	const GArray *alarms = recording->alarms;
	u64 position = status_get_u64(recording->status, MAIN_ALARM);

	return alarms->len ? &g_array_index(alarms, struct outlier, position % alarms->len) : NULL;
}

u64 thread_cpu_ns(const struct thread *thread)
{
	u64 ns = 0;

	for (int bucket = 0; bucket < KST_FIRST_REASON; bucket++)
		ns += thread->bucket_ns[bucket];
	return ns;
}

const char *samples_find_event(const struct recording *recording, const char *name)
{
	for (char **event = recording->events; *event; event++)
		if (!name || !g_ascii_strcasecmp(*event, name))
			return *event;
	return NULL;
}

const char *samples_event(const struct recording *recording, const char *name)
{
	const char *event = samples_find_event(recording, name);

	if (event)
		return event;
	if (recording->is_cut)
		refuse("its samples have no times; leave out --between");
	if (!*recording->events)
		refuse("it has no samples; record with oncpu in --collect");
	refuse("it has no samples of '%.40s'; choose from %.200s", name,
	       status_get(recording->status, "sampled_events"));
}

const char *samples_clock(const struct recording *recording)
{
	for (char **event = recording->events; *event; event++)
		if (!strcmp(*event, "cycles") || !strcmp(*event, "cpu-clock"))
			return *event;
	return NULL;
}
