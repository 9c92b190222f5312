// SPDX-License-Identifier: GPL-2.0
/* Folded stacks, through flame and diff. */
#include "fuzz.h"
#include "recording/recording.h"

void fuzz_text(void *text)
{
	struct profile *other = folded_parse(g_strdup("db;main;read;[io] 700\ndb;main;f 20\n"));
	struct profile *profile = folded_parse(text);

	use_stacks(profile, other);
	profile_hide(profile, BIT_ULL(KST_SLEEP), IDLE_NAME);
	use_stacks(profile, NULL);
}
