// SPDX-License-Identifier: GPL-2.0
/* Everything that a futex can stand for.  This is also built against musl. */
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <time.h>

#include "workload.h"

static pthread_mutex_t planted_mutex;
static pthread_rwlock_t planted_rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t planted_condition = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t planted_barrier;
static sem_t planted_semaphore;
static int planted_words[8] __attribute__((aligned(8)));
static bool signalled;

static void lock(void)
{
	pthread_mutex_lock(&planted_mutex);
}

static void unlock(void)
{
	pthread_mutex_unlock(&planted_mutex);
}

static struct timespec in_us(long us)
{
	struct timespec time;

	clock_gettime(CLOCK_REALTIME, &time);
	us += time.tv_nsec / 1000;
	return (struct timespec){ time.tv_sec + us / US_PER_S, us % US_PER_S * 1000 };
}

static void lock_timed(void)
{
	struct timespec end = in_us(100 * US_PER_S);

	pthread_mutex_timedlock(&planted_mutex, &end);
}

static void read_lock(void)
{
	pthread_rwlock_rdlock(&planted_rwlock);
}

static void write_lock(void)
{
	pthread_rwlock_wrlock(&planted_rwlock);
}

static void rw_unlock(void)
{
	pthread_rwlock_unlock(&planted_rwlock);
}

static void await_signal(void)
{
	lock();
	while (!signalled)
		pthread_cond_wait(&planted_condition, &planted_mutex);
	unlock();
}

/* As Python does for its GIL, and as a worker may that has a chore between jobs. */
static void await_signal_timed(void)
{
	lock();
	while (!signalled) {
		struct timespec end = in_us(5 * US_PER_MS);

		pthread_cond_timedwait(&planted_condition, &planted_mutex, &end);
	}
	unlock();
}

static void give_signal(void)
{
	lock();
	signalled = true;
	unlock();
	pthread_cond_signal(&planted_condition);
}

/* The thread that gives the signal has waited for it too. */
static void take_a_turn(void)
{
	struct timespec end = in_us(100);

	lock();
	pthread_cond_timedwait(&planted_condition, &planted_mutex, &end);
	unlock();
}

static void sem_down(void)
{
	sem_wait(&planted_semaphore);
}

static void sem_up(void)
{
	sem_post(&planted_semaphore);
}

static void meet(void)
{
	pthread_barrier_wait(&planted_barrier);
}

/* Rust waits in this way: on 2 for a mutex, on any count for a condition, and on -1 when parked. */
static void await_word(void)
{
	int value = planted_words[0];

	while (__atomic_load_n(planted_words, __ATOMIC_ACQUIRE) == value)
		syscall(SYS_futex, planted_words, FUTEX_WAIT_BITSET_PRIVATE, value, NULL, NULL, ~0);
}

static void word_is_2(void)
{
	planted_words[0] = 2;
}

static void word_is_parked(void)
{
	planted_words[0] = -1;
}

/* It looks like a mutex of glibc's that init owns. */
static void forge(void)
{
	memcpy(planted_words, (int[]){ 2, 0, 1, 1 }, 4 * sizeof(int));
}

static void word_to_0(void)
{
	futex_set(planted_words, 0);
}

static void word_to_3(void)
{
	futex_set(planted_words, 3);
}

static void nothing(void)
{
}

static const struct kind {
	const char *name;
	void (*hold)(void);
	void (*wait)(void);
	void (*release)(void);
	int (*set)(pthread_mutexattr_t *attributes, int value);
	int value;
} kinds[] = {
	{ "mutex", lock, lock, unlock, NULL, 0 },
	{ "timed", lock, lock_timed, unlock, NULL, 0 },
	{ "checked", lock, lock, unlock, pthread_mutexattr_settype, PTHREAD_MUTEX_ERRORCHECK },
	{ "robust", lock, lock, unlock, pthread_mutexattr_setrobust, PTHREAD_MUTEX_ROBUST },
	{ "pi", lock, lock, unlock, pthread_mutexattr_setprotocol, PTHREAD_PRIO_INHERIT },
	{ "read", write_lock, read_lock, rw_unlock, NULL, 0 },
	{ "write", write_lock, write_lock, rw_unlock, NULL, 0 },
	{ "write-read", read_lock, write_lock, rw_unlock, NULL, 0 },
	{ "rust", word_is_2, await_word, word_to_0, NULL, 0 },
	{ "forged", forge, await_word, word_to_0, NULL, 0 },
	{ "turns", take_a_turn, await_signal_timed, give_signal, NULL, 0 },
	{ "chores", nothing, await_signal_timed, give_signal, NULL, 0 },
	{ "condition", nothing, await_signal, give_signal, NULL, 0 },
	{ "semaphore", nothing, sem_down, sem_up, NULL, 0 },
	{ "barrier", nothing, meet, meet, NULL, 0 },
	{ "counter", word_is_2, await_word, word_to_3, NULL, 0 },
	{ "parker", word_is_parked, await_word, word_to_0, NULL, 0 },
};

static void *wait_for(void *argument)
{
	const struct kind *kind = argument;
	long start;

	set_name("waiter");
	start = now_us();
	kind->wait();
	report("waited_us", now_us() - start);
	return NULL;
}

/* "holder" keeps "waiter" waiting for that long, or with 0 until the go. */
WORKLOAD(futex_of, "KIND MILLISECONDS")
{
	const struct kind *kind = kinds;
	pthread_mutexattr_t attributes;
	pthread_t waiter;

	while (strcmp(kind->name, argv[0]))
		if (++kind == kinds + sizeof(kinds) / sizeof(*kinds))
			errx(2, "no kind '%s'", argv[0]);
	pthread_mutexattr_init(&attributes);
	if (kind->set)
		kind->set(&attributes, kind->value);
	pthread_mutex_init(&planted_mutex, &attributes);
	pthread_barrier_init(&planted_barrier, NULL, 2);
	sem_init(&planted_semaphore, 0, 0);

	set_name("holder");
	block_go();
	kind->hold();
	waiter = start_thread(wait_for, (void *)kind);
	linger(argv[1]);
	kind->release();
	pthread_join(waiter, NULL);
}

static void *hold_for(void *milliseconds)
{
	set_name("second");
	lock();
	linger(milliseconds);
	unlock();
	return NULL;
}

/* "waiter" queues behind "second", and so waits for both holders. */
WORKLOAD(handover, "MILLISECONDS SECOND_MILLISECONDS")
{
	pthread_t second, waiter;

	set_name("first");
	lock();
	second = start_thread(hold_for, argv[1]);
	sleep_us(US_PER_MS);
	waiter = start_thread(wait_for, (void *)kinds);
	linger(argv[0]);
	unlock();
	pthread_join(second, NULL);
	pthread_join(waiter, NULL);
}

static void *live_for(void *milliseconds)
{
	set_name("short-lived");
	linger(milliseconds);
	return NULL;
}

WORKLOAD(joiner, "MILLISECONDS")
{
	pthread_t thread = start_thread(live_for, argv[0]);
	long start = now_us();

	set_name("waiter");
	pthread_join(thread, NULL);
	report("waited_us", now_us() - start);
}
