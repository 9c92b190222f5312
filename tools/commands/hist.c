// SPDX-License-Identifier: GPL-2.0
/* kstall hist: sets a hist trigger, and prints the histogram. */
#include <stdlib.h>
#include <string.h>

#include "capture/instance.h"
#include "capture/module.h"
#include "capture/trigger.h"
#include "commands/command.h"
#include "render/histogram.h"
#include "util/message.h"

struct preset {
	const char *event;
	const char *title;
};

static const struct preset presets[] = {
	{ "offcpu", "Time off a CPU, per wait" },
	{ "runq", "Time waiting for a CPU, per wait" },
	{ "slice", "Time on a CPU, per stay" },
};

static const struct preset *find_preset(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(presets); i++)
		if (!strcmp(presets[i].event, name))
			return &presets[i];
	die_usage("unknown preset '%s'; choose offcpu, runq or slice", name);
}

static int run_hist(const struct options *options)
{
	const struct preset *preset = find_preset(options->operands[0]);
	bool filtered = !target_is_everything(&options->target);
	struct histogram histogram;
	GError *error = NULL;
	struct run run;
	char *text;
	int status;

	module_require();
	target_prepare(&run, &options->target, options->json);
	if (filtered)
		target_select(&run);
	trigger_set("kstall", preset->event, "keys=us.log2:vals=ns",
		    filtered ? "selected == 1" : NULL);
	target_start(&run);
	target_wait(&run, 0);
	text = trigger_read("kstall", preset->event);
	instance_remove();
	module_release();
	status = target_finish(&run);

	if (!histogram_parse(&histogram, text, &error))
		die("%s; please report this with the kernel's version", error->message);
	free(text);
	if (options->json)
		histogram_print_json(&histogram, preset->event);
	else
		histogram_print(&histogram, preset->title);
	return status;
}

const struct command hist_command = {
	.name = "hist",
	.summary = "print a latency histogram",
	.usage = "PRESET [OPTIONS] [TARGET]",
	.description = "Prints a histogram that the kernel counts. PRESET is one of:\n"
		       "  offcpu  time off a CPU\n"
		       "  runq    time waiting for a CPU\n"
		       "  slice   time on a CPU",
	.example = "kstall hist runq -d 10",
	.options = TARGET_OPTIONS | BIT_ULL(OPT_JSON),
	.operand = "a preset",
	.min_operands = 1,
	.max_operands = 1,
	.run = run_hist,
};
