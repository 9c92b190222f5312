// SPDX-License-Identifier: GPL-2.0
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "capture/capture.h"

#define NEVER G_MAXINT64
#define SECONDS_TO_EXIT 2

static gint64 deadline_after(double seconds)
{
	return seconds ? g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC) : NEVER;
}

/* The signals that end a run, and the mask that a command is to inherit. */
static sigset_t signals, old_mask;

/* They stay blocked until the tool exits, so that none of them can cost a result. */
static void hold_signals(void)
{
	/* Faults, job control, and what ends no process. */
	static const int others[] = { SIGSEGV, SIGBUS,	SIGFPE,	 SIGILL,  SIGTRAP,  SIGSYS,
				      SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGWINCH, SIGURG };
	struct sigaction action;

	if (sigismember(&signals, SIGCHLD))
		return;
	signal(SIGCHLD, SIG_DFL);
	/* What is ignored, as a hangup is under nohup, is not meant for us. */
	for (int signo = 1; signo < NSIG; signo++)
		if (!sigaction(signo, NULL, &action) && action.sa_handler == SIG_DFL)
			sigaddset(&signals, signo);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		sigdelset(&signals, others[i]);
	/* A script's background jobs start with SIGINT ignored, and it still stops them with that. */
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, &old_mask);
}

/* If the tool dies first, the gate closes and the command never starts. */
static G_GNUC_NORETURN void exec_behind_gate(const struct run *run, int gate, int errors)
{
	char **command = run->target->command;
	char go;

	sigprocmask(SIG_SETMASK, &old_mask, NULL);
	if (read(gate, &go, 1) == 1) {
		execvp(command[0], command);
		if (write(errors, &errno, sizeof(errno)) < 0)
			_exit(127);
	}
	_exit(1);
}

static void fork_command(struct run *run, bool keep_stdout_clean)
{
	int gate[2], errors[2];

	/* Not a socket pair: a board's kernel may have no sockets. */
	if (pipe2(gate, O_CLOEXEC) || pipe2(errors, O_CLOEXEC))
		die("cannot make a pipe: %s; check 'ulimit -n'", strerror(errno));
	run->child = fork();
	if (run->child < 0)
		die("cannot fork: %s; check free memory and 'ulimit -u'", strerror(errno));
	if (!run->child) {
		close(gate[1]);
		if (keep_stdout_clean)
			dup2(STDERR_FILENO, STDOUT_FILENO);
		if (run->target->output_fd) {
			dup2(run->target->output_fd, STDOUT_FILENO);
			dup2(run->target->output_fd, STDERR_FILENO);
		}
		exec_behind_gate(run, gate[0], errors[1]);
	}
	close(gate[0]);
	close(errors[1]);
	run->gate = gate[1];
	run->errors = errors[0];
}

void target_prepare(struct run *run, const struct target *target, bool keep_stdout_clean)
{
	*run = (struct run){ .target = target };
	hold_signals();
	if (target->command)
		fork_command(run, keep_stdout_clean);
}

const char *target_pid_list(const struct target *target)
{
	GString *list = arena_string("");

	for_each_row(pid_t, pid, target->pids)
		say(list, "%s%d", pid_nr ? "," : "", *pid);
	return list->str;
}

const char *target_cgroup_path(const struct target *target)
{
	return text_of("%s/%s", g_str_has_prefix(target->cgroup, CGROUP_ROOT) ? "" : CGROUP_ROOT,
		       target->cgroup + (*target->cgroup == '/'));
}

GHashTable *target_threads(const struct run *run, bool with_children)
{
	GHashTable *tids = arena_map(NULL, NULL);

	if (run->child)
		add_threads_of(tids, run->child, false);
	for_each_row(const pid_t, pid, run->target->pids)
		if (!add_threads_of(tids, *pid, with_children) && kill(*pid, 0) && errno == ESRCH)
			die("no process has pid %d; look it up with ps or pidof", *pid);
	return tids;
}

static const char *pids_of(const struct run *run)
{
	/* This names a pid that is wrong. */
	target_threads(run, false);
	return run->child ? text_of("%d", run->child) : target_pid_list(run->target);
}

