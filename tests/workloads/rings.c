// SPDX-License-Identifier: GPL-2.0
/* Asynchronous I/O: one ring or context reads a disk, while another in the same process is idle. */
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <linux/io_uring.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "workload.h"

#define BLOCK_BYTES 4096

static void read_by_ring(int fd, long count)
{
	struct io_uring_params ring = {};
	int uring = CHECK(syscall(SYS_io_uring_setup, 1, &ring));
	char *queues = mmap(NULL, BLOCK_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, uring, 0);
	struct io_uring_sqe *request =
		mmap(NULL, BLOCK_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, uring, IORING_OFF_SQES);

	*request = (struct io_uring_sqe){ .opcode = IORING_OP_READ,
					  .fd = fd,
					  .addr = (unsigned long)map_anonymous(BLOCK_BYTES),
					  .len = BLOCK_BYTES };
	while (count--) {
		__atomic_add_fetch((unsigned int *)(queues + ring.sq_off.tail), 1,
				   __ATOMIC_RELEASE);
		CHECK(syscall(SYS_io_uring_enter, uring, 1, 1, IORING_ENTER_GETEVENTS, NULL, 0));
		__atomic_add_fetch((unsigned int *)(queues + ring.cq_off.head), 1,
				   __ATOMIC_RELEASE);
	}
}

/* Without a disk it has nothing in flight at all. */
static void read_by_aio(int fd, long count)
{
	struct iocb request = { .aio_lio_opcode = IOCB_CMD_PREAD,
				.aio_fildes = fd,
				.aio_buf = (unsigned long)map_anonymous(BLOCK_BYTES),
				.aio_nbytes = BLOCK_BYTES };
	bool is_disk = lseek(fd, 0, SEEK_CUR) >= 0;
	aio_context_t context = 0;
	struct io_event event;

	CHECK(syscall(SYS_io_setup, 1, &context));
	while (count--) {
		if (is_disk)
			CHECK(syscall(SYS_io_submit, context, 1, &(struct iocb *){ &request }));
		CHECK(syscall(SYS_io_getevents, context, 1, 1, &event, NULL));
	}
}

static void (*read_by)(int fd, long count);

static void *stay_quiet(void *unused)
{
	int ends[2];

	set_name("quiet");
	CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
	read_by(ends[0], 1);
	return NULL;
}

WORKLOAD(rings, "uring|aio DEVICE BLOCKS")
{
	int fd = CHECK(open(argv[1], O_RDONLY | O_DIRECT));
	struct stopwatch watch;

	read_by = strcmp(argv[0], "aio") ? read_by_ring : read_by_aio;
	start_thread(stay_quiet, NULL);
	watch = stopwatch_start();
	read_by(fd, number(argv[2]));
	stopwatch_report(watch);
}
