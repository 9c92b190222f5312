// SPDX-License-Identifier: GPL-2.0
#include "capture/instance.h"
#include "hist/collect.h"

#define CGROUP_MOUNT "/sys/fs/cgroup"
#define INITIAL_PID_NAMESPACE 0xeffffffcU

/* The numbers in a file; none if it has gone. */
static char **read_ids(const char *directory, const char *name)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);
	g_autofree char *text = NULL;

	g_file_get_contents(path, &text, NULL, NULL);
	return g_strsplit_set(text ? g_strstrip(text) : "", "\n ", -1);
}

/* False if there is no such process. */
static bool add_process(GHashTable *threads, long pid, bool with_children)
{
	g_autofree char *tasks = g_strdup_printf("/proc/%ld/task", pid);
	GDir *directory = g_dir_open(tasks, 0, NULL);
	const char *tid;

	if (!directory)
		return false;
	while ((tid = g_dir_read_name(directory))) {
		g_autofree char *task = g_build_filename(tasks, tid, NULL);
		char **children = with_children ? read_ids(task, "children") : NULL;

		g_hash_table_add(threads, g_strdup(tid));
		for (char **child = children; child && *child; child++)
			add_process(threads, strtol(*child, NULL, 10), true);
		g_strfreev(children);
	}
	g_dir_close(directory);
	return true;
}

/* False if @path is no directory. */
static bool add_cgroup(GHashTable *threads, const char *path)
{
	g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
	g_auto(GStrv) tids = read_ids(path, "cgroup.threads");
	const char *name;

	for (char **tid = tids; *tid; tid++)
		g_hash_table_add(threads, g_strdup(*tid));
	while (directory && (name = g_dir_read_name(directory))) {
		g_autofree char *below = g_build_filename(path, name, NULL);

		add_cgroup(threads, below);
	}
	return directory;
}

static gboolean is_outside(void *tid, void *value, void *members)
{
	return !g_hash_table_contains(members, tid);
}

static GHashTable *new_set(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static GHashTable *find_threads(const struct run *run, bool with_children)
{
	g_autoptr(GHashTable) members = new_set();
	g_autofree char *path = NULL;
	const char *cgroup = run->target->cgroup;
	GHashTable *threads = new_set();
	const pid_t *pid;

	if (run->child)
		add_process(threads, run->child, false);
	if (run->target->pids)
		for_each_row(pid, run->target->pids)
			if (!add_process(threads, *pid, with_children))
				die("no process has pid %d; look it up with ps or pidof", *pid);
	if (!cgroup)
		return threads;

	path = g_build_filename(g_str_has_prefix(cgroup, CGROUP_MOUNT) ? "/" : CGROUP_MOUNT, cgroup,
				NULL);
	if (!add_cgroup(g_hash_table_size(threads) ? members : threads, path))
		die("there is no cgroup %s; give a directory of " CGROUP_MOUNT, cgroup);
	if (run->child || run->target->pids)
		g_hash_table_foreach_remove(threads, is_outside, members);
	return threads;
}

char **pidfilter_threads(const struct run *run, bool with_children)
{
	g_autoptr(GHashTable) threads = find_threads(run, with_children);
	g_autofree char **tids = (char **)g_hash_table_get_keys_as_array(threads, NULL);

	if (!*tids)
		die("the target has no threads; start them first");
	return g_strdupv(tids);
}

void pidfilter_set(const struct run *run, bool with_children)
{
	g_auto(GStrv) tids = pidfilter_threads(run, with_children);
	g_autofree char *list = g_strjoinv(" ", tids);
	struct stat space;

	if (!stat("/proc/self/ns/pid", &space) && space.st_ino != INITIAL_PID_NAMESPACE)
		die("tracefs knows only the host's pids; run this outside the pid namespace");
	if (tracefs_option_enable(instance_get(), TRACEFS_OPTION_EVENT_FORK) ||
	    tracefs_instance_file_write(instance_get(), "set_event_pid", list) < 0)
		die("cannot filter by pid: %s; run 'kstall doctor'", strerror(errno));
}
