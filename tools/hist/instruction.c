// SPDX-License-Identifier: GPL-2.0
#include "hist/program.h"

static gint32 read_word(const guint8 *code)
{
	gint32 word;

	memcpy(&word, code, sizeof(word));
	return word;
}

#ifdef __aarch64__

/* The signed number of instructions in @bits bits from bit @first on, in bytes. */
static gint64 distance_in(guint32 word, int first, int bits)
{
	return (gint64)((gint32)(word << (32 - first - bits)) >> (32 - bits)) * 4;
}

struct instruction instruction_decode(const guint8 *code)
{
	guint32 word = read_word(code);

	if ((word & 0xfffffc1f) == 0xd65f0000) /* ret */
		return (struct instruction){ 4, FLOW_RETURN, 0, false };
	if ((word & 0x7c000000) == 0x14000000) /* b, bl */
		return (struct instruction){ 4, word >> 31 ? FLOW_CALL : FLOW_JUMP,
					     distance_in(word, 0, 26), false };
	if (word >> 24 == 0x54 || (word & 0x7e000000) == 0x34000000) /* b.cond, cbz */
		return (struct instruction){ 4, FLOW_JUMP, distance_in(word, 5, 19), false };
	if ((word & 0x7e000000) == 0x36000000) /* tbz */
		return (struct instruction){ 4, FLOW_JUMP, distance_in(word, 5, 14), false };
	if (word >> 25 == 0x6b) /* br, blr, and those that authenticate */
		return (struct instruction){ 4, (word >> 21 & 7) == 1 ? FLOW_ON : FLOW_BLIND, 0,
					     true };
	/* The kernel can't step system instructions and exclusive accesses. */
	return (struct instruction){ 4, FLOW_ON, 0,
				     word >> 25 == 0x6a || (word >> 24 & 0x3f) == 8 };
}

#else

#define MAX_PREFIXES 14

/*
 * What follows each opcode, in rows of 32:
 *
 *	.  nothing		m  ModRM		b  a byte		B  ModRM and a byte
 *	w  two bytes		e  three bytes		z  two or four		Z  ModRM and those
 *	v  two, four or eight	o  an address		t  like B, for TEST	T  like Z, for TEST
 *	j  a short distance	J  a long one		p  an opcode		x  not known
 */
static const char plain[8][33] = {
	"mmmmbzxxmmmmbzxxmmmmbzxxmmmmbzxx", "mmmmbzpxmmmmbzpxmmmmbzpxmmmmbzpx",
	"pppppppppppppppp................", "xxxmppppzZbB....jjjjjjjjjjjjjjjj",
	"BZxBmmmmmmmmmmmm..........x.....", "oooo....bz......bbbbbbbbvvvvvvvv",
	"BBw.xxBZe.w..bx.mmmmxxx.mmmmmmmm", "jjjjbbbbJJxj....p.pp..tT......mm",
};
static const char after_0f[8][33] = {
	"mmmmx.....x.xm.Bmmmmmmmmmmmmmmmm", "xxxxxxxxmmmmmmmm......x.xxxxxxxx",
	"mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm", "mmmmmmmmmmmmmmmmBBBBmmm.xmxxmmmm",
	"JJJJJJJJJJJJJJJJmmmmmmmmmmmmmmmm", "...mBmmm...mBmmmmmmmmmmmmmBmmmmm",
	"mmBmBBBm........mmmmmmmmmmmmmmmm", "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm",
};

#define FORM(table, opcode) ((table)[(opcode) / 32][(opcode) % 32])

/* Moves *@code past an opcode, and returns its letter. */
static char read_opcode(const guint8 **code)
{
	const guint8 *at = *code;
	int map = *at == 0xc5 ? 1 : at[1] & (*at == 0x62 ? 7 : 31);
	guint8 last;

	if (*at == 0x0f && (at[1] == 0x38 || at[1] == 0x3a)) {
		*code += 3;
		return at[1] == 0x38 ? 'm' : 'B';
	}
	if (*at != 0xc4 && *at != 0xc5 && *at != 0x62) {
		*code += 1 + (*at == 0x0f);
		if (*at == 0x8f && at[1] & 0x38) /* AMD's XOP */
			return 'x';
		return (char)(*at == 0x0f ? FORM(after_0f, at[1]) : FORM(plain, *at));
	}
	/* VEX and EVEX. */
	*code += *at == 0xc5 ? 3 : *at == 0xc4 ? 4 : 5;
	last = (*code)[-1];
	if (map == 1)
		return (char)(FORM(after_0f, last) == 'B' || last == 0x77 ? FORM(after_0f, last) :
									    'm');
	return (char)(map < 7 ? "xxmBxmm"[map] : 'x');
}

/* With the index byte and the displacement that it calls for. */
static int modrm_length(const guint8 *code)
{
	int mode = *code >> 6, indexed = (*code & 7) == 4;

	if (mode == 3)
		return 1;
	return 1 + indexed + (mode == 1 ? 1 : mode == 2 || (code[indexed] & 7) == 5 ? 4 : 0);
}

struct instruction instruction_decode(const guint8 *code)
{
	struct instruction result = {};
	bool narrow = false, wide = false, near = false;
	const guint8 *at = code, *opcode;
	int operation, operand;
	char form;

	for (; FORM(plain, *at) == 'p' && at < code + MAX_PREFIXES; at++) {
		narrow |= *at == 0x66;
		near |= *at == 0x67;
		wide = (*at & 0xf8) == 0x48;
		result.takes_no_probe |= *at < 0x40 || *at == 0xf0;
	}
	opcode = at;
	form = read_opcode(&at);
	if (form == 'x' || form == 'p')
		return result;
	result.takes_no_probe |= *opcode && strchr("\x62\xc4\xc5\xcc\xcd\xf4", *opcode);

	operation = *at >> 3 & 7;
	operand = narrow && !wide ? 2 : 4;
	if (strchr("mBZtT", form))
		at += modrm_length(at);
	if (strchr("bBj", form) || (form == 't' && operation < 2))
		at += 1;
	else if (strchr("zZ", form) || (form == 'T' && operation < 2) || (form == 'v' && !wide))
		at += operand;
	else if (form == 'J' || (form == 'o' && near))
		at += 4;
	else
		at += form == 'w' ? 2 : form == 'e' ? 3 : form == 'o' || form == 'v' ? 8 : 0;
	result.length = (int)(at - code);

	if (form == 'j' || form == 'J') {
		result.flow = *opcode == 0xe8 ? FLOW_CALL : FLOW_JUMP;
		result.distance = result.length;
		result.distance += form == 'j' ? (gint8)at[-1] : read_word(at - 4);
	} else if (*opcode == 0xc2 || *opcode == 0xc3) {
		result.flow = result.takes_no_probe ? FLOW_BLIND : FLOW_RETURN;
	} else if (*opcode == 0xff && (operation == 4 || operation == 5)) {
		result.flow = FLOW_BLIND;
	}
	return result;
}

#endif
