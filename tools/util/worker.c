// SPDX-License-Identifier: GPL-2.0
/* It needs only pipes: a board's kernel may have no sockets, seccomp or namespaces. */
#include <grp.h>
#include <linux/capability.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "util/worker.h"

#define NOBODY 65534
#define RUN_SECONDS 30
/* On a busy machine a job takes longer than its CPU time, by up to this factor. */
#define PATIENCE 6
#define TICK_MS 20
#define MAX_MEMORY (4ULL << 30)
#define MAX_REPLY_BYTES (512 << 20)
#define MAX_LENT 256
/* In place of a reply's size: a struct wish follows. */
#define WISH G_MAXUINT64
#define CACHE "/var/cache/kstall"
#define PREFIX "kstall: "
#define GAVE_UP "its parser gave up"
#define fail(...) g_snprintf(worker_failure, sizeof(worker_failure), __VA_ARGS__)

enum {
	REQUESTS,
	REPLIES,
	NOTES,
	NR_PIPES
};
enum {
	READ_END,
	WRITE_END
};

struct wish {
	char root[PATH_MAX];
	char path[PATH_MAX];
};

struct worker {
	job_fn *job;
	void *data;
	int seconds;
	void (*chore)(void); /* or NULL */
	GHashTable *shared; /* descriptors */
	GHashTable *lent; /* those that it wished for, by name */
	pid_t pid; /* or 0 */
	int pipes[NR_PIPES][2];
	/* Of the request at hand. */
	gint64 deadline_us;
	double cpu_deadline;
	bool late;
};

__thread char worker_failure[128];

/* NULL in the tool. */
static struct worker *self;

static double cpu_seconds(pid_t pid)
{
	struct timespec used = {};
	clockid_t clock;

	if (!clock_getcpuclockid(pid, &clock))
		clock_gettime(clock, &used);
	return (double)used.tv_sec + (double)used.tv_nsec / NSEC_PER_SEC;
}

/* Moves all of @size bytes to or from the other side. Only the tool's ends never block. */
static bool transfer(struct worker *worker, bool sends, void *buffer, size_t size)
{
	struct pollfd ends[] = {
		{ .fd = worker->pipes[sends == !self ? REQUESTS : REPLIES][sends],
		  .events = sends ? POLLOUT : POLLIN },
		{ .fd = worker->pipes[REPLIES][READ_END] }, /* hangs up when the worker ends */
	};

	while (size && !worker->late) {
		ssize_t done = sends ? write(ends->fd, buffer, size) : read(ends->fd, buffer, size);

		if (done > 0) {
			buffer += done;
			size -= done;
			continue;
		}
		if (!done || errno != EAGAIN || ends[1].revents)
			break;
		poll(ends, ARRAY_SIZE(ends), TICK_MS);
		if (worker->chore)
			worker->chore();
		worker->late = g_get_monotonic_time() > worker->deadline_us ||
			       cpu_seconds(worker->pid) > worker->cpu_deadline;
	}
	return !size;
}

static bool send_message(struct worker *worker, const void *bytes, u64 size)
{
	return transfer(worker, true, &size, sizeof(size)) &&
	       transfer(worker, true, (void *)bytes, size);
}

static u64 memory_limit(void)
{
	return MIN(MAX_MEMORY, (u64)sysconf(_SC_PHYS_PAGES) * getpagesize() / 2);
}

void worker_limit_memory(u64 bytes)
{
	u64 all = memory_limit(), pages = 0;
	g_autofree char *text = file_text("/proc/self/statm");
	struct rlimit limit;
	char *cursor = text;

	/* The sixth field has what RLIMIT_DATA counts. */
	for (int field = 0; cursor && field < 6; field++)
		pages = g_ascii_strtoull(cursor, &cursor, 10);
	getrlimit(RLIMIT_DATA, &limit);
	limit.rlim_max = MIN(limit.rlim_max, pages * getpagesize() + all);
	limit.rlim_cur = MIN(limit.rlim_max, pages * getpagesize() + (bytes ?: all));
	setrlimit(RLIMIT_DATA, &limit);
}

static void close_others(struct worker *worker)
{
	int null = open("/dev/null", O_RDWR), fd = STDERR_FILENO;
	guint left;

	dup2(worker->pipes[NOTES][WRITE_END], STDERR_FILENO);
	for (int i = 0; i < STDERR_FILENO; i++)
		if (dup2(null, i) < 0)
			close(i);
	g_hash_table_add(worker->shared, GINT_TO_POINTER(worker->pipes[REQUESTS][READ_END]));
	g_hash_table_add(worker->shared, GINT_TO_POINTER(worker->pipes[REPLIES][WRITE_END]));
	for (int i = 0; i <= STDERR_FILENO; i++)
		g_hash_table_remove(worker->shared, GINT_TO_POINTER(i));
	for (left = g_hash_table_size(worker->shared); left;)
		if (g_hash_table_contains(worker->shared, GINT_TO_POINTER(++fd)))
			left--;
		else
			close(fd);
	closefrom(fd + 1);
}

