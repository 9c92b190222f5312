// SPDX-License-Identifier: GPL-2.0
/*
 * Aims events and probes at the target.
 *
 * A uprobe that tracefs enables goes into every process that maps the file. One that perf enables
 * goes only into those that have a collector for it, and children inherit collectors.
 */
#include <linux/perf_event.h>
#include <pthread.h>

#include "capture/instance.h"
#include "hist/collect.h"

#define NEW_TASK "task_newtask: pid="

/* For each event, the descriptors of its collectors by thread, or by CPU. */
static GHashTable *collectors[2];
static struct perf_event_attr attrs[2];
static pthread_t follower;
static FILE *trace;
static void (*take_line)(const char *line);

/* False if @path is no directory. */
static bool add_cgroup(GHashTable *tids, const char *path)
{
	g_autofree char *list = file_text("%s/cgroup.threads", path);
	g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
	const char *name;

	for (char *rest = list; (name = text_next_line(&rest)) && *name;)
		g_hash_table_add(tids, GINT_TO_POINTER(atoi(name)));
	while (directory && (name = g_dir_read_name(directory)))
		add_cgroup(tids, text_of("%s/%s", path, name));
	return directory;
}

static gboolean is_outside(void *tid, void *value, void *members)
{
	return !g_hash_table_contains(members, tid);
}

static GHashTable *find_threads(const struct run *run, bool with_children)
{
	GHashTable *tids = target_threads(run, with_children), *members = arena_map(NULL, NULL);
	const struct target *target = run->target;

	if (target->cgroup && !add_cgroup(members, target_cgroup_path(target)))
		die("there is no cgroup %s; give a directory of " CGROUP_ROOT, target->cgroup);
	if (target->cgroup)
		g_hash_table_foreach_remove(tids, is_outside, members);
	if (!run->child && !target->pids)
		tids = members;
	if (!g_hash_table_size(tids))
		die("the target has no threads; start them first");
	return tids;
}

void pidfilter_set(const struct run *run, bool with_children)
{
	GString *list = arena_string("");

	for_each_id(tid, find_threads(run, with_children))
		say(list, "%ld ", tid);
	if (!sees_all_pids())
		die("tracefs knows only the host's pids; run this outside the pid namespace");
	if (tracefs_option_enable(instance_get(), TRACEFS_OPTION_EVENT_FORK) ||
	    tracefs_instance_file_write(instance_get(), "set_event_pid", g_strchomp(list->str)) < 0)
		die("cannot filter by pid: %s; run 'kstall doctor'", strerror(errno));
}

/* One of @tid and @cpu is -1. It is no failure if the other has gone. */
static bool add_collector(int event, pid_t tid, int cpu)
{
	void *key = GINT_TO_POINTER(MAX(tid, cpu));
	int fd;

	if (g_hash_table_contains(collectors[event], key))
		return true;
	fd = perf_open(&attrs[event], tid, cpu, -1, 0);
	if (fd < 0 && errno == EINVAL && attrs[event].sample_type) {
		attrs[event].sample_type = 0;
		return add_collector(event, tid, cpu);
	}
	if (fd >= 0)
		g_hash_table_insert(collectors[event], key, GINT_TO_POINTER(fd));
	return fd >= 0 || errno == ESRCH || errno == ENODEV;
}

static void require_collector(int event, pid_t tid, int cpu)
{
	if (!add_collector(event, tid, cpu))
		die("cannot attach the probes: %s; %s", strerror(errno),
		    errno == EMFILE ? "raise 'ulimit -Hn'" : "try another function");
}

static gboolean has_gone(void *tid, void *fd, void *data)
{
	return kill(GPOINTER_TO_INT(tid), 0) && errno == ESRCH;
}

static void *follow(void *data)
{
	char line[1024];

	pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){ 1 });
	while (fgets(line, sizeof(line), trace)) {
		const char *pid = strstr(line, NEW_TASK);

		pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
		for (int event = 0; pid && event < 2; event++) {
			add_collector(event, (pid_t)strtol(pid + strlen(NEW_TASK), NULL, 10), -1);
			g_hash_table_foreach_remove(collectors[event], has_gone, NULL);
		}
		if (!pid && g_atomic_pointer_get(&take_line))
			take_line(line);
		pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
	}
	return NULL;
}

void follow_trace(void (*take)(const char *line))
{
	g_atomic_pointer_set(&take_line, take);
	if (trace)
		return;
	trace = fdopen(tracefs_instance_file_open(instance_get(), "trace_pipe",
						  O_RDONLY | O_CLOEXEC),
		       "r");
	if (!trace || pthread_create(&follower, NULL, follow, NULL)) {
		trace = NULL;
		die("cannot follow the target's events; check free memory and 'ulimit -u'");
	}
}

/*
 * Perf lets related tasks trade their inherited collectors, to save time at a switch. A task that
 * exits then takes another's with it, and that one's probes too. PERF_SAMPLE_READ forbids the
 * trade, but only since Linux 6.12. Before that, each new process needs collectors of its own.
 */
static void follow_forks(const struct run *run, bool with_children)
{
	struct tracefs_instance *instance = instance_get();

	pidfilter_set(run, with_children);
	tracefs_event_file_write(instance, "task", "task_newtask", "filter",
				 "!(clone_flags & " G_STRINGIFY(CLONE_THREAD) ")");
	tracefs_event_enable(instance, "task", "task_newtask");
	follow_trace(NULL);
}

static void attach(int event, const struct run *run, bool with_children)
{
	if (target_is_everything(run->target)) {
		for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++)
			require_collector(event, -1, cpu);
		return;
	}
	/* A thread can be born before its parent has a collector. */
	for (int pass = 0; pass < 2; pass++)
		for_each_id(tid, find_threads(run, with_children))
			require_collector(event, (pid_t)tid, -1);
}

void attach_probes(u64 first, u64 second, const struct run *run, bool with_children)
{
	raise_file_limit();
	atexit(detach_probes);
	for (int event = 0; event < 2; event++) {
		collectors[event] = g_hash_table_new_full(NULL, NULL, NULL, close_pointer);
		attrs[event] = (struct perf_event_attr){
			.type = PERF_TYPE_TRACEPOINT,
			.config = event ? second : first,
			.sample_type = PERF_SAMPLE_READ | PERF_SAMPLE_TID,
			.inherit = !target_is_everything(run->target),
		};
		attach(event, run, with_children);
	}
	if (!attrs[0].sample_type)
		follow_forks(run, with_children);
}

void detach_probes(void)
{
	if (trace) {
		pthread_cancel(follower);
		pthread_join(follower, NULL);
		g_clear_pointer(&trace, fclose);
	}
	g_clear_pointer(&collectors[1], g_hash_table_unref);
	g_clear_pointer(&collectors[0], g_hash_table_unref);
}
