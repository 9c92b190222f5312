// SPDX-License-Identifier: GPL-2.0
/* One process waits for another: at a pipe, a socket, a file lock or a semaphore. */
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/sem.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "workload.h"

#define LOCK_FILE "planted.lock"

enum {
	WAITER,
	PEER
};

static int ends[2];
static char buffer[65536];

static void make_pipe(void)
{
	CHECK(pipe(ends));
}

static void make_sockets(void)
{
	CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
}

static void fill(void)
{
	CHECK(fcntl(ends[WAITER], F_SETFL, O_NONBLOCK));
	/* TCP makes a little room as its acknowledgements come in. */
	for (int round = 0; round < 3; round++) {
		while (write(ends[WAITER], buffer, 4096) > 0)
			;
		sleep_us(100 * US_PER_MS);
	}
	CHECK(fcntl(ends[WAITER], F_SETFL, 0));
}

static void make_full_pipe(void)
{
	int both[2];

	CHECK(pipe(both));
	ends[WAITER] = both[1];
	ends[PEER] = both[0];
	fill();
}

static void make_full_sockets(void)
{
	make_sockets();
	fill();
}

static void make_full_connection(void)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) }, {} };
	int listener = CHECK(socket(AF_INET, SOCK_STREAM, 0)), small = 16384;
	socklen_t size = sizeof(address);

	ends[WAITER] = CHECK(socket(AF_INET, SOCK_STREAM, 0));
	CHECK(setsockopt(listener, SOL_SOCKET, SO_RCVBUF, &small, sizeof(small)));
	CHECK(setsockopt(ends[WAITER], SOL_SOCKET, SO_SNDBUF, &small, sizeof(small)));
	CHECK(bind(listener, (void *)&address, size));
	CHECK(listen(listener, 1));
	CHECK(getsockname(listener, (void *)&address, &size));
	CHECK(connect(ends[WAITER], (void *)&address, size));
	ends[PEER] = CHECK(accept(listener, NULL, NULL));
	fill();
}

static void open_twice(void)
{
	ends[WAITER] = CHECK(open(LOCK_FILE, O_RDWR | O_CREAT, 0600));
	ends[PEER] = CHECK(open(LOCK_FILE, O_RDWR));
}

static void make_flock(void)
{
	open_twice();
	CHECK(flock(ends[PEER], LOCK_EX));
}

static void make_posix_lock(void)
{
	open_twice();
	CHECK(lockf(ends[PEER], F_LOCK, 0));
}

static int semaphore;

static void make_semaphore(void)
{
	make_pipe();
	semaphore = CHECK(semget(IPC_PRIVATE, 1, 0600));
}

static void write_some(void)
{
	CHECK(write(ends[WAITER], buffer, 4096));
}

static void read_one(void)
{
	CHECK(read(ends[WAITER], &(char){ 0 }, 1));
}

static void poll_one(void)
{
	CHECK(poll(&(struct pollfd){ ends[WAITER], POLLIN, 0 }, 1, -1));
}

static void epoll_one(void)
{
	struct epoll_event event = { .events = EPOLLIN };
	int epoll = CHECK(epoll_create1(0));

	CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, ends[WAITER], &event));
	CHECK(epoll_wait(epoll, &event, 1, -1));
}

static void take_flock(void)
{
	CHECK(flock(ends[WAITER], LOCK_EX));
}

static void take_posix_lock(void)
{
	CHECK(lockf(ends[WAITER], F_LOCK, 0));
}

static void sem_down(void)
{
	CHECK(semop(semaphore, &(struct sembuf){ 0, -1, 0 }, 1));
}

static void drain(void)
{
	while (CHECK(read(ends[PEER], buffer, sizeof(buffer))))
		;
}

static void write_one(void)
{
	CHECK(write(ends[PEER], buffer, 1));
}

static void let_go(void)
{
	CHECK(close(ends[PEER]));
}

static void sem_up(void)
{
	CHECK(semop(semaphore, &(struct sembuf){ 0, 1, 0 }, 1));
}

static const struct kind {
	const char *name;
	void (*make)(void);
	void (*wait)(void);
	void (*release)(void);
} kinds[] = {
	{ "pipe_write", make_full_pipe, write_some, drain },
	{ "unix_write", make_full_sockets, write_some, drain },
	{ "tcp_write", make_full_connection, write_some, drain },
	{ "flock", make_flock, take_flock, let_go },
	{ "posix", make_posix_lock, take_posix_lock, let_go },
	{ "semaphore", make_semaphore, sem_down, sem_up },
	{ "pipe_read", make_pipe, read_one, write_one },
	{ "unix_read", make_sockets, read_one, write_one },
	{ "poll", make_pipe, poll_one, write_one },
	{ "epoll", make_sockets, epoll_one, write_one },
};

/* "peer" keeps "waiter" waiting for that long, or with 0 until the go. */
WORKLOAD(peer, "KIND MILLISECONDS")
{
	const struct kind *kind = kinds;
	long start;

	while (strcmp(kind->name, argv[0]))
		if (++kind == kinds + sizeof(kinds) / sizeof(*kinds))
			errx(2, "no kind '%s'", argv[0]);
	kind->make();
	if (CHECK(fork())) {
		/* A POSIX lock goes with the first of its file's descriptors. */
		if (kind->make != make_posix_lock)
			close(ends[WAITER]);
		linger(argv[1]);
		kind->release();
		reap_children();
		return;
	}
	set_name("waiter");
	close(ends[PEER]);
	start = now_us();
	kind->wait();
	report("waited_us", now_us() - start);
}

WORKLOAD(vforker, "MILLISECONDS")
{
	long us = number(argv[0]) * US_PER_MS, start = now_us();

	if (!CHECK(vfork())) {
		usleep(us);
		_exit(0);
	}
	report("waited_us", now_us() - start);
}

/* Waits for a signal that comes after that long. */
WORKLOAD(pauser, "MILLISECONDS")
{
	ualarm(number(argv[0]) * US_PER_MS, 0);
	pause();
}

/* Each datagram has the sender run NET_RX. */
WORKLOAD(flooder, "DATAGRAMS")
{
	struct sockaddr_in address = { AF_INET, htons(9), { htonl(INADDR_LOOPBACK) }, {} };
	int fd = CHECK(socket(AF_INET, SOCK_DGRAM, 0));
	long count = number(argv[0]), start;

	CHECK(bind(fd, (void *)&address, sizeof(address)));
	start = now_us();
	for (long i = 0; i < count; i++)
		CHECK(sendto(fd, buffer, 1, 0, (void *)&address, sizeof(address)));
	report("elapsed_us", now_us() - start);
	report("interrupts", count);
}

WORKLOAD(locker, "DESCRIPTOR")
{
	CHECK(flock(number(argv[0]), LOCK_EX));
}
