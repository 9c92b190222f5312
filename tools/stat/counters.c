// SPDX-License-Identifier: GPL-2.0
#include <sys/ioctl.h>

#include "stat/stat.h"

#define ANY (-1)

/* Groups start a moment apart, so a little less than the whole run is no sign of multiplexing. */
#define FULL_COVERAGE 0.999

/* Each event is opened once in each place: a thread, a CPU, or both. */
struct place {
	pid_t pid; /* or the cgroup's descriptor */
	int cpu;
};

struct counter {
	const char *event;
	double scale;
	bool leads;
	int *fds; /* for each place, -1 if its thread is gone; NULL if the event is not supported */
};

struct counters {
	const struct pmu *pmu;
	GHashTable *tids;
	GArray *places;
	GArray *all; /* of struct counter */
	int cgroup_fd;
	bool on_exec;
	/*
	 * A thread's counter on one CPU also looks idle while the thread runs on another, which is
	 * not multiplexing. So where places are both, this clock says how long each was in use.
	 */
	struct counter clock;
};

struct reading {
	u64 value;
	u64 enabled_ns;
	u64 running_ns;
};

bool counters_user_only;

static void add_places(struct counters *counters, pid_t pid, bool on_each_cpu)
{
	if (!on_each_cpu) {
		add_row(counters->places, struct place, pid, ANY);
		return;
	}
	for_each_row(const int, cpu, counters->pmu->cpus)
		add_row(counters->places, struct place, pid, *cpu);
}

bool counters_miss_threads(const struct counters *counters, const struct run *run)
{
	for_each_id(tid, target_threads(run, false))
		if (!g_hash_table_contains(counters->tids, GINT_TO_POINTER(tid)))
			return true;
	return false;
}

static int open_cgroup(const char *path)
{
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		die("cannot open %s: %s; give a directory of " CGROUP_ROOT, path, strerror(errno));
	return fd;
}

/* Returns -1 and sets errno on failure. */
static int open_event(struct counters *counters, struct perf_event_attr attr,
		      const struct place *place, int leader_fd)
{
	bool is_cgroup = counters->cgroup_fd >= 0;

	attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	attr.inherit = !is_cgroup && place->pid != ANY;
	attr.disabled = leader_fd < 0;
	attr.enable_on_exec = leader_fd < 0 && counters->on_exec;
	attr.exclude_kernel = counters_user_only;
	attr.exclude_hv = counters_user_only;
	return perf_open(&attr, place->pid, place->cpu, leader_fd,
			 is_cgroup ? PERF_FLAG_PID_CGROUP : 0);
}

static void close_counter(const struct counters *counters, struct counter *counter)
{
	for (guint i = 0; counter->fds && i < counters->places->len; i++)
		if (counter->fds[i] >= 0)
			close(counter->fds[i]);
	g_clear_pointer(&counter->fds, g_free);
}

static bool means_unsupported(int error)
{
	return error == ENOENT || error == EOPNOTSUPP || error == EINVAL || error == ENXIO;
}

static G_GNUC_NORETURN void die_uncountable(const char *event, int error)
{
	const char *fix = "check that the kernel has perf events, and that no CPU went offline";

	if (error == EACCES || error == EPERM)
		fix = "run it with sudo, or lower kernel.perf_event_paranoid";
	else if (error == EMFILE)
		fix = "raise 'ulimit -Hn', or use --cgroup";
	die("cannot count %s: %s; %s", event, strerror(error), fix);
}

static struct counter open_counter(struct counters *counters, const char *name,
				   const struct counter *leader)
{
	struct counter counter = { .event = name, .leads = !leader->fds };
	struct pmu_event event;

	if (!pmu_find_event(counters->pmu, name, &event))
		return counter;
	counter.scale = event.scale;
	counter.fds = g_new(int, counters->places->len);
	memset(counter.fds, -1, counters->places->len * sizeof(int));

	for (guint i = 0; i < counters->places->len; i++) {
		const struct place *place = &g_array_index(counters->places, struct place, i);
		int leader_fd = counter.leads ? -1 : leader->fds[i];

		if (!counter.leads && leader_fd < 0)
			continue;
		counter.fds[i] = open_event(counters, event.attr, place, leader_fd);
		if (counter.fds[i] >= 0 || errno == ESRCH)
			continue;
		if (!means_unsupported(errno))
			die_uncountable(name, errno);
		close_counter(counters, &counter);
		break;
	}
	return counter;
}

