// SPDX-License-Identifier: GPL-2.0
/* Folded stacks, through flame and diff. */
#include "recording/folded.h"

#include "fuzz.h"

bool fuzz_text(char *text)
{
	static struct profile *other;
	GError *error = NULL;
	struct profile *profile = folded_parse(text, &error);

	if (!profile)
		return refused(error);
	if (!other)
		other = folded_parse(g_strdup("db;main;read;[io] 700\ndb;main;f 20\n"), NULL);
	use_stacks(profile, other);
	profile_hide(profile, BIT_ULL(KST_SLEEP));
	profile_drop_root(profile, "[idle]");
	use_stacks(profile, NULL);
	profile_free(profile);
	return true;
}