static void drop_privileges(void)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {};

	/* Root's own cache of downloads would be out of reach. */
	if (!geteuid() && getenv("DEBUGINFOD_URLS") && !getenv("DEBUGINFOD_CACHE_PATH") &&
	    (!mkdir(CACHE, 0700) || errno == EEXIST) && !lchown(CACHE, NOBODY, NOBODY))
		setenv("DEBUGINFOD_CACHE_PATH", CACHE, true);
	/* A user namespace may have no other user, and a kernel may have no users or groups at all. */
	if (!geteuid() &&
	    (setresgid(NOBODY, NOBODY, NOBODY) || setgroups(0, NULL) ||
	     setresuid(NOBODY, NOBODY, NOBODY)) &&
	    errno != EINVAL && getgroups(0, NULL) >= 0)
		die("cannot give up root: %s; allow kstall to change its user", strerror(errno));
	syscall(SYS_capset, &header, none);
	prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	prctl(PR_SET_DUMPABLE, 0);
}

/* The handlers that the tool has left with atexit() are not the worker's to run. */
static void leave(void)
{
	_exit(1);
}

static G_GNUC_NORETURN void serve(struct worker *worker, pid_t tool)
{
	GString *request = g_string_new(NULL), *reply = g_string_new(NULL);
	u64 size;

	self = worker;
	atexit(leave);
	/* This takes it away from the terminal and its Ctrl-C. */
	setsid();
	prctl(PR_SET_NAME, "kstall-parser");
	dprintf(open("/proc/self/oom_score_adj", O_WRONLY), "1000");
	close_others(worker);
	worker_limit_memory(0);
	drop_privileges();
	/* A change of user would clear it. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	while (getppid() == tool && transfer(worker, false, &size, sizeof(size)) &&
	       transfer(worker, false, g_string_set_size(request, size)->str, size)) {
		worker->job(worker->data, request, g_string_truncate(reply, 0));
		send_message(worker, reply->str, reply->len);
	}
	_exit(0);
}

/* Returns how the process ended, as waitpid() does. */
static int stop(struct worker *worker)
{
	int status = 0;

	if (worker->pid > 0) {
		kill(-worker->pid, SIGKILL);
		kill(worker->pid, SIGKILL);
		/* One that is late may be stuck in the kernel. */
		waitpid(worker->pid, &status, worker->late ? WNOHANG : 0);
	}
	for (int i = 0; worker->pid && i < NR_PIPES * 2; i++)
		close(worker->pipes[i / 2][i % 2]);
	worker->pid = 0;
	return status;
}

static bool start(struct worker *worker)
{
	int(*pipes)[2] = memset(worker->pipes, -1, sizeof(worker->pipes));
	pid_t tool = getpid();

	worker->pid = pipe2(pipes[REQUESTS], O_CLOEXEC) || pipe2(pipes[REPLIES], O_CLOEXEC) ||
				      pipe2(pipes[NOTES], O_CLOEXEC | O_NONBLOCK) ?
			      -1 :
			      fork();
	if (!worker->pid)
		serve(worker, tool);
	if (worker->pid < 0)
		return false;
	/* The requests' other end stays open here, so that no write raises SIGPIPE. */
	close(pipes[REPLIES][WRITE_END]);
	pipes[REPLIES][WRITE_END] = -1;
	/* Each time that it fills, both sides have to wait for a CPU. */
	fcntl(pipes[REQUESTS][WRITE_END], F_SETPIPE_SZ, 1 << 20);
	fcntl(pipes[REQUESTS][WRITE_END], F_SETFL, O_NONBLOCK);
	fcntl(pipes[REPLIES][READ_END], F_SETFL, O_NONBLOCK);
	return true;
}

static void pass_notes_on(const struct worker *worker)
{
	char text[PIPE_BUF] = "", *cursor = text;

	if (read(worker->pipes[NOTES][READ_END], text, sizeof(text) - 1) <= 0)
		return;
	for (const char *line; (line = text_next_line(&cursor));)
		if (*line)
			note("%s", line + (g_str_has_prefix(line, PREFIX) ? strlen(PREFIX) : 0));
}

static char *name_of(const struct wish *wish)
{
	return g_strdup_printf("%.*s\n%.*s", PATH_MAX, wish->root, PATH_MAX, wish->path);
}

/* Stops the worker if it is to have the file, and else tells it to go on without. */
static bool hear_wish(struct worker *worker)
{
	struct stat info;
	struct wish wish;
	int fd;

	if (!transfer(worker, false, &wish, sizeof(wish)))
		return false;
	wish.root[PATH_MAX - 1] = wish.path[PATH_MAX - 1] = '\0';
	fd = foreign_open(wish.root, wish.path, 0, &info);
	if (fd >= 0 && foreign_is_elf(fd) && g_hash_table_size(worker->lent) < MAX_LENT) {
		char *name = name_of(&wish);

		if (!g_hash_table_contains(worker->lent, name)) {
			g_hash_table_insert(worker->lent, name, GINT_TO_POINTER(fd));
			worker_share(worker, fd);
			return true;
		}
		g_free(name);
	}
	close(fd);
	return transfer(worker, true, "", 1);
}

int worker_reopenable(int fd)
{
	g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
	struct stat info;
	int copy;

	if (!access(link, R_OK) || fstat(fd, &info))
		return fd;
	copy = (u64)info.st_size <= memory_limit() ? foreign_copy(fd, info.st_size) : -1;
	close(fd);
	return copy;
}

int worker_open(const char *root, const char *path, struct stat *info)
{
	int fd = foreign_open(root, path, 0, info);
	g_autofree char *name = NULL;
	struct wish wish = {};
	void *lent;
	char no;

	if (fd >= 0 || errno != EACCES || !self)
		return fd;
	g_strlcpy(wish.root, root, PATH_MAX);
	g_strlcpy(wish.path, path, PATH_MAX);
	name = name_of(&wish);
	if (g_hash_table_lookup_extended(self->lent, name, NULL, &lent))
		return fstat(GPOINTER_TO_INT(lent), info) ?:
			       worker_reopenable(dup(GPOINTER_TO_INT(lent)));
	transfer(self, true, &(u64){ WISH }, sizeof(u64));
	transfer(self, true, &wish, sizeof(wish));
	transfer(self, false, &no, 1);
	errno = EACCES;
	return -1;
}

static void explain(struct worker *worker, u64 size)
{
	bool started = worker->pid > 0;
	int cause = errno, status;

	pass_notes_on(worker);
	status = stop(worker);
	if (!started)
		fail("no parser could be started (%s)", strerror(cause));
	else if (worker->late)
		fail("its parser passed the limit of %d s of CPU time, or %d s in all",
		     worker->seconds, worker->seconds * PATIENCE);
	else if (size != WISH && size > MAX_REPLY_BYTES)
		fail("its parser's answer passed the limit of %d MiB", MAX_REPLY_BYTES >> 20);
	else if (WIFSIGNALED(status))
		fail("its parser crashed or ran out of memory (%s)", strsignal(WTERMSIG(status)));
	else
		fail(WEXITSTATUS(status) == 1 ? GAVE_UP : "its parser ended early");
}

GString *worker_ask(struct worker *worker, const void *request, size_t size)
{
	g_autoptr(GString) reply = g_string_new(NULL);
	bool sent = false, well = true;
	u64 length = WISH;

	worker->deadline_us =
		g_get_monotonic_time() + (gint64)worker->seconds * PATIENCE * G_USEC_PER_SEC;
	worker->late = false;
	while (well && length == WISH) {
		if (!sent || !worker->pid) {
			worker->cpu_deadline =
				worker->seconds + (worker->pid ? cpu_seconds(worker->pid) : 0);
			sent = (worker->pid || start(worker)) &&
			       send_message(worker, request, size);
		}
		well = sent && transfer(worker, false, &length, sizeof(length)) &&
		       (length != WISH || hear_wish(worker));
		worker->late |= well && length == WISH &&
				g_get_monotonic_time() > worker->deadline_us;
	}
	if (!well || length > MAX_REPLY_BYTES ||
	    !transfer(worker, false, g_string_set_size(reply, length)->str, length)) {
		explain(worker, length);
		return NULL;
	}
	pass_notes_on(worker);
	return g_steal_pointer(&reply);
}

void worker_meanwhile(struct worker *worker, void (*chore)(void))
{
	worker->chore = chore;
}

void worker_share(struct worker *worker, int fd)
{
	if (fd >= 0 && g_hash_table_add(worker->shared, GINT_TO_POINTER(fd)))
		stop(worker);
}

struct worker *worker_new(job_fn *job, void *data, int seconds)
{
	struct worker worker = {
		.job = job,
		.data = data,
		.seconds = seconds,
		.shared = g_hash_table_new(NULL, NULL),
		.lent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, close_pointer),
	};

	return g_memdup2(&worker, sizeof(worker));
}

void worker_free(struct worker *worker)
{
	stop(worker);
	g_hash_table_unref(worker->shared);
	g_hash_table_unref(worker->lent);
	g_free(worker);
}

GString *worker_run(int fd, job_fn *job, void *data)
{
	struct worker *worker = worker_new(job, data, RUN_SECONDS);
	GString *reply;

	worker_share(worker, fd);
	reply = worker_ask(worker, NULL, 0);
	worker_free(worker);
	return reply;
}

GString *worker_run_or_die(const char *name, int fd, job_fn *job, void *data)
{
	GString *reply = worker_run(fd, job, data);

	if (!reply && !strcmp(worker_failure, GAVE_UP))
		exit(1);
	if (!reply)
		die("cannot read %s: %s; check that the file is sound", name, worker_failure);
	return reply;
}
