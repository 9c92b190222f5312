// SPDX-License-Identifier: GPL-2.0
/* For each line of hexadecimal bytes: the length and flow of the instruction, and its distance. */
#include "hist/program.h"

int main(void)
{
	static const char *const flows[] = { "on", "return", "call", "jump", "blind" };
	char line[256];

	while (fgets(line, sizeof(line), stdin)) {
		guint8 code[INSTRUCTION_MAX_BYTES] = {};
		struct instruction found;
		char *cursor = line;

		for (size_t i = 0; i < sizeof(code); i++)
			code[i] = strtoul(cursor, &cursor, 16);
		found = instruction_decode(code);
		printf("%d %s %lld\n", found.length, flows[found.flow], (long long)found.distance);
	}
	return 0;
}
