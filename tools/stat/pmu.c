// SPDX-License-Identifier: GPL-2.0
#include "stat/stat.h"

#define PMU_DIR "/sys/bus/event_source/devices"
#define CPU_DIR "/sys/devices/system/cpu"

static const struct {
	const char *name;
	enum perf_type_id type;
	u64 config;
} generic_events[] = {
	{ "cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
	{ "instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
	{ "cache-references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES },
	{ "cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES },
	{ "branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
	{ "branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES },
	{ "stalled-cycles-frontend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND },
	{ "stalled-cycles-backend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND },
	{ "task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK },
	{ "page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS },
};

/* The text of the file with that name; "" if there is none. */
#define read_sysfs(...) intern_take(g_strstrip(file_text(__VA_ARGS__) ?: g_strdup("")))
#define read_number(...) strtoull(read_sysfs(__VA_ARGS__), NULL, 0)

/* The ints in a list of CPUs or bits, such as "0-7,32". */
static GArray *expand_ranges(const char *text)
{
	GArray *numbers = arena_array(sizeof(int));

	while (g_ascii_isdigit(*text)) {
		char *end;
		int number = (int)strtol(text, &end, 10);
		int last = *end == '-' ? (int)strtol(end + 1, &end, 10) : number;

		for (; number <= last; number++)
			g_array_append_val(numbers, number);
		text = end + (*end == ',');
	}
	return numbers;
}

static void add_pmu(GPtrArray *pmus, const char *name, const char *cpus, const char *online_cpus)
{
	GArray *online = expand_ranges(online_cpus), *own = expand_ranges(cpus);
	struct pmu *pmu = arena_new(struct pmu, 1);

	for (guint i = own->len; i-- > 0;)
		if (!g_array_binary_search(online, &g_array_index(own, int, i), lower_int_first,
					   NULL))
			g_array_remove_index(own, i);
	if (!own->len)
		return;
	*pmu = (struct pmu){ intern(name),
			     own,
			     { read_number(PMU_DIR "/%s/caps/slots", name), 0 } };
	pmu->model.midr =
		read_number(CPU_DIR "/cpu%d/regs/identification/midr_el1", *(int *)own->data);
	g_ptr_array_add(pmus, pmu);
}

static int lower_cpu_first(const void *a, const void *b)
{
	const struct pmu *left = *(void *const *)a, *right = *(void *const *)b;

	return lower_int_first(left->cpus->data, right->cpus->data);
}

/* A core's PMU has a file named "cpus", unless it is the only one and is named "cpu". */
GPtrArray *pmu_find_all(void)
{
	GPtrArray *pmus = arena_list();
	const char *online = read_sysfs(CPU_DIR "/online");
	g_autoptr(GDir) directory = g_dir_open(PMU_DIR, 0, NULL);
	const char *name;

	if (!*online)
		die("cannot read " CPU_DIR "/online; run 'mount -t sysfs none /sys'");
	while (directory && (name = g_dir_read_name(directory)))
		add_pmu(pmus, name, read_sysfs(PMU_DIR "/%s/cpus", name), online);
	if (!pmus->len)
		add_pmu(pmus, "cpu", online, online);
	g_ptr_array_sort(pmus, lower_cpu_first);
	return pmus;
}

/* Spreads @value over the bits that a format such as "config:0-7,32-35" gives to @term. */
static bool set_term(const struct pmu *pmu, const char *term, u64 value,
		     struct perf_event_attr *attr)
{
	const char *format = read_sysfs(PMU_DIR "/%s/format/%s", pmu->name, term);
	__u64 *config = g_str_has_prefix(format, "config1") ? &attr->config1 : &attr->config2;
	const GArray *bits;

	if (!text_matches(format, "config[12]?:.*"))
		return false;
	if (g_str_has_prefix(format, "config:"))
		config = &attr->config;
	bits = expand_ranges(strchr(format, ':') + 1);
	for_each_row(const int, bit, bits) {
		*config |= (value & 1) << *bit;
		value >>= 1;
	}
	return !value;
}

/* An event's file has terms such as "event=0x3c,umask=0x0,any=1". */
static bool find_listed_event(const struct pmu *pmu, const char *name, struct pmu_event *event)
{
	g_autofree char *text = g_strdup(read_sysfs(PMU_DIR "/%s/events/%s", pmu->name, name));
	const char *scale = read_sysfs(PMU_DIR "/%s/events/%s.scale", pmu->name, name);
	char *rest = text, *term;

	if (!*text)
		return false;
	event->attr.type = read_number(PMU_DIR "/%s/type", pmu->name);
	if (*scale)
		event->scale = g_ascii_strtod(scale, NULL);

	while ((term = strsep(&rest, ","))) {
		const char *key = strsep(&term, "=");
		u64 value = term ? strtoull(term, NULL, 0) : 1;

		if (!set_term(pmu, key, value, &event->attr))
			return false;
		event->counts_whole_core |= value && !strcmp(key, "any");
	}
	return true;
}

bool pmu_find_event(const struct pmu *pmu, const char *name, struct pmu_event *event)
{
	*event = (struct pmu_event){ .scale = 1 };
	for (size_t i = 0; i < ARRAY_SIZE(generic_events); i++) {
		if (!strcmp(generic_events[i].name, name)) {
			event->attr.type = generic_events[i].type;
			event->attr.config = generic_events[i].config;
			return true;
		}
	}
	return find_listed_event(pmu, name, event);
}
