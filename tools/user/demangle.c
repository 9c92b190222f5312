// SPDX-License-Identifier: GPL-2.0
/*
 * A mangled name refers back to its own parts, so a few hundred bytes can stand for more text, or
 * more work, than any machine has. libiberty's callback interface keeps its state on the stack,
 * and so can be left with a jump.
 */
#include "user/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>

#define NAME_CPU_SECONDS 1
/* For all names together. After that they stay mangled. */
#define TOTAL_SECONDS 10

static char text[NAME_MAX_BYTES + 1];
static size_t length;
static sigjmp_buf way_out;
static gint64 spent_us;

static void append(const char *piece, size_t size, void *unused G_GNUC_UNUSED)
{
	if (size > NAME_MAX_BYTES - length)
		siglongjmp(way_out, 1);
	memcpy(text + length, piece, size);
	length += size;
	text[length] = '\0';
}

static void give_up(int signo G_GNUC_UNUSED)
{
	siglongjmp(way_out, 1);
}

static void set_timer(time_t seconds)
{
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_sec = seconds }, NULL);
}

static bool spell(const char *name)
{
	if (sigsetjmp(way_out, false))
		return false;
	set_timer(NAME_CPU_SECONDS);
	/* Rust's older names are valid C++ as well. */
	length = 0;
	if (rust_demangle_callback(name, DMGL_ANSI, append, NULL))
		return length;
	length = 0;
	return cplus_demangle_v3_callback(name, DMGL_ANSI, append, NULL) && length;
}

const char *demangle(const char *name)
{
	struct sigaction before, action = { .sa_handler = give_up, .sa_flags = SA_NODEFER };
	bool spelled;

	if (*name != '_' || !g_ascii_isupper(name[1]) || spent_us > TOTAL_SECONDS * G_USEC_PER_SEC)
		return NULL;
	spent_us -= g_get_monotonic_time();
	sigaction(SIGVTALRM, &action, &before);
	spelled = spell(name);
	set_timer(0);
	sigaction(SIGVTALRM, &before, NULL);
	spent_us += g_get_monotonic_time();
	return spelled ? text : NULL;
}
