// SPDX-License-Identifier: GPL-2.0
/* Known call chains, built in many ways. "chain MODE [ARGUMENT]" sleeps or spins at the end of one. */
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/vhost.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* The Makefile forbids tail calls, so each of these keeps its frame. */
#define STEP static __attribute__((noipa))
#define NAP_US 50000
#define PAGE sysconf(_SC_PAGESIZE)

static const char *argument;
static int ends[2];

STEP void nap(long us)
{
	struct timespec length = { us / 1000000, us % 1000000 * 1000 };

	clock_nanosleep(CLOCK_MONOTONIC, 0, &length, NULL);
}

static inline __attribute__((always_inline)) void folded_in(void)
{
	nap(argument ? strtol(argument, NULL, 10) ?: NAP_US : NAP_US);
}

STEP void inner(void)
{
	folded_in();
}

STEP __attribute__((used)) void outer(void)
{
	inner();
}

STEP void recurse(int depth)
{
	if (depth > 1)
		recurse(depth - 1);
	else
		outer();
}

STEP void deep(void)
{
	recurse(100);
}

STEP void handler(int signo)
{
	outer();
}

STEP void signalled(void)
{
	signal(SIGUSR1, handler);
	raise(SIGUSR1);
}

/* The two have frames of one size, so the sleeps have the same instruction and stack pointer. */
STEP void often(void)
{
	nap(500);
}

STEP void seldom(void)
{
	nap(500);
}

STEP void split(void)
{
	for (int i = 0; i < 1000; i++) {
		often();
		often();
		often();
		seldom();
	}
}

STEP void burn(void)
{
	for (long i = 0; i < 20000000; i++)
		__asm__ volatile("");
}

STEP void spin(void)
{
	burn();
}

STEP void *wake_up(void *unused)
{
	nap(NAP_US);
	return write(ends[1], "", 1) == 1 ? NULL : ends;
}

STEP void woken(void)
{
	pthread_t thread;
	char byte;

	/* A recorder that is still busy with the new process would delay the read. */
	nap(2L * NAP_US);
	if (pipe(ends) || pthread_create(&thread, NULL, wake_up, NULL) ||
	    read(ends[0], &byte, 1) != 1)
		abort();
	pthread_join(thread, NULL);
}

STEP void take(void)
{
	char byte;

	if (read(ends[0], &byte, 1) != 1)
		abort();
}

STEP void give(long us)
{
	nap(us);
	if (write(ends[1], "", 1) != 1)
		abort();
}

STEP void take_tea(void)
{
	take();
}

STEP void take_milk(void)
{
	take();
}

STEP void give_tea(void)
{
	give(600);
}

STEP void give_milk(void)
{
	give(200);
}

STEP void *serve(void *unused)
{
	for (int i = 0; i < 500; i++) {
		give_tea();
		give_milk();
	}
	return NULL;
}

/* Each of the sleeper's two callers is only ever woken from one of the waker's. */
STEP void paired(void)
{
	pthread_t thread;

	if (pipe(ends) || pthread_create(&thread, NULL, serve, NULL))
		abort();
	for (int i = 0; i < 500; i++) {
		take_tea();
		take_milk();
	}
	pthread_join(thread, NULL);
}

/* Uses the frame pointer's register for a zero, as code without frame pointers may. */
void zeroed(void);
#ifdef __aarch64__
__asm__(".text; .fill 16, 4, 0xd503201f; zeroed: stp x29, x30, [sp, -16]!; mov x29, 0; bl outer;"
	"ldp x29, x30, [sp], 16; ret; .size zeroed, . - zeroed");
#else
__asm__(".text; .fill 64, 1, 0x90; zeroed: push %rbp; xor %ebp, %ebp; call outer;"
	"pop %rbp; ret; .size zeroed, . - zeroed");
#endif

STEP void cut(void)
{
	zeroed();
}

/* The kernel gives the process a thread that never runs its code. */
STEP void add_worker(void)
{
	if (ioctl(open("/dev/vhost-vsock", O_RDWR), VHOST_SET_OWNER))
		abort();
	outer();
}

