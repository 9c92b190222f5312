// SPDX-License-Identifier: GPL-2.0
/* A recording, through why, every view of report, every kind of flame and diff, whatif and export. */
#include "export/export.h"
#include "fuzz.h"
#include "symbols/symbols.h"

/* No path in an input names a file below this. */
static void __attribute__((constructor)) use_empty_sysroot(void)
{
	sysroot = "/dev/null";
}

static void print_views(const struct recording *recording)
{
	static view_fn *const texts[] = { why_print, threads_print, locks_print, worst_print };
	static view_fn *const documents[] = { why_print_json, threads_print_json, locks_print_json,
					      worst_print_json };

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		texts[i](recording, NULL);
		json_in_object(NULL)
			documents[i](recording, NULL);
	}
	if (recording->has_causes)
		causes_print(recording, NULL);
	if (find_verdict(recording).path) {
		path_print(recording, NULL);
		json_in_object(NULL)
			path_print_json(recording, NULL);
	}
	for (guint i = 0; recording->events[i]; i++) {
		struct view_options options = { samples_event(recording, recording->events[i]),
						(i + recording->samples->len) % 2, true };

		functions_print(recording, &options);
		json_in_object(NULL)
			functions_print_json(recording, &options);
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

struct folding {
	const struct recording *recording;
	const char *kind;
	struct profile *previous;
};

static void fold(void *data)
{
	struct folding *folding = data;
	const struct recording *recording = folding->recording;
	const struct kind *kind = kind_find(folding->kind);
	struct profile *profile = kind->fold_time ? kind->fold_time(recording) :
						    profile_from_samples(recording, NULL, true);

	use_stacks(profile, folding->previous);
	folding->previous = folding->previous ? NULL : profile;
}

static void replay_and_export(const struct recording *recording)
{
	FILE *nowhere = fopen("/dev/null", "w");

	rank_changes(recording, 1, 5);
	predict(recording, "cause=timer,cause=work,function=*wait*", 0.5, true);
	pprof_write(nowhere, recording);
	if (recording->has_timeline)
		perfetto_write(nowhere, recording);
	fclose(nowhere);
}

void fuzz_text(void *text)
{
	static const char *const kinds[] = { "offcpu", "offwake", "oncpu", "wall" };
	bool detected = snapshot_detect(text);
	struct folding folding = { recording_parse(text, "the input") };

	g_assert_true(detected);
	print_views(folding.recording);
	compare_buckets(folding.recording);
	replay_and_export(folding.recording);
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		folding.kind = kinds[i];
		is_accepted(fold, &folding);
	}
}
