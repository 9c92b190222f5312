// SPDX-License-Identifier: GPL-2.0
#include <linux/perf_event.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "util/util.h"

#define INITIAL_PID_NAMESPACE 0xeffffffcU

char *file_take(char *path)
{
	char *text = NULL;

	g_file_get_contents(path, &text, NULL, NULL);
	g_free(path);
	return text;
}

bool add_threads_of(GHashTable *tids, pid_t pid, bool with_children)
{
	g_autoptr(GDir) tasks = g_dir_open(format_label("/proc/%d/task", pid).text, 0, NULL);

	for (const char *tid; tasks && (tid = g_dir_read_name(tasks));) {
		g_autofree char *children =
			with_children ? file_text("/proc/%d/task/%s/children", pid, tid) : NULL;

		g_hash_table_add(tids, GINT_TO_POINTER(atoi(tid)));
		for (char *rest = children; rest && (tid = text_next_word(&rest));)
			add_threads_of(tids, atoi(tid), true);
	}
	return tasks;
}

static bool is_live(pid_t thread)
{
	return !access(format_label("/proc/%d/root", thread).text, F_OK);
}

pid_t live_thread_of(pid_t tgid)
{
	g_autoptr(GDir) threads =
		is_live(tgid) ? NULL :
				g_dir_open(format_label("/proc/%d/task", tgid).text, 0, NULL);

	for (const char *name; threads && (name = g_dir_read_name(threads));)
		if (is_live(atoi(name)))
			return atoi(name);
	return tgid;
}

bool sees_all_pids(void)
{
	struct stat info;

	return stat("/proc/self/ns/pid", &info) || info.st_ino == INITIAL_PID_NAMESPACE;
}

int perf_open(struct perf_event_attr *attr, pid_t pid, int cpu, int leader, unsigned long flags)
{
	attr->size = sizeof(*attr);
	return (int)syscall(SYS_perf_event_open, attr, pid, cpu, leader,
			    flags | PERF_FLAG_FD_CLOEXEC);
}

u64 spare_memory(void)
{
	return (u64)sysconf(_SC_PHYS_PAGES) * getpagesize() / 32;
}

void hurry(bool begins)
{
	static _Thread_local bool is_hurried;
	static _Thread_local int usual;
	int error = errno;

	if (begins == is_hurried)
		return;
	is_hurried = begins;
	if (begins)
		usual = getpriority(PRIO_PROCESS, 0);
	setpriority(PRIO_PROCESS, 0, begins ? PRIO_MIN : usual);
	errno = error;
}

void raise_file_limit(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit))
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

void close_pointer(void *fd)
{
	close(GPOINTER_TO_INT(fd));
}
