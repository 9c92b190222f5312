// SPDX-License-Identifier: GPL-2.0
/* Narrows a recording to some of its threads, or a part of its time. The path can still lead outside. */
#include "recording/recording.h"

static struct {
	const GArray *pids;
	const char *comm, *cgroup;
	u64 from, to; /* 0 if there is no --between */
} only;

static void parse_between(const char *text)
{
	g_auto(GStrv) ends = g_strsplit(text, ",", -1);
	double seconds[2] = { 0, 1e9 };
	bool is_valid = g_strv_length(ends) == 2;

	for (int i = 0; i < 2 && is_valid; i++) {
		char *rest = g_strstrip(ends[i]);

		if (*rest)
			seconds[i] = g_ascii_strtod(rest, &rest);
		is_valid = seconds[i] >= 0 && text_matches(rest, " ?s?");
	}
	only.from = saturated(round(seconds[0] * NSEC_PER_SEC));
	only.to = saturated(round(seconds[1] * NSEC_PER_SEC));
	if (!is_valid || only.from >= only.to)
		die_usage("bad --between '%s'; give FROM,TO in seconds, such as 1.5,2", text);
}

void narrowing_configure(const GArray *pids, const char *comm, const char *cgroup,
			 const char *between)
{
	only.pids = pids;
	/* A recording has "_" for these in a name. */
	only.comm = comm ? g_strdelimit(g_strdup(comm), " \t;", '_') : NULL;
	if (cgroup && g_str_has_prefix(cgroup, "/sys/fs/cgroup"))
		cgroup += strlen("/sys/fs/cgroup");
	only.cgroup = cgroup ? g_canonicalize_filename(cgroup, "/") : NULL;
	if (between)
		parse_between(between);
}

bool is_narrowing(void)
{
	return only.pids || only.comm || only.cgroup || only.to;
}

#define id_key(id) GSIZE_TO_POINTER((size_t)(id))

static int earlier_first(const void *a, const void *b)
{
	return larger_first(kst_from(*(void *const *)b), kst_from(*(void *const *)a));
}

/* The ids of -p, and those of the threads that the timeline shows them to have started. */
static GHashTable *find_family(const struct recording *recording)
{
	GHashTable *ids = arena_map(NULL, NULL);
	GPtrArray *births = arena_list();

	for_each_row(const pid_t, pid, only.pids)
		g_hash_table_add(ids, id_key(*pid));
	for_each_row(struct kst_stretch, stretch, only.pids ? recording->timeline.stretches : NULL)
		if (stretch->ending == KST_FORKED)
			g_ptr_array_add(births, stretch);
	g_ptr_array_sort(births, earlier_first);
	for_each_entry(const struct kst_stretch, birth, births)
		if (g_hash_table_contains(ids, id_key(birth->by)) ||
		    g_hash_table_contains(
			    ids, id_key(naming_at(recording, birth->by, kst_from(birth))->tgid)))
			g_hash_table_add(ids, id_key(birth->pid));
	return ids;
}

static bool is_wanted(GHashTable *family, struct party thread, u64 tgid, const char *cgroup)
{
	size_t length = only.cgroup ? strlen(only.cgroup) : 0;

	if (only.pids && !g_hash_table_contains(family, id_key(thread.pid)) &&
	    !g_hash_table_contains(family, id_key(tgid)))
		return false;
	if (only.comm && !g_pattern_match_simple(only.comm, thread.comm))
		return false;
	return length < 2 ||
	       (cgroup && !strncmp(cgroup, only.cgroup, length) && strchr("/", cgroup[length]));
}

/* Keeps the rows for which @condition holds, which may also change them. */
/* clang-format off */
#define keep_rows(type, row, rows, condition)					\
	do {									\
		guint kept = 0;							\
										\
		for_each_row(type, row, rows)					\
			if (condition)						\
				g_array_index(rows, type, kept++) = *row;	\
		g_array_set_size(rows, kept);					\
	} while (0)
/* clang-format on */

/* Holders are known only over all of a lock's waiters, so those that are kept get their share. */
static bool scale_holding(struct holding *holding, const struct sum *kept, const struct sum *all)
{
	double share = kept ? fraction(kept->sum, all->sum) : 0;

	for (int i = 0; i < KST_NR_BUCKETS; i++)
		holding->bucket_ns[i] = saturated(share * (double)holding->bucket_ns[i]);
	holding->total_ns = saturated(ceil(share * (double)holding->total_ns));
	return kept;
}