#define CGROUP_FIX "give a directory of " CGROUP_ROOT

void target_select(const struct run *run)
{
	module_set("pids", pids_of(run), "check -p");
	module_set("cgroup", run->target->cgroup ?: "", CGROUP_FIX);
}

int target_listen(const struct run *run, u64 over_ns, const char *causes, bool wants_totals)
{
	int fd = module_open("listener");

	module_ask(text_of("pids %s", pids_of(run)), "check -p");
	module_ask(text_of("cgroup %s", run->target->cgroup ?: ""), CGROUP_FIX);
	module_ask(text_of("--cause %s", causes ?: ""), "check --cause");
	module_ask(text_of("--over %llu", over_ns / NSEC_PER_USEC), "check --over");
	module_ask(wants_totals ? "begin totals" : "begin alarms", "run 'kstall doctor'");
	return fd;
}

void target_start(struct run *run)
{
	int error;

	run->deadline_us = deadline_after(run->target->seconds);
	if (run->target->pids)
		family_watch(run->target->pids);
	if (!run->child) {
		if (!run->target->seconds)
			note("tracing; Ctrl-C ends the run");
		return;
	}

	if (write(run->gate, "", 1) == 1 &&
	    read(run->errors, &error, sizeof(error)) == sizeof(error)) {
		module_release();
		die("cannot run %s: %s; check its name and PATH", run->target->command[0],
		    strerror(error));
	}
	close(run->gate);
	close(run->errors);
}

static bool reap_child(struct run *run)
{
	struct rusage usage;
	int status;

	if (!run->child || wait4(run->child, &status, WNOHANG, &usage) != run->child)
		return false;
	run->usage = usage;
	run->child = 0;
	run->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	return true;
}

/* Waits for a signal to be pending or the input to be ready. Any handled signal ends it too. */
static void poll_input(struct run *run, const struct timespec *left)
{
	static int signals_fd;
	struct pollfd all[] = { run->input, { .events = POLLIN } };

	signals_fd = signals_fd ?: signalfd(-1, &signals, SFD_CLOEXEC);
	if (signals_fd < 0)
		die("cannot wait for signals: %s; use a kernel with CONFIG_SIGNALFD",
		    strerror(errno));
	all[1].fd = signals_fd;
	ppoll(all, ARRAY_SIZE(all), left, NULL);
	run->input = all[0];
}

/* Returns true if the input or @deadline_us came before the command's end and before any signal to stop. */
static bool sleep_until(struct run *run, gint64 deadline_us)
{
	for (;;) {
		gint64 left_us = MAX(deadline_us - g_get_monotonic_time(), 0);
		struct timespec left = { left_us / G_USEC_PER_SEC,
					 left_us % G_USEC_PER_SEC * 1000 };
		const struct timespec *limit = deadline_us == NEVER ? NULL : &left;
		bool polls = run->input.events;
		int signo;

		if (polls)
			poll_input(run, limit);
		signo = sigtimedwait(&signals, NULL, polls ? &(struct timespec){} : limit);
		if (signo < 0 && errno == EAGAIN)
			return true;
		if (family_has_ended()) {
			note("the target has ended");
			return false;
		}
		if (signo == SIGCHLD ? reap_child(run) : signo > 0)
			return false;
	}
}

bool target_wait(struct run *run, double seconds)
{
	gint64 pause_us = deadline_after(seconds);

	/* Nobody gets the interim results any more. */
	if (ferror(stdout))
		return false;
	return sleep_until(run, MIN(pause_us, run->deadline_us)) &&
	       MIN(pause_us, g_get_monotonic_time()) < run->deadline_us;
}

int target_finish(struct run *run)
{
	int status = run->status;

	run->input.events = 0;
	if (run->child) {
		kill(run->child, SIGTERM);
		sleep_until(run, deadline_after(SECONDS_TO_EXIT));
	}
	if (run->child)
		note("%s (pid %d) is still running after SIGTERM", run->target->command[0],
		     run->child);
	return status;
}
