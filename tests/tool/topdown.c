// SPDX-License-Identifier: GPL-2.0
/* The top-down formulas, against counts whose shares were worked out beforehand. */
#include "stat/stat.h"

#define NO NAN
#define LEVEL_1(retiring, bad, frontend, backend)                                \
	{                                                                        \
		retiring, NO, NO, bad, NO, NO, frontend, NO, NO, backend, NO, NO \
	}

struct example {
	const char *what;
	const char *method;
	struct core_model model;
	double counts[TD_MAX_EVENTS]; /* in the order of the method's events */
	double percent[NR_TD_CLASSES];
};

/* clang-format off */
static const struct example examples[] = {
	/* The classes are rounded to 255ths, so it is their sum that counts, and not slots. */
	{ "Sapphire Rapids", "intel-level-2", {}, { 2010, 800, 200, 400, 600, 100, 160, 280, 420 },
	  { 40, 5, 35, 10, 8, 2, 20, 14, 6, 30, 21, 9 } },
	{ "a part rounded past its class", "intel-level-2", {},
	  { 1000, 500, 0, 250, 250, 0, 4, 250, 0 },
	  { 50, 0, 50, 0, 0.4, 0, 25, 25, 0, 25, 0, 25 } },
	{ "Ice Lake", "intel-level-1", {}, { 5000, 1150, 350, 1500, 2000 },
	  LEVEL_1(23, 7, 30, 40) },
	{ "Tremont", "intel-atom", {}, { 100, 300, 200, 400 }, LEVEL_1(10, 30, 20, 40) },
	/* (1800 - 1600 + 120) / 4000 is 8%. */
	{ "Skylake", "intel-bubbles", {}, { 1800, 1600, 120, 4000, 600 }, LEVEL_1(40, 8, 15, 37) },
	/* Half of 8000 slots are used, 90% of those retire, and 1% of cycles mispredict. */
	{ "any Arm core", "arm-slots", { 8, 0x410fd820 }, { 1000, 4000, 1600, 2400, 900, 1000, 10 },
	  LEVEL_1(45, 5, 20, 30) },
	{ "Neoverse V1", "arm-slots", { 8, 0x411fd401 }, { 1000, 4000, 1600, 2400, 900, 1000, 10 },
	  LEVEL_1(45, 9, 16, 30) },
	{ "Neoverse V2", "arm-slots", { 8, 0x410fd4f1 }, { 1000, 4000, 1600, 2400, 900, 1000, 10 },
	  LEVEL_1(45, 9, 19, 27) },
	{ "Neoverse N2 r0p3", "arm-slots", { 5, 0x410fd493 },
	  { 1000, 2500, 1000, 1500, 900, 1000, 10 }, LEVEL_1(45, 9, 19, 27) },
	/* The same run, on a core that counts one frontend stall too many in each cycle. */
	{ "Neoverse N2 r0p0", "arm-slots", { 5, 0x410fd490 },
	  { 1000, 3500, 2000, 1500, 900, 1000, 10 }, LEVEL_1(45, 9, 19, 27) },
	{ "a group without a turn", "arm-slots", { 8, 0x411fd401 },
	  { NO, NO, NO, NO, 900, 1000, 10 }, LEVEL_1(NO, NO, NO, NO) },
	{ "a target that never ran", "intel-level-1", {}, {}, LEVEL_1(NO, NO, NO, NO) },
	/* These are of 1000 cycles. */
	{ "both stalls", "stalls", {}, { 120, 340 }, LEVEL_1(NO, NO, 12, 34) },
	{ "frontend stalls alone", "stalls", {}, { 120, NO }, LEVEL_1(NO, NO, 12, NO) },
};

/* clang-format on */

static const struct topdown_method *find_method(const char *name)
{
	for (int i = 0; i < NR_TD_METHODS; i++)
		if (!strcmp(topdown_methods[i].name, name))
			return &topdown_methods[i];
	g_assert_not_reached();
}

static void add_count(GArray *counts, const char *event, double value)
{
	struct count count = { event, true, value, 1 };

	g_array_append_val(counts, count);
}

static bool holds(const struct example *example)
{
	g_autoptr(GArray) counts = g_array_new(false, false, sizeof(struct count));
	const struct topdown_method *method = find_method(example->method);
	const double *value = example->counts;
	double shares[NR_TD_CLASSES];
	bool right = true;

	add_count(counts, "cycles", 1000);
	for (int group = 0; group < TD_MAX_GROUPS; group++)
		for (const char *const *event = method->groups[group]; *event; event++)
			add_count(counts, *event, *value++);
	topdown_compute(method, counts, &example->model, shares);

	for (int i = 0; i < NR_TD_CLASSES; i++) {
		double expected = example->percent[i];

		if (isnan(expected) ? isnan(shares[i]) : fabs(100 * shares[i] - expected) < 1e-9)
			continue;
		printf("%s is %g%%, not %g%%\n", topdown_names[i], 100 * shares[i], expected);
		right = false;
	}
	printf("%s: %s\n", right ? "ok" : "FAIL", example->what);
	return right;
}

int main(void)
{
	bool right = true;

	for (size_t i = 0; i < ARRAY_SIZE(examples); i++)
		right &= holds(&examples[i]);
	return !right;
}
