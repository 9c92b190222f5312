// SPDX-License-Identifier: GPL-2.0
/* Finds the perf-PID.map of a process that runs generated code. */
#include "ustack/ustack.h"

#define MAX_CONTAINED 256

struct jit {
	struct binary *binary;
	pid_t tgid;
	/* In a container: its /tmp, which is out of reach once it has exited, and its pid there. */
	int directory;
	pid_t inner_pid;
};

static GHashTable *by_tgid, *by_binary;
static GQueue contained = G_QUEUE_INIT;

static void enter_container(struct jit *jit)
{
	pid_t thread = live_thread_of(jit->tgid);
	g_autofree char *status = file_text("/proc/%d/status", thread);
	char *pids = strstr(status ?: "", "\nNStgid:\t");
	struct stat own, its;

	if (!pids++ || contained.length == MAX_CONTAINED)
		return;
	jit->inner_pid = atoi(strrchr(text_next_line(&pids), '\t'));
	jit->directory =
		foreign_locate(format_label("/proc/%d/root", thread).text, "/tmp", O_DIRECTORY);
	if (jit->directory < 0)
		return;
	if (jit->inner_pid == jit->tgid && !stat("/tmp", &own) && !fstat(jit->directory, &its) &&
	    own.st_dev == its.st_dev && own.st_ino == its.st_ino) {
		close(jit->directory);
		jit->directory = -1;
		return;
	}
	g_queue_push_tail(&contained, jit);
}

struct binary *jit_binary(pid_t tgid)
{
	struct jit *jit;

	if (!by_tgid) {
		by_tgid = g_hash_table_new(NULL, NULL);
		by_binary = g_hash_table_new(NULL, NULL);
	}
	jit = g_hash_table_lookup(by_tgid, GINT_TO_POINTER(tgid));
	if (jit)
		return jit->binary;
	jit = g_new(struct jit, 1);
	*jit = (struct jit){ binary_new(format_label("[jit:%d]", tgid).text, NULL), tgid, -1 };
	g_hash_table_insert(by_tgid, GINT_TO_POINTER(tgid), jit);
	g_hash_table_insert(by_binary, jit->binary, jit);
	enter_container(jit);
	return jit->binary;
}

static void read_contained(struct jit *jit)
{
	jitmap_read(jit->binary, format_label("/proc/self/fd/%d", jit->directory).text,
		    format_label("/perf-%d.map", jit->inner_pid).text, spaces_owner(jit->tgid));
	close(jit->directory);
	jit->directory = -1;
}

void jit_read_exited(void)
{
	for (guint left = contained.length; left--;) {
		struct jit *jit = g_queue_pop_head(&contained);

		if (kill(jit->tgid, 0))
			read_contained(jit);
		else
			g_queue_push_tail(&contained, jit);
	}
}

void jit_name(struct binary *binary)
{
	struct jit *jit = by_binary ? g_hash_table_lookup(by_binary, binary) : NULL;

	if (!jit)
		return;
	if (g_queue_remove(&contained, jit))
		read_contained(jit);
	jitmap_read(binary, "", format_label("/tmp/perf-%d.map", jit->tgid).text,
		    spaces_owner(jit->tgid));
}
