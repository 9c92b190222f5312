// SPDX-License-Identifier: GPL-2.0
#include "scale/view.h"

#include <math.h>

#include "util/table.h"
#include "util/units.h"

#define MAX_CULPRITS 3

static void print_sizes(const struct scaling *scaling)
{
	const struct size *size, *first = (void *)scaling->sizes->data;
	struct table *table = table_new("rrrrrrrr");
	bool fitted = scaling->supported;

	table_add_all(table, "n", "runs", "throughput", "spread", "speedup", "efficiency",
		      fitted ? "Amdahl" : "", fitted ? "USL" : "");
	for_each_row(size, scaling->sizes) {
		double speedup = size->mean / first->mean;

		table_addf(table, "%.10g", size->n);
		table_addf(table, "%u", size->runs);
		table_add(table, format_real(size->mean).text);
		if (size->runs > 1)
			table_addf(table, "%.1f%%", 100 * (size->max - size->min) / size->mean);
		else
			table_add(table, "-");
		table_addf(table, "%.2f", speedup);
		table_addf(table, "%.0f%%", 100 * speedup * first->n / size->n);
		table_add(table,
			  fitted ? format_real(fit_throughput(&scaling->amdahl, size->n)).text :
				   "");
		table_add(table,
			  fitted ? format_real(fit_throughput(&scaling->usl, size->n)).text : "");
	}
	table_print(table, 0);
}

static void add_estimate(struct table *table, const struct estimate *estimate)
{
	table_addf(table, "%s (%s to %s)", format_real(estimate->value).text,
		   format_real(estimate->low).text, format_real(estimate->high).text);
}

static void print_coefficients(const struct scaling *scaling)
{
	static const char *const names[] = {
		[LAMBDA] = "lambda, one worker",
		[SIGMA] = "sigma, contention",
		[KAPPA] = "kappa, coherency",
	};
	struct table *table = table_new("lll");

	table_add_all(table, "", "Amdahl (95% interval)", "USL (95% interval)");
	for (int i = 0; i < NR_COEFFICIENTS; i++) {
		table_add(table, names[i]);
		if (i == KAPPA)
			table_add(table, "-");
		else
			add_estimate(table, &scaling->amdahl.of[i]);
		add_estimate(table, &scaling->usl.of[i]);
	}
	table_add(table, "off by");
	table_addf(table, "%.1f%%", 100 * scaling->amdahl.misfit);
	table_addf(table, "%.1f%%", 100 * scaling->usl.misfit);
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
	struct label label;

	if (ns >= 100)
		return format_duration((u64)fmin(ns, 1e18));
	g_snprintf(label.text, sizeof(label.text), "%.3g ns", ns);
	return label;
}

static void add_times(struct table *table, const struct growth *growth, const double *ns)
{
	for (guint i = 0; i < growth->nr_sizes; i++)
		table_add(table, ns[i] ? format_cost(ns[i]).text : "-");
}

static void print_buckets(const struct scaling *scaling, const struct growth *growth)
{
	g_autofree char *alignment = g_strnfill(growth->nr_sizes + 1, 'r');
	const GPtrArray *buckets = growth->costs[COST_BUCKET];
	const struct size *size;
	struct table *table;

	alignment[0] = 'l';
	table = table_new(alignment);
	table_add(table, "");
	for_each_row(size, scaling->sizes)
		table_addf(table, "n=%.0f", size->n);
	for (guint i = 0; i < buckets->len; i++) {
		const struct cost *cost = buckets->pdata[i];

		table_add(table, cost->name);
		add_times(table, growth, cost->ns);
	}
	table_add(table, "total");
	add_times(table, growth, growth->total_ns);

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
	for (int kind = 0; kind < NR_COST_KINDS; kind++) {
		for (guint i = 0; i < MIN(growth->costs[kind]->len, MAX_CULPRITS); i++) {
			const struct cost *cost = growth->costs[kind]->pdata[i];

			if (!cost->grows)
				break;
			table_add(table, kinds[kind]);
			table_addf(table, "+%s", format_cost(cost->growth_ns).text);
			if (kind == COST_STACK)
				table_addf(table, "%s [%s]", cost->name,
					   kst_bucket_name(cost->bucket));
			else
				table_add(table, cost->name);
		}
	}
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