/* Points a row's thread at its new place, or else gives false. */
#define moves(thread) ((thread) && ((thread) = moved[(thread)-all]))

static void keep_threads(struct recording *recording, GHashTable *family)
{
	struct thread *all = (void *)recording->threads->data;
	struct thread **moved = arena_new(struct thread *, recording->threads->len);
	struct groups before = {}, after = {};
	guint count = 0;

	for_each_row(const struct thread, thread, recording->threads) {
		if (!is_wanted(family, (struct party){ thread->pid, thread->comm }, thread->tgid,
			       thread->cgroup))
			continue;
		moved[thread_nr] = &all[count];
		all[count++] = *thread;
	}
	g_array_set_size(recording->threads, count);
	keep_rows(struct wait, wait, recording->waits, moves(wait->thread));
	keep_rows(struct wake, wake, recording->wakes, moves(wake->wait.thread));
	keep_rows(struct portion, portion, recording->portions, moves(portion->thread));
	keep_rows(struct ownership, row, recording->ownerships, moves(row->thread));
	keep_rows(struct preemption, row, recording->preemptions, moves(row->thread));
	keep_rows(struct futex_wait, wait, recording->futex_waits, moves(wait->thread));
	for_each_row(const struct lock_wait, wait, recording->lock_waits)
		groups_add(&before, sizeof(struct sum), wait->addr, wait->total_ns);
	keep_rows(struct lock_wait, wait, recording->lock_waits, moves(wait->thread));
	keep_rows(struct sample, sample, recording->samples, moves(sample->thread));
	for_each_row(const struct lock_wait, wait, recording->lock_waits)
		groups_add(&after, sizeof(struct sum), wait->addr, wait->total_ns);
	keep_rows(struct holding, row, recording->holdings,
		  scale_holding(row, groups_find(&after, row->addr),
				groups_find(&before, row->addr)));
}

/* A thread goes by its last name, as its row does. */
static void select_threads(struct recording *recording)
{
	GHashTable *family = find_family(recording), *by_pid = arena_map(NULL, NULL);
	GHashTable *wanted = arena_map(NULL, NULL);
	GArray *namings = recording->namings;
	bool is_one_process = only.pids && only.pids->len == 1 && !only.comm && !only.cgroup;
	bool is_in = false;

	if (only.cgroup && !snapshot_section(&recording->snapshot, "cgroups"))
		refuse("it does not name its threads' cgroups; narrow it with -p or --comm");
	for_each_row(struct thread, thread, recording->threads)
		g_hash_table_insert(by_pid, id_key(thread->pid), thread);
	for (guint i = namings->len; i--;) {
		struct naming *naming = &g_array_index(namings, struct naming, i);
		const struct thread *thread =
			g_hash_table_lookup(by_pid, id_key(naming->thread.pid));

		naming->cgroup = thread ? thread->cgroup : NULL;
		if (i + 1 == namings->len || naming[1].thread.pid != naming->thread.pid ||
		    naming->exited)
			is_in = is_wanted(family, naming->thread, naming->tgid, naming->cgroup);
		naming->is_left_out = naming->selected && !is_in && !is_one_process;
		naming->selected &= is_in;
		if (naming->selected)
			g_hash_table_add(wanted, id_key(naming->thread.pid));
		if (naming->thread.pid == recording->target_pid && !is_in)
			recording->target_pid = 0;
	}
	if (is_one_process) {
		recording->target_pid = g_array_index(only.pids, pid_t, 0);
		recording->command_pid = recording->target_pid;
	}
	if (!only.pids && !only.comm && !only.cgroup)
		return;

	keep_threads(recording, family);
	/* The row of an exited thread may have been folded with others of its name. */
	if (!recording->threads->len && recording->has_timeline)
		sum_timeline(recording);
	if (!recording->threads->len)
		refuse("none of its threads is left; 'kstall report FILE --view threads' lists them");
	for_each_row(const struct thread, thread, recording->threads)
		g_hash_table_add(wanted, id_key(thread->pid));
	keep_rows(struct stall, stall, recording->stalls,
		  g_hash_table_contains(wanted, id_key(stall->thread.pid)));
	keep_rows(struct outlier, row, recording->outliers,
		  g_hash_table_contains(wanted, id_key(row->thread.pid)));
	/* A recording that is about the stall of another thread now is about none. */
	for_each_row(const struct outlier, alarm, recording->alarms)
		if (alarm == main_alarm(recording) &&
		    !g_hash_table_contains(wanted, id_key(alarm->thread.pid)))
			g_array_set_size(recording->alarms, 0);
}

