// SPDX-License-Identifier: GPL-2.0
/* kstall doctor: says what this kernel can show, and how to get the rest. */
#include "capture/checkup.h"
#include "cli/command.h"
#include "util/json.h"
#include "util/table.h"

static const char *const verdict_names[] = {
	[VERDICT_OK] = "ok",
	[VERDICT_LIMITED] = "limited",
	[VERDICT_FAILED] = "failed",
};

static void print_text(const GArray *checks)
{
	struct table *table = table_new("lll");
	const struct check *check;

	for_each_row(check, checks) {
		table_add_all(table, verdict_names[check->verdict], check->name);
		table_addf(table, "%s%s%s", check->finding, check->fix ? "; " : "",
			   check->fix ?: "");
	}
	table_print(table, 0);
}

static void print_json(const GArray *checks)
{
	struct json_object *document = json_object_new_object();
	struct json_object *array = json_set_array(document, "checks");
	const struct check *check;

	for_each_row(check, checks) {
		struct json_object *object = json_append_object(array);

		json_set_string(object, "name", check->name);
		json_set_string(object, "verdict", verdict_names[check->verdict]);
		json_set_string(object, "finding", check->finding);
		json_set_string(object, "fix", check->fix);
	}
	json_print(document);
}

static int run_doctor(const struct options *options)
{
	GArray *checks = checkup_run();
	const struct check *check;
	bool failed = false;

	if (options->json)
		print_json(checks);
	else
		print_text(checks);
	for_each_row(check, checks)
		failed |= check->verdict == VERDICT_FAILED;
	g_array_unref(checks);
	return failed;
}

const struct command doctor_command = {
	.name = "doctor",
	.summary = "say what this kernel can show, and how to get the rest",
	.usage = "[OPTIONS]",
	.description =
		"Checks the kernel, the module, debugfs and tracefs, and names the fix for what\n"
		"is missing. Exits with 1 if kstall cannot record here.",
	.example = "kstall doctor",
	.options = BIT_ULL(OPT_JSON),
	.run = run_doctor,
};
