// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "util/json.h"
#include "scale/view.h"

/* An estimate that is not @known is null, so that no script takes it for a result. */
static void set_estimate(struct json_object *object, const char *name, struct estimate estimate,
			 bool known)
{
	g_autofree char *low = g_strconcat(name, "_low", NULL);
	g_autofree char *high = g_strconcat(name, "_high", NULL);

	json_set_double(object, name, known ? estimate.value : NAN);
	json_set_double(object, low, known ? estimate.low : NAN);
	json_set_double(object, high, known ? estimate.high : NAN);
}

static void set_fits(struct json_object *document, const struct scaling *scaling)
{
	const struct fit *usl = &scaling->usl, *amdahl = &scaling->amdahl;
	struct estimate peak = fit_peak(usl);
	bool known = scaling->supported;
	struct json_object *object;

	json_set_string(document, "model",
			!known ? NULL : (scaling->supported == usl ? "usl" : "amdahl"));
	json_set_string(document, "problem", scaling->problem);
	set_estimate(document, "sigma", usl->of[SIGMA], known);
	set_estimate(document, "kappa", usl->of[KAPPA], known);
	set_estimate(document, "lambda", usl->of[LAMBDA], known);
	set_estimate(document, "peak_n", peak, known);
	json_set_double(document, "peak_throughput", known ? fit_throughput(usl, peak.value) : NAN);
	json_set_double(document, "misfit", known ? usl->misfit : NAN);

	object = json_set_object(document, "amdahl");
	set_estimate(object, "sigma", amdahl->of[SIGMA], known);
	set_estimate(object, "lambda", amdahl->of[LAMBDA], known);
	json_set_double(object, "misfit", known ? amdahl->misfit : NAN);
}

static void add_sizes(struct json_object *array, const GArray *sizes)
{
	const struct size *size;

	for_each_row(size, sizes) {
		struct json_object *object = json_append_object(array);

		json_set_double(object, "n", size->n);
		json_set_u64(object, "runs", size->runs);
		json_set_double(object, "throughput", size->mean);
		json_set_double(object, "min", size->min);
		json_set_double(object, "max", size->max);
	}
}

static void add_cost(struct json_object *object, const struct cost *cost, guint nr_sizes)
{
	struct json_object *times;

	json_set_string(object, "name", cost->name);
	if (cost->kind == COST_STACK)
		json_set_string(object, "bucket", kst_bucket_name(cost->bucket));
	json_set_bool(object, "grows", cost->grows);
	json_set_double(object, "growth_ns", cost->growth_ns);
	times = json_set_array(object, "ns_per_work");
	for (guint i = 0; i < nr_sizes; i++)
		json_object_array_add(times, json_object_new_double(cost->ns[i]));
}

static void set_growth(struct json_object *object, const struct growth *growth)
{
	static const char *const keys[] = { "buckets", "locks", "stacks" };

	for (int kind = 0; kind < NR_COST_KINDS; kind++) {
		struct json_object *array = json_set_array(object, keys[kind]);

		for (guint i = 0; i < growth->costs[kind]->len; i++) {
			const struct cost *cost = growth->costs[kind]->pdata[i];

			if (cost->grows || kind == COST_BUCKET)
				add_cost(json_append_object(array), cost, growth->nr_sizes);
		}
	}
}

void scale_print_json(const struct scaling *scaling, enum job job, const struct growth *growth)
{
	struct json_object *document = json_object_new_object();

	set_fits(document, scaling);
	json_set_string(document, "job", job_name(job));
	add_sizes(json_set_array(document, "sizes"), scaling->sizes);
	if (growth)
		set_growth(json_set_object(document, "why"), growth);
	else
		json_set_string(document, "why", NULL);
	json_print(document);
}
