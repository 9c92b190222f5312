// SPDX-License-Identifier: GPL-2.0
#include "analysis/why.h"
#include "analysis/stacks.h"

static const struct kind kinds[] = {
	{ "offcpu", "Off-CPU time", profile_from_waits },
	{ "offwake", "Off-CPU time, with wakers on top", profile_from_wakes },
	{ "oncpu", "On-CPU samples", NULL },
	{ "wall", "Wall-clock time", profile_from_wall },
};

const struct kind *kind_find(const char *name)
{
	return &kinds[index_among("kind", name, "offcpu|offwake|oncpu|wall")];
}

struct source source_open(const char *path)
{
	struct source source = { .name = input_name(path) };
	char *text = input_read(path);

	if (snapshot_detect(text)) {
		source.recording = recording_parse_file(text, source.name);
		narrow(source.recording);
		return source;
	}
	if (is_narrowing())
		die_usage(
			"%s has folded stacks, which know no pid, cgroup or time; narrow them with grep",
			source.name);
	source.folded = folded_parse(text);
	if (source.folded->nr_ignored)
		note("%s: ignored %zu line(s) above or below the stacks", source.name,
		     source.folded->nr_ignored);
	return source;
}

struct profile *source_profile(const struct source *source, const struct kind *kind,
			       const char *event, bool with_idle)
{
	struct profile *profile;

	if (event && kind->fold_time)
		die_usage("--event chooses among samples; add --kind oncpu");
	if (!source->recording) {
		profile_hide(source->folded, 0, with_idle ? NULL : IDLE_NAME);
		return source->folded;
	}
	input_is(source->name);
	profile = kind->fold_time ? kind->fold_time(source->recording) :
				    profile_from_samples(source->recording, event, with_idle);
	note_user_stack_caveats(source->recording);
	note_losses(source->recording->status);
	return profile;
}
