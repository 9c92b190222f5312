// SPDX-License-Identifier: GPL-2.0
/* Whatever a thread calls itself, its name is one field of valid UTF-8. */
#include <locale.h>
#include <wchar.h>
#include <wctype.h>

#include "unit.h"

static void check_name(const char *comm, const char *in_event, const char *in_table)
{
	union kst_name name = kst_name_printable(comm);

	CHECK(strcmp(name.text, in_event) == 0);
	CHECK(strcmp(kst_name_field(name).text, in_table) == 0);
}

/* The C library is the judge. */
static void check_random_name(void)
{
	static const u8 bytes[] = { 'a',  ' ',	';',  '\n', 0x1b, 0x7f, 0x80, 0x85, 0x9f, 0xa0,
				    0xa8, 0xbf, 0xc0, 0xc2, 0xe0, 0xe2, 0xed, 0xf0, 0xf4, 0xff };
	union kst_name name = {};
	wchar_t wide[KST_NAME_LEN];
	size_t length;

	for (u64 i = 0, end = below(KST_NAME_LEN + 1); i < end; i++)
		name.text[i] = bytes[below(sizeof(bytes))];
	name = kst_name_field(name);
	length = mbstowcs(wide, name.text, KST_NAME_LEN);
	CHECK_RANGE(length, 1, KST_NAME_LEN - 1);
	for (size_t i = 0; i < length; i++)
		CHECK(!iswspace(wide[i]) && !iswcntrl(wide[i]) && wide[i] != ';' &&
		      wide[i] <= 0x10ffff);
}

int main(void)
{
	check_name("a b;c<&\"", "a b;c<&\"", "a_b_c<&\"");
	check_name("\033[2J\t", "_[2J_", "_[2J_");
	check_name("", "", "_");
	check_name("gr\xc3\xbcn \xe2\x82\xac", "gr\xc3\xbcn \xe2\x82\xac",
		   "gr\xc3\xbcn_\xe2\x82\xac");
	check_name("0123456789abc\xe2\x82\xac", "0123456789abc__", "0123456789abc__");

	CHECK(setlocale(LC_CTYPE, "C.UTF-8"));
	for (int n = 0; n < 50000; n++) {
		use_seed(n);
		check_random_name();
	}
	return 0;
}
