/* SPDX-License-Identifier: GPL-2.0 */
/* Decodes this machine's code, as far as it takes to find where a function is left. */
#ifndef KSTALL_HIST_INSTRUCTION_H
#define KSTALL_HIST_INSTRUCTION_H

#include "util/base.h"

/* The decoder may read this many bytes, wherever the code ends. */
#define INSTRUCTION_MAX_BYTES 32

enum flow {
	FLOW_ON,
	FLOW_RETURN,
	FLOW_CALL,
	FLOW_JUMP,
	FLOW_BLIND, /* a jump through a pointer, or a return that takes no probe */
};

struct instruction {
	int length; /* 0 if it is not known */
	enum flow flow;
	gint64 distance; /* from its first byte to where a call or a jump goes */
	bool takes_no_probe;
};

struct instruction instruction_decode(const guint8 *code);

#endif
