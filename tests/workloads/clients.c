// SPDX-License-Identifier: GPL-2.0
/* Users of the module that a shell can't play. */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <sys/syscall.h>

#include "workload.h"

static char buffer[MIB];

/* Counts a trace event, as perf would. */
WORKLOAD(consumer, "EVENT_ID MICROSECONDS")
{
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT, .config = number(argv[0]) };

	CHECK(syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0));
	sleep_us(number(argv[1]));
}

/* Leases a window and takes copies of user stacks, as the tool does, and just exits. */
WORKLOAD(session, "DIRECTORY MICROSECONDS")
{
	int session;

	CHECK(chdir(argv[0]));
	session = CHECK(open("session", O_RDONLY));
	CHECK(read(session, buffer, sizeof(buffer)));
	CHECK(write(CHECK(open("collect", O_WRONLY)), "all", 3));
	sleep_us(number(argv[1]));
	report("copied", CHECK(read(session, buffer, sizeof(buffer))));
}

static size_t scribble(char *text, size_t room)
{
	static const char *const words[] = {
		"all",	     "none",	    "offcpu",
		"user",	     "oncpu",	    "locks",
		"cpu-clock", "page-faults", "r11",
		"r",	     "vfs_read",    "/",
		"..",	     ",",	    ",",
		" ",	     "\n",	    "\r\n",
		"0",	     "1",	    "16",
		"997",	     "-1",	    "%s%n",
		"0x10",	     "4294967296",  "99999999999999999999999",
	};
	size_t length = 0;

	if (random() % 8 == 0) {
		for (size_t size = 1 + random() % room; length < size;)
			text[length++] = random() % 255 + 1;
		return length;
	}
	for (long count = 1 + random() % 3; count; count--)
		length += sprintf(text + length, "%s", words[random() % (sizeof(words) / 8)]);
	return length;
}

static void read_back(int file, char text[static 4097])
{
	text[CHECK(pread(file, text, 4096, 0))] = '\0';
}

/* Writes odd values to a setting.  One that is refused must change nothing. */
WORKLOAD(scribbler, "SETTING SEED WRITES")
{
	int file = CHECK(open(argv[0], O_RDWR));
	long writes = number(argv[2]), refused = 0;
	char before[4097], after[4097];

	srandom(number(argv[1]));
	for (long i = 0; i < writes; i++) {
		size_t length = scribble(buffer, 8192);

		read_back(file, before);
		if (pwrite(file, buffer, length, 0) == (ssize_t)length)
			continue;
		refused++;
		read_back(file, after);
		if (strcmp(before, after))
			errx(1, "write %ld was refused, and changed '%s' to '%s'", i, before,
			     after);
	}
	report("refused", refused);
	report("accepted", writes - refused);
}

/* Polls a file, and then reads it without blocking. */
WORKLOAD(poller, "FILE MILLISECONDS")
{
	struct pollfd file = { CHECK(open(argv[0], O_RDONLY | O_NONBLOCK)), POLLIN, 0 };
	long start = now_us();

	report("ready", CHECK(poll(&file, 1, number(argv[1]))));
	report("waited_us", now_us() - start);
	report("read", read(file.fd, buffer, sizeof(buffer)));
}

static void read_all(const char *path)
{
	int file = CHECK(open(path, O_RDONLY));

	while (CHECK(read(file, buffer, sizeof(buffer))))
		;
	close(file);
}

/* Follows the shared timeline, as watch and top do, and just exits. */
WORKLOAD(listener, "DIRECTORY alarms|totals MICROSECONDS")
{
	int asks = CHECK(open("/sys/module/kstall/parameters/listen", O_WRONLY));

	CHECK(chdir(argv[0]));
	CHECK(open("listener", O_RDONLY));
	CHECK(dprintf(asks, "pids %s", getpid() % 2 ? "1" : ""));
	CHECK(dprintf(asks, "--over 500"));
	CHECK(dprintf(asks, "begin %s", argv[1]));
	sleep_us(number(argv[2]));
	CHECK(dprintf(asks, "span %d 1 %ld", getpid(), now_us() * 1000));
	read_all("excerpt");
	read_all("totals");
	CHECK(dprintf(asks, "recent 1000000000"));
	read_all("excerpt");
}
