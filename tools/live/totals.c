// SPDX-License-Identifier: GPL-2.0
#include "live/live.h"

#define NR_FIELDS 6

/* A thread's last reading, and its gain since the one before. */
struct reading {
	u64 serial, pid, tgid, cgroup_id, exited;
	char comm[sizeof(union kst_name)];
	u64 ns[KST_NR_TOTALS], gain_ns[KST_NR_TOTALS];
	guint round; /* in which it was last seen */
};

static GHashTable *readings;
static guint round_nr;
static gint64 read_us, interval_us;
static u64 nr_lost;

/* Time that was shown under one cause can go to another in hindsight. That one then stands still. */
static void add_gains(struct reading *reading, char **totals)
{
	for (; *totals; totals++) {
		u64 index = g_ascii_strtoull(*totals, NULL, 10) % KST_NR_TOTALS;
		u64 ns = g_ascii_strtoull(strchrnul(*totals, ':') + 1, NULL, 10);

		if (ns > reading->ns[index])
			reading->gain_ns[index] +=
				MIN(ns - reading->ns[index], interval_us * NSEC_PER_USEC);
		reading->ns[index] = ns;
	}
}

static void add_line(char *line)
{
	g_auto(GStrv) words = g_strsplit(line, " ", -1);
	struct reading *reading;
	u64 numbers[NR_FIELDS - 1], age_ns = 0;
	bool is_new;

	if (g_strv_length(words) < NR_FIELDS)
		return;
	for (int i = 0; i < NR_FIELDS - 1; i++)
		numbers[i] = g_ascii_strtoull(words[i], NULL, 10);
	if (!numbers[0]) {
		nr_lost = numbers[1];
		return;
	}
	reading = g_hash_table_lookup(readings, numbers);
	is_new = !reading;
	if (is_new) {
		reading = g_new0(struct reading, 1);
		reading->serial = numbers[0];
		g_hash_table_add(readings, reading);
	}
	memcpy(reading, numbers, sizeof(numbers));
	g_strlcpy(reading->comm, text_clean(words[NR_FIELDS - 1]), sizeof(reading->comm));
	if (reading->round != round_nr)
		memset(reading->gain_ns, 0, sizeof(reading->gain_ns));
	reading->round = round_nr;
	add_gains(reading, words + NR_FIELDS);
	/* One that has only now joined the target brings its whole past. */
	for (int i = 0; is_new && i < KST_NR_TOTALS; i++)
		age_ns += reading->ns[i];
	if (age_ns > interval_us * NSEC_PER_USEC / 8 * 9)
		memset(reading->gain_ns, 0, sizeof(reading->gain_ns));
}

static gboolean is_gone(void *key, void *reading, void *data)
{
	return ((struct reading *)reading)->round != round_nr;
}

void totals_read(void)
{
	gint64 now_us = g_get_monotonic_time();
	g_autofree char *text = module_read("totals");
	char *line;

	readings = readings ?: g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	interval_us = round_nr++ ? now_us - read_us : 0;
	read_us = now_us;
	for (char *rest = text; (line = text_next_line(&rest));)
		add_line(line);
	g_hash_table_foreach_remove(readings, is_gone, NULL);
}

/* The module knows a cgroup by its id, and any of its threads has its path. */
static const char *cgroup_of(const struct reading *reading)
{
	g_autofree char *text = sees_all_pids() ? file_text("/proc/%llu/cgroup", reading->pid) :
						  NULL;
	char *path = text ? g_strrstr(text, "0::/") : NULL;

	return path ? cleaned(g_strchomp(path + strlen("0::"))) : NULL;
}

static u64 id_of(const struct reading *reading, enum grouping grouping)
{
	if (grouping == BY_CGROUP)
		return reading->cgroup_id;
	return grouping == BY_PROCESS ? reading->tgid : reading->pid;
}

static void add_reading(struct groups *rows, const struct reading *reading, enum grouping grouping)
{
	u64 id = id_of(reading, grouping);
	struct top_row *row = groups_add(rows, sizeof(*row), text_of("%020llu", id), 0);

	row->id = id;
	row->pids = row->pids ?: arena_map(NULL, NULL);
	g_hash_table_add(row->pids, GSIZE_TO_POINTER(reading->pid));
	if (grouping == BY_CGROUP)
		row->name = row->name ?: reading->exited ? NULL : cgroup_of(reading);
	else if (!row->name || reading->pid == id)
		row->name = intern(reading->comm);
	for (int i = 0; i < KST_NR_TOTALS; i++) {
		row->ns[i] += reading->gain_ns[i];
		row->stalled_ns += total_is_stall(i) ? reading->gain_ns[i] : 0;
	}
}

static int more_stalled_first(const void *a, const void *b)
{
	const struct top_row *left = *(void *const *)a, *right = *(void *const *)b;

	return larger_first(left->stalled_ns, right->stalled_ns)		     ?:
		       larger_first(left->ns[KST_FOR_WORK], right->ns[KST_FOR_WORK]) ?:
		       strcmp(left->key, right->key);
}

struct frame_of_top totals_group(enum grouping grouping)
{
	struct groups rows = {};
	GHashTableIter iterator;
	void *reading;

	g_hash_table_iter_init(&iterator, readings);
	while (g_hash_table_iter_next(&iterator, &reading, NULL))
		add_reading(&rows, reading, grouping);
	return (struct frame_of_top){ groups_sort(&rows, more_stalled_first),
				      interval_us * NSEC_PER_USEC, g_hash_table_size(readings),
				      nr_lost, grouping };
}
