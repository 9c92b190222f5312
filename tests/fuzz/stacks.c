// SPDX-License-Identifier: GPL-2.0
/* What flame and diff do with stacks, wherever those came from. */
#include "fuzz.h"
#include "render/views.h"

/* The real script is the same for every input. */
const char flame_script[] = { 0 };

static void compare(struct profile *const profiles[NR_SIDES])
{
	struct comparison comparison = { "offcpu",
					 { "old", "new" },
					 diff_functions(profiles, true),
					 diff_reasons(profiles),
					 false };

	diff_print(&comparison);
	comparison.functions = diff_functions(profiles, false);
	json_in_object(NULL)
		diff_print_json(&comparison);
	expect_text();
	flame_write(stdout, diff_stacks(profiles), "title", "subtitle");
	expect_svg();
}

void use_stacks(struct profile *profile, struct profile *other)
{
	folded_write(stdout, profile);
	expect_text();
	if (!profile->stacks->len)
		return;
	flame_write(stdout, profile, "title", "subtitle");
	expect_svg();
	if (other && other->stacks->len)
		compare((struct profile *[]){ other, profile });
}