/* Tries an event that every CPU has, so that a fault of the target's is not put down to the CPU. */
static void probe_target(struct counters *counters)
{
	struct perf_event_attr dummy = { .type = PERF_TYPE_SOFTWARE,
					 .config = PERF_COUNT_SW_DUMMY };
	int fd = open_event(counters, dummy, (struct place *)counters->places->data, -1);

	if (fd >= 0)
		close(fd);
	else if (errno == EACCES) /* kernel.perf_event_paranoid may still allow user mode */
		counters_user_only = true;
	else if (counters->cgroup_fd >= 0 && (means_unsupported(errno) || errno == EBADF))
		die("cannot count a cgroup: %s; it needs cgroup v2 and CONFIG_CGROUP_PERF, or use -p",
		    strerror(errno));
}

struct counters *counters_new(const struct run *run, const struct pmu *pmu, bool hybrid)
{
	struct counters *counters = arena_new(struct counters, 1);
	const struct target *target = run->target;

	counters->pmu = pmu;
	counters->tids = target_threads(run, false);
	counters->places = arena_array(sizeof(struct place));
	counters->all = arena_array(sizeof(struct counter));
	counters->cgroup_fd = target->cgroup ? open_cgroup(target_cgroup_path(target)) : ANY;
	counters->on_exec = target->command;
	/* Threads times events is soon more than the usual 1,024. */
	raise_file_limit();

	for_each_id(tid, counters->tids)
		add_places(counters, (pid_t)tid, hybrid);
	if (!target->command && !target->pids)
		add_places(counters, counters->cgroup_fd, true);
	if (!counters->places->len)
		die("the process has ended; give the pid of one that runs");

	probe_target(counters);
	if (hybrid && (target->command || target->pids))
		counters->clock = open_counter(counters, "task-clock", &(struct counter){});
	return counters;
}

void counters_close(struct counters *counters)
{
	for_each_row(struct counter, counter, counters->all)
		close_counter(counters, counter);
	close_counter(counters, &counters->clock);
	if (counters->cgroup_fd >= 0)
		close(counters->cgroup_fd);
}

int counters_add_group(struct counters *counters, const char *const *events)
{
	struct counter leader = {};
	int supported = 0;

	for (; *events; events++) {
		struct counter counter = open_counter(counters, *events, &leader);

		if (counter.leads)
			leader = counter;
		supported += !!counter.fds;
		g_array_append_val(counters->all, counter);
	}
	return supported;
}

static void switch_group(const struct counter *counter, guint place, unsigned long request)
{
	if (counter->leads && counter->fds && counter->fds[place] >= 0)
		ioctl(counter->fds[place], request, 0);
}

void counters_switch(const struct counters *counters, bool on)
{
	unsigned long request = on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE;

	for (guint place = 0; !(on && counters->on_exec) && place < counters->places->len;
	     place++) {
		switch_group(&counters->clock, place, request);
		for_each_row(const struct counter, counter, counters->all)
			switch_group(counter, place, request);
	}
}

/* One by one: the kernel refuses to read a group that a child inherited while it was half made. */
static struct reading read_place(const struct counter *counter, guint place)
{
	struct reading reading = {};
	int fd = counter->fds[place];

	if (fd >= 0 && read(fd, &reading, sizeof(reading)) != sizeof(reading))
		die("cannot read the count of %s: %s; try again", counter->event, strerror(errno));
	return reading;
}

/* Scales each place by its own turns, and the sum for the places that never had one. */
static struct count read_counter(const struct counters *counters, const struct counter *counter)
{
	double sum = 0, wanted_ns = 0, seen_ns = 0, running_ns = 0;

	if (!counter->fds)
		return (struct count){ counter->event, false, NAN, 0 };

	for (guint place = 0; place < counters->places->len; place++) {
		struct reading reading = read_place(counter, place);

		if (counters->clock.fds)
			reading.enabled_ns = read_place(&counters->clock, place).running_ns;
		if (reading.running_ns >= FULL_COVERAGE * reading.enabled_ns)
			reading.enabled_ns = reading.running_ns;
		wanted_ns += reading.enabled_ns;
		running_ns += reading.running_ns;
		if (reading.running_ns) {
			sum += (double)reading.value * reading.enabled_ns / reading.running_ns;
			seen_ns += reading.enabled_ns;
		}
	}
	if (!wanted_ns)
		return (struct count){ counter->event, true, 0, 1 };
	return (struct count){ counter->event, true,
			       seen_ns ? round(sum * (wanted_ns / seen_ns) * counter->scale) : NAN,
			       running_ns / wanted_ns };
}

GArray *counters_read(const struct counters *counters)
{
	GArray *counts = arena_array(sizeof(struct count));

	for_each_row(const struct counter, counter, counters->all)
		g_array_append_vals(counts, (struct count[]){ read_counter(counters, counter) }, 1);
	return counts;
}
