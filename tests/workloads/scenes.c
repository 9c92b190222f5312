// SPDX-License-Identifier: GPL-2.0
/*
 * A chain of processes, of which each waits for the next over a link, while the last is held up.
 * They are named victim, middle1, middle2 and so on, and culprit, unless NAMES has others.
 */
#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "workload.h"

#define MAX_LINKS 64
#define BLOCK 4096
#define LIMITED "/sys/fs/cgroup/limited"

struct link {
	const char *kind;
	pthread_mutex_t mutex;
	sem_t semaphore;
	int ends[2]; /* the waiter's, and the other */
};

struct stage {
	pthread_barrier_t armed, started;
	sem_t done, cue;
	struct link links[MAX_LINKS];
	pid_t stopped;
	long planted_us;
};

static struct stage *stage;

static char buffer[1 << 20] __attribute__((aligned(BLOCK)));

static bool is(const struct link *link, const char *kind)
{
	return !strcmp(link->kind, kind);
}

static bool is_mutex(const struct link *link)
{
	return is(link, "mutex") || is(link, "pi");
}

static bool is_full(const struct link *link)
{
	return strstr(link->kind, "_write");
}

static void build(struct link *link)
{
	pthread_mutexattr_t attributes;
	int ends[2];

	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
	if (is(link, "pi"))
		pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
	pthread_mutex_init(&link->mutex, &attributes);
	CHECK(sem_init(&link->semaphore, 1, 0));
	if (!strncmp(link->kind, "pipe", strlen("pipe"))) {
		CHECK(pipe(ends));
		link->ends[0] = ends[is_full(link)];
		link->ends[1] = ends[!is_full(link)];
	} else if (is(link, "flock")) {
		for (int i = 0; i < 2; i++)
			link->ends[i] = CHECK(open("scene.lock", O_RDWR | O_CREAT, 0600));
	} else {
		connect_pair(link->kind, link->ends);
	}
	if (!is_full(link))
		return;
	CHECK(fcntl(link->ends[0], F_SETFL, O_NONBLOCK));
	while (write(link->ends[0], buffer, BLOCK) > 0)
		;
	CHECK(fcntl(link->ends[0], F_SETFL, 0));
}

static void take(struct link *link)
{
	if (is_mutex(link))
		pthread_mutex_lock(&link->mutex);
	else if (is(link, "flock"))
		CHECK(flock(link->ends[1], LOCK_EX));
}

static void release(struct link *link)
{
	if (is_mutex(link))
		pthread_mutex_unlock(&link->mutex);
	else if (is(link, "flock"))
		CHECK(flock(link->ends[1], LOCK_UN));
	else if (is(link, "semaphore"))
		CHECK(sem_post(&link->semaphore));
	else if (is_full(link))
		CHECK(read(link->ends[1], buffer, sizeof(buffer)));
	else
		CHECK(write(link->ends[1], "", 1));
}

static void await(struct link *link)
{
	if (is_mutex(link))
		pthread_mutex_lock(&link->mutex);
	else if (is(link, "flock"))
		CHECK(flock(link->ends[0], LOCK_EX));
	else if (is(link, "semaphore"))
		CHECK(sem_wait(&link->semaphore));
	else if (is_full(link))
		CHECK(write(link->ends[0], buffer, BLOCK));
	else
		CHECK(read(link->ends[0], buffer, 1));
}

static long throttled_us(void)
{
	int fd = CHECK(open(LIMITED "/cpu.stat", O_RDONLY));
	char text[1024] = "";

	CHECK(read(fd, text, sizeof(text) - 1));
	close(fd);
	return atol(strstr(text, "throttled_usec") + strlen("throttled_usec"));
}

/* The first hold can begin inside the write, so only the cgroup knows them all. */
static long be_throttled(long us)
{
	long before_us = throttled_us(), start = now_us();

	CHECK(write(CHECK(open(LIMITED "/below/cgroup.procs", O_WRONLY)), "0", 1));
	while (now_us() - start < us)
		;
	return throttled_us() - before_us;
}

/* Returns for how long it was held up in that way. */
static long be_held_up(const char *how, long us)
{
	long start = now_us(), cpu_us = cpu_time_us();
	struct stopwatch watch;
	int fd;

	if (!strcmp(how, "quota"))
		return be_throttled(us);
	if (!strcmp(how, "spin")) {
		spin_us(us);
		return cpu_time_us() - cpu_us;
	} else if (!strcmp(how, "stop")) {
		stage->stopped = getpid();
		CHECK(sem_post(&stage->cue));
		start = now_us();
		raise(SIGSTOP);
	} else if (!strcmp(how, "starve")) {
		CHECK(sem_post(&stage->cue));
	} else if (!strcmp(how, "disk")) {
		fd = CHECK(open("/dev/nullb0", O_RDONLY | O_DIRECT));
		watch = stopwatch_start();
		while (now_us() - start < us)
			CHECK(pread(fd, buffer, BLOCK, 0));
		start += stopwatch_start().run_delay_us - watch.run_delay_us;
	} else {
		sleep_us(us);
	}
	return now_us() - start - (cpu_time_us() - cpu_us);
}

/* Returns 0 in the child. */
static pid_t fork_actor(const char *name)
{
	pid_t pid = CHECK(fork());

	if (!pid) {
		CHECK(prctl(PR_SET_PDEATHSIG, SIGKILL));
		set_name(name);
	}
	return pid;
}

static void start_hog(long us)
{
	if (fork_actor("hog"))
		return;
	pin(0, 0);
	become_realtime(10);
	CHECK(sem_wait(&stage->cue));
	spin_us(us);
	pause();
}

