// SPDX-License-Identifier: GPL-2.0
/* Folded stacks, through flame and diff. */
#include "fuzz.h"
#include "recording/profile.h"

bool fuzz_text(char *text)
{
	struct profile *other =
		folded_parse(g_strdup("db;main;read;[io] 700\ndb;main;f 20\n"), NULL);
	GError *error = NULL;
	struct profile *profile = folded_parse(text, &error);

	if (!profile)
		return refused(error);
	use_stacks(profile, other);
	profile_hide(profile, BIT_ULL(KST_SLEEP), IDLE_NAME);
	use_stacks(profile, NULL);
	return true;
}
