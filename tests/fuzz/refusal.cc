// SPDX-License-Identifier: GPL-2.0
// The tool exits when it refuses an input. Here an exception goes in its place, which frees the
// parsers' g_auto variables on its way, so that whatever else is left counts as a leak.
#include <assert.h>
#include <string.h>

struct refusal {};

// The linker sends calls of refuse_input() here. It must name a cause and a fix.
extern "C" void __wrap_refuse_input(const char *cause)
{
	assert(strstr(cause, "; "));
	throw refusal();
}

extern "C" bool is_accepted(void (*job)(void *data), void *data)
{
	try {
		job(data);
		return true;
	} catch (const refusal &) {
		return false;
	}
}
