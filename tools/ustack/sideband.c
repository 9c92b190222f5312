// SPDX-License-Identifier: GPL-2.0
#include <linux/perf_event.h>
#include <poll.h>
#include <sys/mman.h>
#include <time.h>

#include "ustack/ustack.h"

#define RING_BYTES ((size_t)256 << 10)

static GArray *polls; /* of struct pollfd, for each CPU */
static GPtrArray *rings;
static GPtrArray *records; /* taken from the rings, and not yet applied */
static u64 nr_lost;
static int online_fd;
static char online[4096]; /* the CPUs, when the rings were made */

/* The kernel's headers describe these only in a comment. Each ends with its time. */
struct record {
	struct perf_event_header header;
	union {
		struct {
			__u32 tgid, pid;
			__u64 start, size, offset;
			union {
				struct {
					__u64 device, inode, generation;
				};
				struct {
					__u8 build_id_size, reserved[3], build_id[20];
				};
			};
			__u32 protection, flags;
		} mmap;
		struct {
			__u32 tgid, parent_tgid, pid;
		} task;
		struct {
			__u64 id, count;
		} lost;
	};
	char path[];
};

static void add_cpu(int cpu)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = PERF_SAMPLE_TIME,
		.sample_id_all = 1,
		.mmap = 1,
		.mmap2 = 1,
		.build_id = 1,
		.comm = 1,
		.comm_exec = 1,
		.task = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		.watermark = 1,
		.wakeup_watermark = RING_BYTES / 4,
	};
	struct pollfd waiter = { .events = POLLIN };
	void *ring;

	waiter.fd = perf_open(&attr, -1, cpu, -1, 0);
	if (waiter.fd < 0)
		return;
	ring = mmap(NULL, getpagesize() + RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, waiter.fd,
		    0);
	if (ring == MAP_FAILED) {
		close(waiter.fd);
		return;
	}
	g_array_append_val(polls, waiter);
	g_ptr_array_add(rings, ring);
}

static void add_cpus(void)
{
	for (int cpu = 0, count = (int)sysconf(_SC_NPROCESSORS_CONF); cpu < count; cpu++)
		add_cpu(cpu);
}

static void remove_rings(guint count)
{
	for (guint i = 0; i < count; i++) {
		munmap(rings->pdata[i], getpagesize() + RING_BYTES);
		close(g_array_index(polls, struct pollfd, i).fd);
	}
	g_array_remove_range(polls, 0, count);
	g_ptr_array_remove_range(rings, 0, count);
}

static bool cpus_have_changed(void)
{
	char now[sizeof(online)] = "";

	if (pread(online_fd, now, sizeof(now) - 1, 0) < 0 || !strcmp(now, online))
		return false;
	memcpy(online, now, sizeof(now));
	return true;
}

void sideband_open(void)
{
	polls = g_array_new(false, false, sizeof(struct pollfd));
	rings = g_ptr_array_new();
	records = g_ptr_array_new_with_free_func(g_free);
	online_fd = open("/sys/devices/system/cpu/online", O_RDONLY | O_CLOEXEC);
	cpus_have_changed();
	add_cpus();
	if (!rings->len)
		note("perf cannot follow mappings (%s), so new processes get short user stacks",
		     strerror(errno));
}

void sideband_wait(int milliseconds)
{
	poll((void *)polls->data, polls->len, milliseconds);
}

static void take_records(struct perf_event_mmap_page *ring)
{
	const char *data = (char *)ring + ring->data_offset;
	u64 head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);

	for (u64 tail = ring->data_tail; tail < head;) {
		size_t at = tail % RING_BYTES;
		size_t size = ((const struct perf_event_header *)(data + at))->size;
		size_t first = MIN(size, RING_BYTES - at);
		char *record = g_malloc0(MAX(size, sizeof(struct record)));

		memcpy(record, data + at, first);
		memcpy(record + first, data, size - first);
		g_ptr_array_add(records, record);
		tail += size;
	}
	__atomic_store_n(&ring->data_tail, head, __ATOMIC_RELEASE);
}

static u64 time_of(const struct record *record)
{
	return ((const u64 *)record)[record->header.size / sizeof(u64) - 1];
}

static int earlier_first(const void *a, const void *b)
{
	return larger_first(time_of(*(void *const *)b), time_of(*(void *const *)a));
}

static void note_mapping(const struct record *record)
{
	bool has_id = record->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID;
	g_autofree char *id = has_id ? text_hex(record->mmap.build_id, record->mmap.build_id_size) :
				       NULL;
	struct mapped mapped = { record->mmap.start,
				 record->mmap.size,
				 record->mmap.offset,
				 record->path,
				 id,
				 has_id ? 0 : record->mmap.inode,
				 record->mmap.flags & (MAP_SHARED | MAP_HUGETLB) };

	spaces_note_mapping((pid_t)record->mmap.tgid, time_of(record), &mapped);
}

static void apply(const struct record *record)
{
	__u32 type = record->header.type;
	pid_t tgid = (pid_t)record->task.tgid;

	if (type == PERF_RECORD_MMAP2)
		note_mapping(record);
	else if (type == PERF_RECORD_FORK && record->task.tgid == record->task.pid)
		spaces_note_fork(tgid, (pid_t)record->task.parent_tgid, time_of(record));
	else if (type == PERF_RECORD_COMM && record->header.misc & PERF_RECORD_MISC_COMM_EXEC)
		spaces_note_exec(tgid, time_of(record));
	else if (type == PERF_RECORD_LOST)
		nr_lost += record->lost.count;
}

void sideband_drain(void)
{
	u64 now = g_get_monotonic_time() * NSEC_PER_USEC + NSEC_PER_USEC;
	guint done = 0, nr_old = cpus_have_changed() ? rings->len : 0;

	/* A CPU that comes online has no event, not even one that it had before. */
	if (nr_old)
		add_cpus();
	for (guint i = 0; i < rings->len; i++)
		take_records(rings->pdata[i]);
	remove_rings(nr_old);
	g_ptr_array_sort(records, earlier_first);
	/* A later one may follow a record that its CPU's ring did not have yet. */
	while (done < records->len && time_of(records->pdata[done]) <= now)
		apply(records->pdata[done++]);
	g_ptr_array_remove_range(records, 0, done);
}

u64 sideband_close(void)
{
	remove_rings(rings->len);
	close(online_fd);
	return nr_lost + spaces_nr_lost();
}
