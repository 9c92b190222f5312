// SPDX-License-Identifier: GPL-2.0
/* A recording, through why, every view of report, and every kind of flame and diff. */
#include "fuzz.h"
#include "render/views.h"
#include "symbols/symbols.h"

/* No path in an input names a file below this. */
static void __attribute__((constructor)) use_empty_sysroot(void)
{
	binaries_set_sysroot("/dev/null");
}

static void print_views(const struct recording *recording)
{
	static view_fn *const texts[] = { why_print, threads_print, locks_print, worst_print };
	static view_fn *const documents[] = { why_print_json, threads_print_json, locks_print_json,
					      worst_print_json };

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		texts[i](recording, NULL);
		json_in_object(NULL) documents[i](recording, NULL);
	}
	for (guint i = 0; recording->events[i]; i++) {
		struct view_options options = { samples_event(recording, recording->events[i],
							      NULL),
						(i + recording->samples->len) % 2, true };

		functions_print(recording, &options);
		json_in_object(NULL) functions_print_json(recording, &options);
	}
	expect_text();
}

static void compare_buckets(const struct recording *recording)
{
	GPtrArray *buckets = diff_buckets((const struct recording *[]){ recording, recording });
	struct comparison comparison = { "wall", { "old", "new" }, buckets, buckets, true };

	diff_print(&comparison);
	expect_text();
}

static void use_profiles(const struct recording *recording)
{
	GError *errors[4] = {};
	struct profile *profiles[ARRAY_SIZE(errors)] = {
		profile_from_waits(recording, &errors[0]),
		profile_from_wakes(recording, &errors[1]),
		profile_from_samples(recording, NULL, true, &errors[2]),
		profile_from_wall(recording, &errors[3]),
	};
	struct profile *previous = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(profiles); i++) {
		if (!profiles[i]) {
			refused(errors[i]);
			continue;
		}
		use_stacks(profiles[i], i % 2 ? previous : NULL);
		previous = profiles[i];
	}
}

bool fuzz_text(char *text)
{
	bool detected = snapshot_detect(text);
	GError *error = NULL;
	struct recording *recording = recording_parse(text, &error);

	if (!recording)
		return refused(error);
	g_assert_true(detected);
	print_views(recording);
	compare_buckets(recording);
	use_profiles(recording);
	return true;
}
