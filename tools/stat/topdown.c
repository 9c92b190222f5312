// SPDX-License-Identifier: GPL-2.0
#include "stat/stat.h"

/* The implementer, architecture and part of an Arm core; the rest is its revision. */
#define MIDR_MODEL 0xff0ffff0
#define NEOVERSE_V1 0x410fd400
#define NEOVERSE_N2 0x410fd490
#define NEOVERSE_N2_R0P3 0x410fd493
#define NEOVERSE_V2 0x410fd4f0

#define INTEL_LEVEL_1 "topdown-retiring", "topdown-bad-spec", "topdown-fe-bound", "topdown-be-bound"
#define INTEL_LEVEL_2 \
	"topdown-heavy-ops", "topdown-br-mispredict", "topdown-fetch-lat", "topdown-mem-bound"

const char *const topdown_names[NR_TD_CLASSES] = {
	[TD_RETIRING] = "retiring",
	[TD_HEAVY_OPERATIONS] = "heavy_operations",
	[TD_LIGHT_OPERATIONS] = "light_operations",
	[TD_BAD_SPECULATION] = "bad_speculation",
	[TD_BRANCH_MISPREDICTS] = "branch_mispredicts",
	[TD_MACHINE_CLEARS] = "machine_clears",
	[TD_FRONTEND_BOUND] = "frontend_bound",
	[TD_FETCH_LATENCY] = "fetch_latency",
	[TD_FETCH_BANDWIDTH] = "fetch_bandwidth",
	[TD_BACKEND_BOUND] = "backend_bound",
	[TD_MEMORY_BOUND] = "memory_bound",
	[TD_CORE_BOUND] = "core_bound",
};

/* The core sorts its slots itself, and counts the first part of each class where it has level 2. */
static void from_intel_classes(const GArray *counts, const struct core_model *model, double *shares)
{
	static const char *const classes[] = { INTEL_LEVEL_1 }, *const parts[] = { INTEL_LEVEL_2 };
	double slots = 0;

	for (size_t i = 0; i < ARRAY_SIZE(classes); i++)
		slots += count_of(counts, classes[i]);
	for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
		double *share = &shares[i * TD_LEVEL_1_STEP];

		share[0] = count_of(counts, classes[i]) / slots;
		share[1] = count_of(counts, parts[i]) / slots;
		share[2] = share[0] - share[1];
	}
}

/* The counts are in slots already, by the scales in sysfs. */
static void from_intel_bubbles(const GArray *counts, const struct core_model *model, double *shares)
{
	double slots = count_of(counts, "topdown-total-slots");
	double retired = count_of(counts, "topdown-slots-retired");
	double wasted = count_of(counts, "topdown-slots-issued") - retired +
			count_of(counts, "topdown-recovery-bubbles");
	double unfed = count_of(counts, "topdown-fetch-bubbles");

	shares[TD_RETIRING] = retired / slots;
	shares[TD_BAD_SPECULATION] = wasted / slots;
	shares[TD_FRONTEND_BOUND] = unfed / slots;
	shares[TD_BACKEND_BOUND] = 1 - (retired + wasted + unfed) / slots;
}

/* The cycles after a mispredicted branch that a core books as stalls, and how it miscounts. */
struct arm_quirks {
	int frontend_cycles;
	int backend_cycles;
	int extra_frontend_slots; /* in every cycle */
};

static struct arm_quirks arm_quirks_of(u64 midr)
{
	switch (midr & MIDR_MODEL) {
	case NEOVERSE_V1:
		return (struct arm_quirks){ 4, 0, 0 };
	case NEOVERSE_N2:
		return (struct arm_quirks){ 1, 3, midr < NEOVERSE_N2_R0P3 };
	case NEOVERSE_V2:
		return (struct arm_quirks){ 1, 3, 0 };
	default:
		return (struct arm_quirks){};
	}
}

static void from_arm_slots(const GArray *counts, const struct core_model *model, double *shares)
{
	struct arm_quirks quirks = arm_quirks_of(model->midr);
	double cycles = count_of(counts, "cpu_cycles"), slots = cycles * model->slots;
	double extra = cycles * quirks.extra_frontend_slots;
	double used = 1 - (count_of(counts, "stall_slot") - extra) / slots;
	double kept = count_of(counts, "op_retired") / count_of(counts, "op_spec");
	double mispredicts = count_of(counts, "br_mis_pred") / cycles;

	shares[TD_RETIRING] = used * kept;
	shares[TD_BAD_SPECULATION] =
		used * (1 - kept) + mispredicts * (quirks.frontend_cycles + quirks.backend_cycles);
	shares[TD_FRONTEND_BOUND] = (count_of(counts, "stall_slot_frontend") - extra) / slots -
				    mispredicts * quirks.frontend_cycles;
	shares[TD_BACKEND_BOUND] = count_of(counts, "stall_slot_backend") / slots -
				   mispredicts * quirks.backend_cycles;
}

static void from_stalls(const GArray *counts, const struct core_model *model, double *shares)
{
	double cycles = count_of(counts, "cycles");

	shares[TD_FRONTEND_BOUND] = count_of(counts, "stalled-cycles-frontend") / cycles;
	shares[TD_BACKEND_BOUND] = count_of(counts, "stalled-cycles-backend") / cycles;
}

/*
 * Since Ice Lake the classes come from one register, which only a group led by slots can read. Where
 * there are two groups, one would need every counter, and the NMI watchdog may hold one.
 */
const struct topdown_method topdown_methods[NR_TD_METHODS] = {
	{ "intel-level-2", "slots", from_intel_classes,
	  .groups = { { "slots", INTEL_LEVEL_1, INTEL_LEVEL_2 } } },
	{ "intel-level-1", "slots", from_intel_classes, .groups = { { "slots", INTEL_LEVEL_1 } } },
	{ "intel-atom", "slots", from_intel_classes, .groups = { { INTEL_LEVEL_1 } } },
	{ "intel-bubbles", "slots", from_intel_bubbles,
	  .groups = { { "topdown-slots-issued", "topdown-slots-retired",
			"topdown-recovery-bubbles" },
		      { "topdown-total-slots", "topdown-fetch-bubbles" } } },
	{ "arm-slots", "slots", from_arm_slots, .needs_slots = true,
	  .groups = { { "cpu_cycles", "stall_slot", "stall_slot_frontend", "stall_slot_backend" },
		      { "op_retired", "op_spec", "br_mis_pred" } } },
	{ "stalls", "cycles", from_stalls,
	  .groups = { { "stalled-cycles-frontend", "stalled-cycles-backend" } } },
};

void topdown_compute(const struct topdown_method *method, const GArray *counts,
		     const struct core_model *model, double *shares)
{
	for (int i = 0; i < NR_TD_CLASSES; i++)
		shares[i] = NAN;
	method->compute(counts, model, shares);

	/* A difference of two estimates can land a little outside. */
	for (int i = 0; i < NR_TD_CLASSES; i++)
		shares[i] = isfinite(shares[i]) ? CLAMP(shares[i], 0, 1) : NAN;
}