#define in_rust _RNvNtCs1234_7mycrate4disk5flush
#define in_cxx _ZN5store5Table6lookupEi

STEP void in_rust(void)
{
	outer();
}

STEP void in_cxx(void)
{
	in_rust();
}

/* In the kind of memory that the argument names. */
static char *map_code(void)
{
	int flags = MAP_PRIVATE | MAP_ANONYMOUS, fd = -1;

	if (argument && !strcmp(argument, "shared"))
		flags = MAP_SHARED | MAP_ANONYMOUS;
	if (argument && !strcmp(argument, "huge"))
		flags |= MAP_HUGETLB;
	if (argument && !strcmp(argument, "memfd")) {
		flags = MAP_SHARED;
		fd = memfd_create("code", 0);
		if (ftruncate(fd, PAGE))
			abort();
	}
	return mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, flags, fd, 0);
}

STEP void jit(void)
{
	/* Makes a frame record, and calls its argument. */
#ifdef __aarch64__
	static const unsigned int code[] = { 0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd,
					     0xd65f03c0 };
#else
	static const unsigned char code[] = { 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3 };
#endif
	char *page = map_code();
	void (*compiled)(void *callee);
	char path[32];
	FILE *map;

	memcpy(page, code, sizeof(code));
	__builtin___clear_cache(page, page + sizeof(code));
	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "w");
	fprintf(map, "%lx %zx compiled method\n", (unsigned long)page, sizeof(code));
	fclose(map);
	compiled = (void *)page;
	compiled(outer);
}

STEP void evict(char *above)
{
	char pages[4 * PAGE];
	unsigned long from = (unsigned long)(pages + 2 * PAGE) & -PAGE;

	memset(pages, 1, sizeof(pages));
	if (madvise((void *)from, ((unsigned long)above & -PAGE) - from, MADV_PAGEOUT))
		abort();
	outer();
}

STEP void buried(char *above)
{
	evict(above);
}

/* Sleeps with a frame in the middle of its stack swapped out. */
STEP void swapped(void)
{
	char pages[4 * PAGE];

	memset(pages, 1, sizeof(pages));
	buried(pages + 2 * PAGE);
}

STEP void untouched(void)
{
	char buffer[20000];

	__asm__ volatile("" : : "r"(buffer));
	outer();
}

/* Its buffer lies deeper than the dynamic loader has been. */
STEP void hollow(void)
{
	char buffer[80000];

	__asm__ volatile("" : : "r"(buffer));
	untouched();
}

STEP void *survive(void *unused)
{
	outer();
	return NULL;
}

STEP void orphaned(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, survive, NULL))
		abort();
	pthread_exit(NULL);
}

STEP void tell_time(void)
{
	struct timespec now;

	for (int i = 0; i < 1000000; i++)
		clock_getres(CLOCK_MONOTONIC, &now);
	/* In the vDSO, this one has a frame of its own. */
	for (int i = 0; i < 100000; i++)
		clock_gettime(CLOCK_MONOTONIC, &now);
}

#ifdef PLUGIN
void plugin_entry(void)
{
	outer();
}
#endif

STEP void plugin(void)
{
#ifndef STATIC
	void *library = dlopen(argument, RTLD_NOW);

	((void (*)(void))dlsym(library, "plugin_entry"))();
	dlclose(library);
#endif
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} modes[] = {
		{ "plain", outer },	 { "deep", deep },     { "signal", signalled },
		{ "split", split },	 { "spin", spin },     { "woken", woken },
		{ "mangled", in_cxx },	 { "jit", jit },       { "swapped", swapped },
		{ "plugin", plugin },	 { "paired", paired }, { "cut", cut },
		{ "vhost", add_worker }, { "hollow", hollow }, { "orphaned", orphaned },
		{ "clock", tell_time },
	};

	argument = argv[argc > 1 ? 2 : 1];
	for (size_t i = 0; argc > 1 && i < sizeof(modes) / sizeof(*modes); i++) {
		if (!strcmp(argv[1], modes[i].name)) {
			modes[i].run();
			return 0;
		}
	}
	return 2;
}
