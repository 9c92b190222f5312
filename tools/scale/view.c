// SPDX-License-Identifier: GPL-2.0
#include "scale/scale.h"

#define MAX_CULPRITS 3

static void print_sizes(const struct scaling *scaling)
{
	const struct size *first = (void *)scaling->sizes->data;
	struct table *table = table_new("rrrrrrrr");
	bool fitted = scaling->supported;

	table_add(table, "n\truns\tthroughput\tspread\tspeedup\tefficiency\t%s",
		  fitted ? "Amdahl\tUSL" : "\t");
	for_each_row(const struct size, size, scaling->sizes) {
		struct label spread =
			format_label("%.1f%%", 100 * (size->max - size->min) / size->mean);
		double speedup = size->mean / first->mean;

		table_add(table, "%.10g\t%u\t%s\t%s\t%.2f\t%.0f%%", size->n, size->runs,
			  format_real(size->mean).text, size->runs > 1 ? spread.text : "-", speedup,
			  100 * speedup * first->n / size->n);
		if (fitted)
			table_add(table, "%s\t%s",
				  format_real(fit_throughput(&scaling->amdahl, size->n)).text,
				  format_real(fit_throughput(&scaling->usl, size->n)).text);
		else
			table_add(table, "\t");
	}
	table_print(table, 0);
}

static const char *describe(const struct estimate *estimate)
{
	return text_of("%s (%s to %s)", format_real(estimate->value).text,
		       format_real(estimate->low).text, format_real(estimate->high).text);
}

static void print_coefficients(const struct scaling *scaling)
{
	const struct fit *amdahl = &scaling->amdahl, *usl = &scaling->usl;
	struct table *table = table_new("lll");

	table_add(table, "\tAmdahl (95%% interval)\tUSL (95%% interval)");
	table_add(table, "lambda, one worker\t%s\t%s", describe(&amdahl->of[LAMBDA]),
		  describe(&usl->of[LAMBDA]));
	table_add(table, "sigma, contention\t%s\t%s", describe(&amdahl->of[SIGMA]),
		  describe(&usl->of[SIGMA]));
	table_add(table, "kappa, coherency\t-\t%s", describe(&usl->of[KAPPA]));
	table_add(table, "off by\t%.1f%%\t%.1f%%", 100 * amdahl->misfit, 100 * usl->misfit);
	table_print(table, 0);
}

static void print_amdahl_verdict(const struct fit *fit)
{
	puts("The data supports Amdahl's law: kappa can't be told from 0, so it shows no peak.");
	if (fit->of[SIGMA].low)
		printf("Throughput levels off at %s.\n",
		       format_real(fit->of[LAMBDA].value / fit->of[SIGMA].value).text);
	else
		puts("Nor can sigma: as far as it was measured, scaling may be linear.");
}

static void print_usl_verdict(const struct fit *fit, double largest_n)
{
	struct estimate peak = fit_peak(fit);

	printf("The data supports the USL: throughput peaks at n = %.1f ", peak.value);
	if (isinf(peak.high))
		printf("(%.1f or more)", peak.low);
	else
		printf("(%.1f to %.1f)", peak.low, peak.high);
	printf(", at %s.\n", format_real(fit_throughput(fit, peak.value)).text);
	if (peak.value > largest_n)
		puts("That is beyond the largest load measured, so it is a forecast.");
}

/* A unit of work can be a byte, and take less than a nanosecond. */
static struct label format_cost(double ns)
{
	return ns >= 100 ? format_duration((u64)fmin(ns, 1e18)) : format_label("%.3g ns", ns);
}

static void add_times(struct table *table, const char *name, const struct growth *growth,
		      const double *ns)
{
	table_add(table, "%s", name);
	for (guint i = 0; i < growth->nr_sizes; i++)
		table_add(table, "%s", ns[i] ? format_cost(ns[i]).text : "-");
}

static void print_buckets(const struct scaling *scaling, const struct growth *growth)
{
	struct table *table =
		table_new(text_of("l%s", intern_take(g_strnfill(growth->nr_sizes, 'r'))));

	for_each_row(const struct size, size, scaling->sizes)
		table_add(table, "%sn=%.0f", size_nr ? "" : "\t", size->n);
	for_each_entry(const struct cost, cost, growth->costs[COST_BUCKET])
		add_times(table, cost->name, growth, cost->ns);
	add_times(table, "total", growth, growth->total_ns);
	puts("\nThread time per unit of work:");
	table_print(table, 2);
}

static void print_culprits(const struct growth *growth)
{
	static const char *const kinds[] = { "bucket", "lock", "stack" };
	const GPtrArray *buckets = growth->costs[COST_BUCKET];
	struct table *table;

	if (!buckets->len || !((struct cost *)buckets->pdata[0])->grows) {
		puts("\nNo bucket's cost per unit of work grows with n.");
		return;
	}
	table = table_new("lrl");
	for (int kind = 0; kind < NR_COST_KINDS; kind++)
		for_first_entries(const struct cost, cost, growth->costs[kind], MAX_CULPRITS)
			if (cost->grows)
				table_add(table, "%s\t+%s\t%s%s", kinds[kind],
					  format_cost(cost->growth_ns).text, cost->name,
					  kind == COST_STACK ?
						  text_of(" [%s]", kst_bucket_name(cost->bucket)) :
						  "");
	puts("\nWhat grows, per unit of work, from the smallest n to the largest:");
	table_print(table, 2);
}

void scale_print(const struct scaling *scaling, enum job job, const struct growth *growth)
{
	if (job == JOB_DIVIDED)
		puts("The workers divide one job, so throughput is 1 over the elapsed time.\n");
	else if (job == JOB_MULTIPLIED)
		puts("Each worker does a job of its own, so throughput is n over the elapsed time.\n");
	print_sizes(scaling);
	if (scaling->supported) {
		putchar('\n');
		print_coefficients(scaling);
		putchar('\n');
		if (scaling->supported == &scaling->usl)
			print_usl_verdict(&scaling->usl, largest_size(scaling)->n);
		else
			print_amdahl_verdict(&scaling->amdahl);
	}
	if (growth) {
		print_buckets(scaling, growth);
		print_culprits(growth);
	}
}