/* Cuts a span to the part that is kept, counted from its start. False if nothing is left. */
static bool cut(u64 *start, u64 *length, u64 to)
{
	u64 from = MAX(*start, only.from), end = MIN(*start + *length, to);

	*start = from - only.from;
	*length = end - from;
	return from < end;
}

static bool cut_stretch(struct kst_stretch *stretch, u64 to)
{
	u64 start = kst_from(stretch), length = kst_length(stretch);

	if (start < only.from && stretch->ending == KST_FORKED)
		stretch->ending = KST_ENDED_BY_NOBODY;
	stretch->unfinished |= kst_to(stretch) > to;
	if (!cut(&start, &length, to))
		return false;
	stretch->to = start + length;
	stretch->ns = length;
	return true;
}

/* The first name that outlasts the cut is the thread's last. A command then ends there. */
static bool cut_naming(const struct recording *recording, struct naming *naming, u64 to,
		       u64 *last_pid)
{
	if (naming->until_ns <= only.from || naming->thread.pid + 1 == *last_pid)
		return false;
	if (naming->until_ns >= to) {
		*last_pid = naming->thread.pid + 1;
		naming->exited &= naming->thread.pid == recording->command_pid;
	}
	naming->until_ns = MIN(naming->until_ns, to) - only.from;
	return true;
}

static void set_status(struct recording *recording, const char *key, u64 value)
{
	for (struct status *entry = (void *)recording->status; entry->key; entry++)
		if (!strcmp(entry->key, key))
			entry->value = text_of("%llu", value);
}

static void cut_time(struct recording *recording)
{
	GArray *timeless[] = { recording->wakes,      recording->preemptions,
			       recording->lock_waits, recording->futex_waits,
			       recording->holdings,   recording->samples,
			       recording->ownerships, recording->dirtiers };
	u64 to = MIN(only.to, window_ns(recording) + NSEC_PER_USEC), last_pid = 0, missing_ns = 0;

	if (!recording->has_timeline)
		refuse("it has no timeline; leave out --between, or record with timeline in --collect");
	if (only.from >= window_ns(recording))
		refuse("it lasts only %s; give --between an earlier start",
		       format_duration(window_ns(recording)).text);
	keep_rows(struct kst_stretch, stretch, recording->timeline.stretches,
		  cut_stretch(stretch, to));
	keep_rows(struct naming, naming, recording->namings,
		  cut_naming(recording, naming, to, &last_pid));
	keep_rows(struct stall, stall, recording->stalls,
		  cut(&stall->start_ns, &stall->total_ns, to));
	keep_rows(struct outlier, row, recording->outliers,
		  cut(&row->start_ns, &row->total_ns, to));
	rank_rows(recording->stalls, offsetof(struct stall, total_ns));
	rank_rows(recording->outliers, offsetof(struct outlier, total_ns));
	g_array_set_size(recording->alarms, 0);
	for (size_t i = 0; i < ARRAY_SIZE(timeless); i++)
		g_array_set_size(timeless[i], 0);
	recording->events += g_strv_length(recording->events);
	recording->is_cut = true;
	set_status(recording, "start_time_ns",
		   status_get_u64(recording->status, "start_time_ns") + only.from);
	set_status(recording, "window_us",
		   (MIN(to, window_ns(recording)) - only.from) / NSEC_PER_USEC);
	sum_timeline(recording);

	/* Every thread that was there at the start has a stretch from then, unless that is lost. */
	for_each_row(const struct kst_stretch, stretch, recording->timeline.stretches)
		if ((!stretch_nr || stretch[-1].pid != stretch->pid) &&
		    stretch->ending != KST_FORKED)
			missing_ns = MAX(missing_ns, kst_from(stretch));
	if (missing_ns && status_get_u64(recording->status, "overwritten_records"))
		note("the timeline has lost up to the first %s of that time, so the sums are too low",
		     format_duration(missing_ns).text);
	else
		set_status(recording, "overwritten_records", 0);
}

void narrow(struct recording *recording)
{
	if (is_narrowing())
		select_threads(recording);
	if (only.to)
		cut_time(recording);
}

struct recording *recording_open(const char *path)
{
	struct recording *recording = recording_parse_file(input_read(path), input_name(path));

	narrow(recording);
	return recording;
}
