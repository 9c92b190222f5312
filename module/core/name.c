// SPDX-License-Identifier: GPL-2.0
/* Makes names, which any user can choose, safe to print. Any context. */
#include "name.h"

/* The length of the well-formed UTF-8 character at @text, or 0. */
static int decode(const char *text, u32 *code)
{
	static const u32 smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const u8 *bytes = (const u8 *)text;
	int length;

	*code = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return 0;

	length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	*code &= 0x7f >> length;
	for (int i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (bytes[i] & 0x3f);
	}
	if (*code < smallest[length] || *code > 0x10ffff || (*code & ~0x7ff) == 0xd800)
		return 0;
	return length;
}

static bool is_control(u32 code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029;
}

static bool splits_fields(u32 code)
{
	return is_control(code) || code == ' ' || code == ';' || code == 0xa0 || code == 0x1680 ||
	       (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x205f ||
	       code == 0x3000;
}

static void blank_out(char *text, bool (*unwanted)(u32 code))
{
	while (*text) {
		u32 code;
		int length = decode(text, &code);

		/* What is left of a character fails to decode in the next rounds. */
		if (!length || unwanted(code))
			*text++ = '_';
		else
			text += length;
	}
}

/* Replaces control characters and broken UTF-8 with '_'. */
void kst_text_printable(char *text)
{
	blank_out(text, is_control);
}

/* Also replaces what would split a table's field. */
void kst_text_field(char *text)
{
	kst_text_printable(text);
	blank_out(text, splits_fields);
}

/* The name as events carry it. */
union kst_name kst_name_printable(const char *comm)
{
	union kst_name name = {};

	for (int i = 0; i < KST_NAME_LEN - 1 && comm[i]; i++)
		name.text[i] = comm[i];
	kst_text_printable(name.text);
	return name;
}

/* The name as tables show it: one field, never empty. */
union kst_name kst_name_field(union kst_name name)
{
	name = kst_name_printable(name.text);
	if (!name.text[0])
		return KST_NAME("_");
	blank_out(name.text, splits_fields);
	return name;
}
