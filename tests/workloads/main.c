// SPDX-License-Identifier: GPL-2.0
/* Find the workload that the command line names, and run it under that name. */
#include "workload.h"

/* The linker gathers what WORKLOAD() defines. */
extern const struct workload *const first_workload[] __asm__("__start_workloads");
extern const struct workload *const last_workload[] __asm__("__stop_workloads");

static int count_words(const char *text)
{
	int words = *text != '\0';

	for (; *text; text++)
		words += *text == ' ';
	return words;
}

int main(int argc, char **argv)
{
	const struct workload *const *entry;

	setlinebuf(stdout);
	for (entry = first_workload; entry < last_workload; entry++) {
		if (argc != count_words((*entry)->arguments) + 2 || strcmp(argv[1], (*entry)->name))
			continue;
		set_name(argv[1]);
		report("pid", getpid());
		(*entry)->run(argv + 2);
		return 0;
	}

	for (entry = first_workload; entry < last_workload; entry++)
		fprintf(stderr, "usage: workload %s %s\n", (*entry)->name, (*entry)->arguments);
	return 2;
}
