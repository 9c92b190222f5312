// SPDX-License-Identifier: GPL-2.0
/* Clocks, threads and futexes for the workloads.  Any failure is fatal. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

#include "workload.h"

#define THREAD_STACK_BYTES (128 * 1024L)

long check(long result, const char *what)
{
	if (result == -1)
		err(1, "%s", what);
	return result;
}

long number(const char *text)
{
	char *end;
	long value = strtol(text, &end, 10);

	if (end == text || *end)
		errx(2, "'%s' is not an integer", text);
	return value;
}

void report(const char *key, long value)
{
	printf("%s: %ld\n", key, value);
}

static long clock_us(clockid_t clock)
{
	struct timespec time;

	CHECK(clock_gettime(clock, &time));
	return time.tv_sec * US_PER_S + time.tv_nsec / 1000;
}

long now_us(void)
{
	return clock_us(CLOCK_MONOTONIC);
}

long cpu_time_us(void)
{
	return clock_us(CLOCK_THREAD_CPUTIME_ID);
}

/* The scheduler's own account of how long this thread has waited for a CPU. */
static long run_delay_us(void)
{
	int fd = CHECK(open("/proc/thread-self/schedstat", O_RDONLY));
	char text[80] = "";

	CHECK(read(fd, text, sizeof(text) - 1));
	close(fd);
	return strtol(strchr(text, ' '), NULL, 10) / 1000;
}

struct stopwatch stopwatch_start(void)
{
	struct stopwatch watch = { .run_delay_us = run_delay_us() };

	watch.cpu_us = cpu_time_us();
	watch.start_us = now_us();
	return watch;
}

void stopwatch_report(struct stopwatch watch)
{
	long elapsed = now_us() - watch.start_us;
	long cpu = cpu_time_us() - watch.cpu_us;
	long run_delay = run_delay_us() - watch.run_delay_us;

	report("elapsed_us", elapsed);
	report("cpu_us", cpu);
	report("waited_us", elapsed - cpu - run_delay);
}

/* Returns how long it really took. */
long sleep_us(long us)
{
	long start = now_us();

	CHECK(usleep(us));
	return now_us() - start;
}

/* Use that much CPU time, however long it takes to get it. */
void spin_us(long us)
{
	long end = cpu_time_us() + us;

	while (cpu_time_us() < end)
		for (int i = 0; i < 10000; i++)
			__asm__ volatile("");
}

void set_name(const char *name)
{
	CHECK(prctl(PR_SET_NAME, name));
}

/* A tid of 0 is the calling thread. */
void pin(pid_t tid, int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	CHECK(sched_setaffinity(tid, sizeof(set), &set));
}

pthread_t start_thread(void *(*function)(void *), void *argument)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
	pthread_attr_setguardsize(&attributes, 0);
	errno = pthread_create(&thread, &attributes, function, argument);
	if (errno)
		err(1, "pthread_create");
	pthread_attr_destroy(&attributes);
	return thread;
}

void reap_children(void)
{
	int status;

	while (wait(&status) > 0)
		if (status)
			errx(1, "a child ended with status %#x", status);
}

/* Run ahead of all ordinary threads, this one's later children among them. */
void become_realtime(int priority)
{
	struct sched_param parameters = { .sched_priority = priority };

	CHECK(sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &parameters));
}

static sigset_t go;

/* For this thread and its later ones, none of which is to take the SIGCONT for await_go(). */
void block_go(void)
{
	sigemptyset(&go);
	sigaddset(&go, SIGCONT);
	CHECK(sigprocmask(SIG_BLOCK, &go, NULL));
}

/* Tell the case that all is ready, and wait for its SIGCONT. */
void await_go(void)
{
	block_go();
	report("ready", 1);
	while (sigwaitinfo(&go, NULL) != SIGCONT)
		;
}

/* Sleep for that long, or with 0 until the go. */
void linger(const char *milliseconds)
{
	if (number(milliseconds))
		sleep_us(number(milliseconds) * US_PER_MS);
	else
		await_go();
}

/* In small pages, so that each one faults. */
char *map_anonymous(size_t bytes)
{
	char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (memory == MAP_FAILED)
		err(1, "mmap");
	madvise(memory, bytes, MADV_NOHUGEPAGE);
	return memory;
}

/* Wait for as long as the word has that value. */
void futex_wait(int *word, int value)
{
	while (__atomic_load_n(word, __ATOMIC_ACQUIRE) == value)
		syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL);
}

void futex_set(int *word, int value)
{
	__atomic_store_n(word, value, __ATOMIC_RELEASE);
	CHECK(syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX));
}
