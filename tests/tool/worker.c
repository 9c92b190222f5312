// SPDX-License-Identifier: GPL-2.0
/* Gives the tool's worker jobs that misbehave as a parser might. */
#include <sys/prctl.h>
#include <sys/wait.h>

#include "util/worker.h"

static int kept, secret;

static void job(void *data, const GString *request, GString *reply)
{
	const char *order = request->str;
	static int nr_requests;
	struct stat info;

	nr_requests++;
	if (!strcmp(order, "crash"))
		raise(SIGSEGV);
	if (!strcmp(order, "die"))
		die("last words");
	if (!strcmp(order, "sleep"))
		pause();
	while (!strcmp(order, "spin"))
		;
	if (!strcmp(order, "count"))
		g_string_printf(reply, "%d", nr_requests);
	if (!strcmp(order, "pid"))
		g_string_printf(reply, "%d", getpid());
	if (!strcmp(order, "ids"))
		g_string_printf(reply, "%d %d %d", getuid(), getgid(), getgroups(0, NULL));
	if (!strcmp(order, "root"))
		g_string_printf(reply, "%d", setuid(0));
	if (!strcmp(order, "files"))
		g_string_printf(reply, "%d %d", fstat(kept, &info), fstat(secret, &info));
	if (!strcmp(order, "memory"))
		g_string_printf(reply, "%d %d", !!g_try_malloc(1 << 20),
				!!g_try_malloc(4100UL << 20));
	if (g_str_has_prefix(order, "private"))
		g_string_printf(reply, "%d", worker_open("", order, &info) >= 0);
}

static const char *ask(struct worker *worker, const char *order)
{
	GString *reply = worker_ask(worker, order, strlen(order));

	return reply ? reply->str : worker_failure;
}

static void check_failure(struct worker *worker, const char *order, const char *cause, int seconds)
{
	gint64 start = g_get_monotonic_time();

	g_assert_nonnull(strstr(ask(worker, order), cause));
	g_assert_cmpint(g_get_monotonic_time() - start, >=, (gint64)seconds * G_USEC_PER_SEC);
	g_assert_cmpstr(ask(worker, "count"), ==, "1");
}

static void check_death_with_tool(void)
{
	int ends[2], status;
	pid_t pid;

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	g_assert_cmpint(pipe(ends), ==, 0);
	if (!fork()) {
		struct worker *worker = worker_new(job, NULL, 100);

		pid = (pid_t)strtol(ask(worker, "pid"), NULL, 10);
		g_assert_cmpint(write(ends[1], &pid, sizeof(pid)), >, 0);
		alarm(1);
		ask(worker, "sleep");
	}
	g_assert_cmpint(read(ends[0], &pid, sizeof(pid)), >, 0);
	while (wait(&status) != pid)
		;
	g_assert_cmpint(WTERMSIG(status), ==, SIGKILL);
}

int main(void)
{
	struct worker *worker = worker_new(job, NULL, 1);

	setpgid(0, 0);
	secret = open("private/text", O_RDONLY);
	kept = open("private/text", O_RDONLY);
	worker_share(worker, kept);
	g_assert_cmpstr(ask(worker, "files"), ==, "0 -1");
	g_assert_cmpstr(ask(worker, "memory"), ==, "1 0");

	/* A terminal's Ctrl-C. */
	signal(SIGINT, SIG_IGN);
	kill(0, SIGINT);
	g_assert_cmpstr(ask(worker, "count"), ==, "3");

	g_assert_cmpstr(ask(worker, "root"), ==, "-1");
	g_assert_cmpstr(ask(worker, "private/program"), ==, "1");
	if (!geteuid()) {
		g_assert_cmpstr(ask(worker, "ids"), ==, "65534 65534 0");
		g_assert_cmpstr(ask(worker, "private/text"), ==, "0");
	}
	check_failure(worker, "crash", "crashed", 0);
	check_failure(worker, "die", "gave up", 0);
	check_failure(worker, "spin", "limit of 1 s", 1);
	check_failure(worker, "sleep", "6 s in all", 6);
	check_death_with_tool();
	return 0;
}
