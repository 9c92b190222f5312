// SPDX-License-Identifier: GPL-2.0
/* kstall export: writes a recording for another viewer. */
#include "cli/command.h"
#include "export/export.h"
#include "util/output.h"

static int run_export(const struct options *options)
{
	const struct recording *recording;
	struct output *output;
	bool is_pprof;

	if (!options->format)
		die_usage("export needs a format; add --format perfetto or --format pprof");
	is_pprof = index_among("format", options->format, "perfetto|pprof");
	if (!options->output && isatty(STDOUT_FILENO))
		die_usage("it would fill the terminal; add -o FILE");
	output = output_prepare(options->output, OUTPUT_PRIVATE);
	output_spare(output, options->operands[0]);

	recording = recording_open(options->operands[0]);
	if (!is_pprof && !recording->has_timeline)
		refuse("it has no timeline; record with timeline in --collect, or choose --format pprof");
	(is_pprof ? pprof_write : perfetto_write)(output_begin(output), recording);
	output_commit(output);
	if (!is_pprof && status_get_u64(recording->status, "overwritten_records"))
		note("the timeline has lost its start, where CPUs look idle; raise the module's timeline_kb");
	note_losses(recording->status);
	return 0;
}

const struct command export_command = {
	.name = "export",
	.summary = "write a recording for Perfetto or pprof",
	.usage = "FILE --format FORMAT [OPTIONS]",
	.description =
		"Writes the timeline as a Perfetto trace, with its critical path, or the wall time by\n"
		"stack as a pprof profile.",
	.example = "kstall export run.kstall --format perfetto -o run.pftrace",
	.options = OFFLINE_OPTIONS | TAKES(FORMAT) | TAKES(OUTPUT),
	.operand = "a recording",
	.nr_operands = 1,
	.run = run_export,
};
