// SPDX-License-Identifier: GPL-2.0
#include <cminpack.h>

#include "scale/scale.h"

#define TOLERANCE 1e-12

/* No run is taken to be more exact than this, so that rounding can't pass for a coefficient. */
#define MIN_NOISE 0.001

/* One search: for lambda and some of the others, while the rest stay 0. */
struct search {
	const GArray *points;
	double unit; /* of throughput */
	int nr_free;
	enum coefficient free[NR_COEFFICIENTS];
};

static double slowdown(const struct fit *fit, double n)
{
	return 1 + fit->of[SIGMA].value * (n - 1) + fit->of[KAPPA].value * n * (n - 1);
}

double fit_throughput(const struct fit *fit, double n)
{
	return fit->of[LAMBDA].value * n / slowdown(fit, n);
}

static double peak_of(double sigma, double kappa)
{
	if (sigma + kappa > 1)
		return 1;
	return kappa ? sqrt((1 - sigma) / kappa) : INFINITY;
}

struct estimate fit_peak(const struct fit *fit)
{
	const struct estimate *sigma = &fit->of[SIGMA], *kappa = &fit->of[KAPPA];

	return (struct estimate){ peak_of(sigma->value, kappa->value),
				  peak_of(sigma->high, kappa->high),
				  peak_of(sigma->low, kappa->low) };
}

/* MINPACK knows no bounds, so it varies the square roots of the coefficients. */
static struct fit fit_from_roots(const struct search *search, const double *roots)
{
	struct fit fit = {};

	for (int i = 0; i < search->nr_free; i++)
		fit.of[search->free[i]].value = roots[i] * roots[i];
	fit.of[LAMBDA].value *= search->unit;
	return fit;
}

static int get_residuals(void *context, int nr_points, int nr_free, const double *roots,
			 double *residuals, int flag)
{
	const struct search *search = context;
	struct fit fit = fit_from_roots(search, roots);

	for_each_row(const struct point, point, search->points)
		*residuals++ = (point->throughput - fit_throughput(&fit, point->n)) / search->unit;
	return 0;
}

static double squared_error(const struct fit *fit, const GArray *points)
{
	double sum = 0;

	for_each_row(const struct point, point, points)
		sum += pow(point->throughput - fit_throughput(fit, point->n), 2);
	return sum;
}

/* Starts where each free coefficient adds @bend to the slowdown at the largest load. */
static struct fit descend(struct search *search, const struct size *largest, double bend)
{
	const double start[] = {
		[LAMBDA] = (1 + bend * (search->nr_free - 1)) / largest->n,
		[SIGMA] = bend / largest->n,
		[KAPPA] = bend / largest->n / largest->n,
	};
	int nr_points = search->points->len, pivots[NR_COEFFICIENTS];
	int nr_work = (nr_points + 5) * NR_COEFFICIENTS + nr_points;
	double *residuals = g_new(double, nr_points), *work = g_new(double, nr_work);
	double roots[NR_COEFFICIENTS];

	for (int i = 0; i < search->nr_free; i++)
		roots[i] = sqrt(start[search->free[i]]);
	/* However it ends, it leaves its best roots, and the caller judges those. */
	lmdif1(get_residuals, search, nr_points, search->nr_free, roots, residuals, TOLERANCE,
	       pivots, work, nr_work);
	g_free(residuals);
	g_free(work);
	return fit_from_roots(search, roots);
}

/* Replaces @best if freeing these coefficients gains more than rounding could. */
static void improve(struct fit *best, const struct scaling *scaling, bool sigma, bool kappa)
{
	static const double bends[] = { 0.05, 1, 20 };
	const struct size *largest = largest_size(scaling);
	struct search search = { scaling->points, largest->mean, 1, { LAMBDA } };
	double rounding = pow(1e-9 * search.unit, 2);

	if (sigma)
		search.free[search.nr_free++] = SIGMA;
	if (kappa)
		search.free[search.nr_free++] = KAPPA;
	for (size_t i = 0; i < ARRAY_SIZE(bends); i++) {
		struct fit fit = descend(&search, largest, bends[i]);

		if (squared_error(&fit, search.points) + rounding <
		    squared_error(best, search.points) * (1 - 1e-8))
			*best = fit;
	}
}

/* How the throughput at @n changes with each coefficient; with lambda, per part of itself. */
static void get_slopes(const struct fit *fit, double n, double *slopes)
{
	slopes[LAMBDA] = fit_throughput(fit, n);
	slopes[SIGMA] = -slopes[LAMBDA] * (n - 1) / slowdown(fit, n);
	slopes[KAPPA] = slopes[SIGMA] * n;
}

/* Leaves the inverse of J'J, for the first @count slopes J, as columns of @points->len. */
static double *invert_slopes(const struct fit *fit, const GArray *points, int count)
{
	double diagonal[NR_COEFFICIENTS], norms[NR_COEFFICIENTS], work[NR_COEFFICIENTS];
	int rows = points->len, pivots[NR_COEFFICIENTS];
	double *matrix = g_malloc_n(rows, count * sizeof(double));

	for (int row = 0; row < rows; row++) {
		double slopes[NR_COEFFICIENTS];

		get_slopes(fit, g_array_index(points, struct point, row).n, slopes);
		for (int i = 0; i < count; i++)
			matrix[i * rows + row] = slopes[i];
	}
	qrfac(rows, count, matrix, rows, true, pivots, count, diagonal, norms, work);
	for (int i = 0; i < count; i++)
		matrix[i * rows + i] = diagonal[i];
	covar(count, matrix, rows, pivots, 0, work);
	return matrix;
}

