// SPDX-License-Identifier: GPL-2.0
/* A client that asks and a server that answers, each a process of that name. */
#include <netinet/in.h>
#include <signal.h>
#include <sys/socket.h>

#include "workload.h"

/* Over loopback for a @kind that starts with "tcp" or is "nagle", and else a local pair. */
void connect_pair(const char *kind, int ends[2])
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t length = sizeof(address);
	int listener;

	if (strncmp(kind, "tcp", strlen("tcp")) && strcmp(kind, "nagle")) {
		CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
		return;
	}
	listener = CHECK(socket(AF_INET, SOCK_STREAM, 0));
	CHECK(bind(listener, (void *)&address, length));
	CHECK(listen(listener, 1));
	CHECK(getsockname(listener, (void *)&address, &length));
	ends[0] = CHECK(socket(AF_INET, SOCK_STREAM, 0));
	CHECK(connect(ends[0], (void *)&address, length));
	ends[1] = CHECK(accept(listener, NULL, NULL));
	close(listener);
}

/* A request has two bytes. */
static void serve(int fd, long slow_one, long slow_us)
{
	char request[2];

	set_name("server");
	for (long nr = 1; CHECK(recv(fd, request, sizeof(request), MSG_WAITALL)); nr++) {
		if (nr == slow_one)
			report("planted_us", sleep_us(slow_us));
		CHECK(write(fd, "", 1));
	}
	exit(0);
}

/* The client of "nagle" sends the two bytes one by one. With a PAUSE it naps between requests. */
WORKLOAD(requests,
	 "unix|tcp|nagle COUNT SLOW_ONE SLOW_MILLISECONDS PAUSE_MICROSECONDS command|server")
{
	bool splits = !strcmp(argv[0], "nagle"), serves = !strcmp(argv[5], "server");
	long pause_us = number(argv[4]), start;
	int ends[2];
	pid_t server;
	char answer;

	connect_pair(argv[0], ends);
	server = CHECK(fork());
	close(ends[!!server]);
	if (!server)
		serve(ends[1], number(argv[2]), number(argv[3]) * US_PER_MS);
	set_name("client");
	report("server", server);
	if (serves)
		await_go();
	start = now_us();
	for (long left = number(argv[1]); left; left--) {
		CHECK(write(ends[0], "ab", splits ? 1 : 2));
		if (splits)
			CHECK(write(ends[0], "b", 1));
		CHECK(read(ends[0], &answer, 1));
		if (pause_us)
			sleep_us(pause_us);
	}
	report("elapsed_us", now_us() - start);
	if (serves)
		await_go();
	close(ends[0]);
	reap_children();
}
