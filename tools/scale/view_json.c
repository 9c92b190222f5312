// SPDX-License-Identifier: GPL-2.0
#include "scale/scale.h"
#include "util/json.h"

/* What is not @known is null, so that no script takes it for a result. */
static void put_estimate(const char *name, struct estimate estimate, bool known)
{
	json_keys(KEY(name, known ? estimate.value : NAN),
		  KEY(text_of("%s_low", name), known ? estimate.low : NAN),
		  KEY(text_of("%s_high", name), known ? estimate.high : NAN));
}

static void put_fit(const struct fit *fit, bool known)
{
	put_estimate("sigma", fit->of[SIGMA], known);
	put_estimate("lambda", fit->of[LAMBDA], known);
	json_keys(KEY("misfit", known ? fit->misfit : NAN));
}

static void put_costs(const struct growth *growth, enum cost_kind kind, const char *key)
{
	json_in_array(key)
		for_each_entry(const struct cost, cost, growth->costs[kind]) {
			if (!cost->grows && kind != COST_BUCKET)
				continue;
			json_in_object(NULL) {
				json_keys(KEY("name", cost->name),
					  KEY_IF(kind == COST_STACK, "bucket",
						 kst_bucket_name(cost->bucket)),
					  KEY("grows", cost->grows),
					  KEY("growth_ns", cost->growth_ns));
				json_in_array("ns_per_work")
					for (guint i = 0; i < growth->nr_sizes; i++)
						json_keys(KEY(NULL, cost->ns[i]));
			}
		}
}

void scale_print_json(const struct scaling *scaling, enum job job, const struct growth *growth)
{
	const struct fit *usl = &scaling->usl, *known = scaling->supported;
	struct estimate peak = fit_peak(usl);

	json_keys(KEY("model", known == usl ? "usl" :
			       known	    ? "amdahl" :
					      NULL),
		  KEY("problem", scaling->problem), KEY("job", job_name(job)),
		  KEY("peak_throughput", known ? fit_throughput(usl, peak.value) : NAN));
	put_fit(usl, known);
	put_estimate("kappa", usl->of[KAPPA], known);
	put_estimate("peak_n", peak, known);
	json_in_object("amdahl")
		put_fit(&scaling->amdahl, known);
	json_each_row("sizes", const struct size, size, scaling->sizes)
		json_keys(KEY("n", size->n), KEY("runs", size->runs), KEY("throughput", size->mean),
			  KEY("min", size->min), KEY("max", size->max));
	if (!growth) {
		json_keys(NULL_KEY("why"));
		return;
	}
	json_in_object("why") {
		put_costs(growth, COST_BUCKET, "buckets");
		put_costs(growth, COST_LOCK, "locks");
		put_costs(growth, COST_STACK, "stacks");
	}
}