static void start_operator(long us)
{
	if (fork_actor("operator"))
		return;
	CHECK(sem_wait(&stage->cue));
	sleep_us(us);
	CHECK(kill(stage->stopped, SIGCONT));
	pause();
}

static void act(int nr, int count, char **argv)
{
	struct link *above = nr ? &stage->links[nr - 1] : NULL;
	long us = number(argv[2]) * US_PER_MS;

	if (above)
		take(above);
	if (nr == count && !strcmp(argv[1], "starve"))
		pin(0, 0);
	pthread_barrier_wait(&stage->armed);
	pthread_barrier_wait(&stage->started);
	if (nr < count) {
		await(&stage->links[nr]);
	} else {
		/* Until the others have all begun to wait. */
		sleep_us(US_PER_MS + 100L * count);
		stage->planted_us = be_held_up(argv[1], us);
	}
	if (above)
		release(above);
	else if (!strcmp(argv[3], "server"))
		CHECK(sem_post(&stage->done));
	else
		exit(0);
	pause();
}

static void init_barrier(pthread_barrier_t *barrier, int count)
{
	pthread_barrierattr_t attributes;

	pthread_barrierattr_init(&attributes);
	pthread_barrierattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
	pthread_barrier_init(barrier, &attributes, count);
}

/* A server's scene starts at the go, and ends at the next. A command's ends with the victim. */
WORKLOAD(scene, "LINK,...|- sleep|spin|stop|starve|disk|quota MILLISECONDS command|server")
{
	bool serves = !strcmp(argv[3], "server");
	char *names = getenv("NAMES");
	pid_t victim = 0, pid = 0;
	int count = 0;

	stage = mmap(NULL, sizeof(*stage), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		     0);
	CHECK(stage);
	for (char *kind = strtok(argv[0], ",-"); kind && count < MAX_LINKS;
	     kind = strtok(NULL, ",")) {
		stage->links[count].kind = kind;
		build(&stage->links[count++]);
	}
	init_barrier(&stage->armed, count + 2);
	init_barrier(&stage->started, count + 2);
	CHECK(sem_init(&stage->done, 1, 0));
	CHECK(sem_init(&stage->cue, 1, 0));
	if (!strcmp(argv[1], "starve"))
		start_hog(number(argv[2]) * US_PER_MS);
	if (!strcmp(argv[1], "stop"))
		start_operator(number(argv[2]) * US_PER_MS);

	for (int nr = 0; nr <= count; nr++) {
		char middle[32], *name = strsep(&names, " ");

		snprintf(middle, sizeof(middle), "middle%d", nr);
		pid = fork_actor(name ?: nr == count ? "culprit" : nr ? middle : "victim");
		if (!pid)
			act(nr, count, argv);
		victim = victim ?: pid;
	}
	pthread_barrier_wait(&stage->armed);
	report("victim", victim);
	if (serves)
		await_go();
	pthread_barrier_wait(&stage->started);
	if (serves)
		CHECK(sem_wait(&stage->done));
	else
		CHECK(waitpid(victim, NULL, 0));
	report("planted_us", stage->planted_us);
	if (serves)
		await_go();
}

static pthread_mutex_t left_lock = PTHREAD_MUTEX_INITIALIZER,
		       right_lock = PTHREAD_MUTEX_INITIALIZER;

static void *lock_both(void *first)
{
	set_name(first == &left_lock ? "left" : "right");
	pthread_mutex_lock(first);
	sleep_us(10 * US_PER_MS);
	pthread_mutex_lock(first == &left_lock ? &right_lock : &left_lock);
	return NULL;
}

WORKLOAD(deadlock, "")
{
	block_go();
	start_thread(lock_both, &left_lock);
	start_thread(lock_both, &right_lock);
	sleep_us(30 * US_PER_MS);
	await_go();
}

static void *nap_under_lock(void *unused)
{
	for (;;) {
		pthread_mutex_lock(&left_lock);
		sleep_us(40 * US_PER_MS);
		pthread_mutex_unlock(&left_lock);
		sleep_us(US_PER_MS);
	}
	return NULL;
}

/* It has stalls of its own, and takes a little of the CPU, but no scene waits for it. */
WORKLOAD(noise, "")
{
	start_thread(nap_under_lock, NULL);
	start_thread(nap_under_lock, NULL);
	for (;;) {
		spin_us(40);
		sleep_us(7 * US_PER_MS);
	}
}

static pthread_barrier_t jam_starts, jam_ends;

static void *join_jam(void *unused)
{
	set_name("waiter");
	for (;;) {
		pthread_barrier_wait(&jam_starts);
		pthread_mutex_lock(&left_lock);
		pthread_mutex_unlock(&left_lock);
		pthread_barrier_wait(&jam_ends);
	}
	return NULL;
}

/* In each round, all threads wait for a mutex whose holder sleeps. */
WORKLOAD(jam, "THREADS ROUNDS MICROSECONDS")
{
	long threads = number(argv[0]), start;

	init_barrier(&jam_starts, threads + 1);
	init_barrier(&jam_ends, threads + 1);
	for (long i = 0; i < threads; i++)
		start_thread(join_jam, NULL);
	start = now_us();
	for (long round = number(argv[1]); round; round--) {
		pthread_mutex_lock(&left_lock);
		pthread_barrier_wait(&jam_starts);
		sleep_us(number(argv[2]));
		pthread_mutex_unlock(&left_lock);
		pthread_barrier_wait(&jam_ends);
	}
	report("elapsed_us", now_us() - start);
}