/* Student's t for a two-sided 95% interval, within 0.5%. */
static double student_t(int freedom)
{
	static const double first[] = { 12.706, 4.303, 3.182, 2.776 };

	if (freedom >= 1 && freedom <= (int)ARRAY_SIZE(first))
		return first[freedom - 1];
	return 1.96 + 2.4 / freedom + 3.0 / freedom / freedom;
}

/*
 * Each coefficient's variance, if a point's noise is in proportion to its throughput to the
 * power of @exponent. With 0, this is the textbook's s^2 (J'J)^-1.
 */
static void get_variances(const struct fit *fit, const GArray *points, int count, int exponent,
			  double *variances)
{
	double *inverse = invert_slopes(fit, points, count);
	double gains[NR_COEFFICIENTS] = {}, freedom = 0, noise;

	for_each_row(const struct point, point, points) {
		double weight = pow(fit_throughput(fit, point->n), 2 * exponent);
		double slopes[NR_COEFFICIENTS], leverage = 0;

		get_slopes(fit, point->n, slopes);
		for (int i = 0; i < count; i++) {
			double pull = 0;

			for (int j = 0; j < count; j++)
				pull += inverse[j * points->len + i] * slopes[j];
			gains[i] += weight * pull * pull;
			leverage += pull * slopes[i];
		}
		freedom += weight * (1 - leverage);
	}
	g_free(inverse);

	noise = fmax(squared_error(fit, points) / freedom, exponent * MIN_NOISE * MIN_NOISE);
	for (int i = 0; i < count; i++)
		variances[i] = noise * gains[i];
}

/* Nothing says whether the noise is constant or grows with throughput: allow for the worse. */
static void set_intervals(struct fit *fit, const GArray *points, int count)
{
	double constant[NR_COEFFICIENTS], growing[NR_COEFFICIENTS];

	get_variances(fit, points, count, 0, constant);
	get_variances(fit, points, count, 1, growing);
	for (int i = 0; i < count; i++) {
		struct estimate *estimate = &fit->of[i];
		double margin =
			student_t(points->len - count) * sqrt(fmax(constant[i], growing[i]));

		if (i == LAMBDA)
			margin *= estimate->value;
		estimate->low = fmax(estimate->value - margin, 0);
		estimate->high = estimate->value + margin;
	}
}

static void set_misfit(struct fit *fit, const GArray *sizes)
{
	double sum = 0;

	for_each_row(const struct size, size, sizes)
		sum += pow(size->mean / fit_throughput(fit, size->n) - 1, 2);
	fit->misfit = sqrt(sum / sizes->len);
}

/* The best fit may lie on a bound, so each subset of the coefficients gets its own search. */
static void fit_both(struct scaling *scaling)
{
	improve(&scaling->amdahl, scaling, false, false);
	improve(&scaling->amdahl, scaling, true, false);
	scaling->usl = scaling->amdahl;
	improve(&scaling->usl, scaling, false, true);
	improve(&scaling->usl, scaling, true, true);

	set_intervals(&scaling->amdahl, scaling->points, NR_COEFFICIENTS - 1);
	set_intervals(&scaling->usl, scaling->points, NR_COEFFICIENTS);
	set_misfit(&scaling->amdahl, scaling->sizes);
	set_misfit(&scaling->usl, scaling->sizes);
}

static void choose_model(struct scaling *scaling)
{
	const struct fit *amdahl = &scaling->amdahl, *usl = &scaling->usl;
	const struct estimate *sigma;

	scaling->supported = amdahl;
	if (usl->of[KAPPA].low > 0 || !(amdahl->misfit <= USL_MAX_MISFIT))
		scaling->supported = usl;
	sigma = &scaling->supported->of[SIGMA];

	if (!(scaling->supported->misfit <= USL_MAX_MISFIT))
		scaling->problem = text_of(
			"neither law fits: the best curve is off by %.0f%%, and the limit is %.0f%%; %s",
			100 * usl->misfit, 100 * USL_MAX_MISFIT,
			"look for noise, a step, or growth that is faster than linear");
	else if (!sigma->low && !(sigma->high < 1))
		scaling->problem =
			"the data allows any contention from 0 to 1; add repeats, and sizes near 1";
	if (scaling->problem)
		scaling->supported = NULL;
}

static int smaller_load_first(const void *a, const void *b)
{
	const struct point *left = a, *right = b;

	return larger_first(right->n, left->n);
}

static GArray *group_by_load(const GArray *points)
{
	GArray *sizes = arena_array(sizeof(struct size));
	struct size *size = NULL;

	for_each_row(const struct point, point, points) {
		if (!size || size->n != point->n) {
			add_row(sizes, struct size, .n = point->n, .min = INFINITY);
			size = &g_array_index(sizes, struct size, sizes->len - 1);
		}
		size->runs++;
		size->mean += (point->throughput - size->mean) / size->runs;
		size->min = fmin(size->min, point->throughput);
		size->max = fmax(size->max, point->throughput);
	}
	return sizes;
}

struct scaling *scaling_new(GArray *points)
{
	struct scaling *scaling = arena_new(struct scaling, 1);

	g_array_sort(points, smaller_load_first);
	scaling->points = points;
	scaling->sizes = group_by_load(points);
	g_assert(points);
	if (scaling->sizes->len < USL_MIN_SIZES) {
		scaling->problem = text_of(
			"too few points: a fit needs %d different loads, and there are %u; measure more",
			USL_MIN_SIZES, scaling->sizes->len);
		return scaling;
	}
	fit_both(scaling);
	choose_model(scaling);
	return scaling;
}
