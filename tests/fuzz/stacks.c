// SPDX-License-Identifier: GPL-2.0
/* What flame and diff do with stacks, wherever those came from. */
#include "fuzz.h"
#include "recording/folded.h"
#include "render/diff.h"
#include "render/flame.h"

/* The real script is the same for every input. */
const char flame_script[] = { 0 };

static void compare(struct profile *const profiles[NR_SIDES])
{
	g_autoptr(GArray) functions = diff_functions(profiles);
	g_autoptr(GArray) reasons = diff_reasons(profiles);
	struct comparison comparison = { "offcpu", { "old", "new" }, functions, reasons, false };
	struct profile *both = diff_stacks(profiles);

	diff_print(&comparison);
	diff_print_json(&comparison);
	expect_text();
	flame_write(stdout, both, "title", "subtitle");
	expect_svg();
	profile_free(both);
}

void use_stacks(struct profile *profile, struct profile *other)
{
	struct output *output = output_prepare(NULL, OUTPUT_PUBLIC);

	folded_write(output, profile);
	output_commit(output);
	expect_text();
	if (!profile->stacks->len)
		return;
	flame_write(stdout, profile, "title", "subtitle");
	expect_svg();
	if (other && other->stacks->len)
		compare((struct profile *[]){ other, profile });
}
