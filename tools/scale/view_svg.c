// SPDX-License-Identifier: GPL-2.0
/* Throughput over load as an SVG: the runs, both laws, and what linear scaling would give. */
#include "scale/scale.h"
#include "util/output.h"

/* In pixels. */
#define WIDTH 860
#define HEIGHT 540
#define LEFT 100
#define RIGHT (WIDTH - 30)
#define TOP 110
#define BOTTOM (HEIGHT - 55)

#define MAX_TICKS 8
#define CURVE_STEPS 240

#define USL_STYLE "stroke='#d1495b' stroke-width='2.5'"
#define AMDAHL_STYLE "stroke='#00798c' stroke-width='2' stroke-dasharray='8 5'"
#define LINEAR_STYLE "stroke='#999' stroke-dasharray='2 4'"

struct axis {
	double step;
	int nr_steps;
};

struct plot {
	FILE *stream;
	struct axis load;
	struct axis throughput;
	int legend_y;
};

/* From 0 to @max or more, in steps of 1, 2 or 5 times a power of ten. */
static struct axis make_axis(double max)
{
	double step = pow(10, floor(log10(max / MAX_TICKS)));

	for (int i = 0; max / step > MAX_TICKS; i++)
		step *= i == 1 ? 2.5 : 2;
	return (struct axis){ step, (int)ceil(max / step) };
}

static double axis_end(const struct axis *axis)
{
	return axis->step * axis->nr_steps;
}

static double x_of(const struct plot *plot, double n)
{
	return LEFT + n / axis_end(&plot->load) * (RIGHT - LEFT);
}

static double y_of(const struct plot *plot, double throughput)
{
	return BOTTOM - throughput / axis_end(&plot->throughput) * (BOTTOM - TOP);
}

static void put_axes(const struct plot *plot)
{
	for (int i = 0; i <= plot->load.nr_steps; i++) {
		double n = i * plot->load.step, x = x_of(plot, n);

		fprintf(plot->stream, "<path d='M%.1f %dV%d' stroke='#e4e4e4'/>\n", x, TOP, BOTTOM);
		svg_text(plot->stream, x, BOTTOM + 18, "text-anchor='middle'", "%.10g", n);
	}
	for (int i = 0; i <= plot->throughput.nr_steps; i++) {
		double throughput = i * plot->throughput.step, y = y_of(plot, throughput);

		fprintf(plot->stream, "<path d='M%d %.1fH%d' stroke='#e4e4e4'/>\n", LEFT, y, RIGHT);
		svg_text(plot->stream, LEFT - 8, y + 4, "text-anchor='end'", "%s",
			 format_real(throughput).text);
	}
	svg_text(plot->stream, (LEFT + RIGHT) / 2.0, HEIGHT - 14, "text-anchor='middle'",
		 "load, n");
	svg_text(plot->stream, -(TOP + BOTTOM) / 2.0, 18,
		 "transform='rotate(-90)' text-anchor='middle'", "throughput");
}

/* Draws @fit as far as it stays inside the axes, and its line of the legend. */
static void put_curve(struct plot *plot, const struct fit *fit, const char *style,
		      const char *legend)
{
	fprintf(plot->stream, "<polyline fill='none' %s points='", style);
	for (int i = 0; i <= CURVE_STEPS; i++) {
		double n = pow(axis_end(&plot->load), (double)i / CURVE_STEPS);
		double y = y_of(plot, fit_throughput(fit, n));

		if (y >= TOP)
			fprintf(plot->stream, "%.1f,%.1f ", x_of(plot, n), y);
	}
	fprintf(plot->stream, "'/>\n<path d='M%d %dh30' %s/>\n<text x='%d' y='%d'>%s</text>\n",
		LEFT, plot->legend_y - 4, style, LEFT + 38, plot->legend_y, legend);
	plot->legend_y += 19;
}

static void put_fits(struct plot *plot, const struct scaling *scaling)
{
	const struct fit *usl = &scaling->usl, *amdahl = &scaling->amdahl;
	struct fit linear = { .of[LAMBDA] = scaling->supported->of[LAMBDA] };
	const char *peak = text_of(", peak at n = %.1f (supported)", fit_peak(usl).value);

	put_curve(plot, usl, USL_STYLE,
		  text_of("USL: \u03c3 = %s, \u03ba = %s%s", format_real(usl->of[SIGMA].value).text,
			  format_real(usl->of[KAPPA].value).text,
			  scaling->supported == usl ? peak : ""));
	put_curve(plot, amdahl, AMDAHL_STYLE,
		  text_of("Amdahl: \u03c3 = %s%s", format_real(amdahl->of[SIGMA].value).text,
			  scaling->supported == amdahl ? " (supported)" : ""));
	put_curve(plot, &linear, LINEAR_STYLE, "linear");
}

static void put_points(const struct plot *plot, const GArray *points)
{
	for_each_row(const struct point, point, points) {
		fprintf(plot->stream, "<circle cx='%.1f' cy='%.1f' r='4' fill-opacity='0.6'>",
			x_of(plot, point->n), y_of(plot, point->throughput));
		fprintf(plot->stream, "<title>n = %.10g: %s</title></circle>\n", point->n,
			format_real(point->throughput).text);
	}
}

void scale_plot(FILE *stream, const struct scaling *scaling, const char *title)
{
	struct plot plot = { stream, make_axis(largest_size(scaling)->n), .legend_y = 56 };
	double highest = 0;

	for_each_row(const struct size, size, scaling->sizes)
		highest = fmax(highest, size->max);
	plot.throughput = make_axis(1.1 * highest);

	svg_begin(stream, WIDTH, HEIGHT);
	svg_text(stream, LEFT, 30, "font-size='18'", "%s", title);
	put_axes(&plot);
	if (scaling->supported)
		put_fits(&plot, scaling);
	else
		svg_text(stream, LEFT, plot.legend_y, "", "The data supports neither law.");
	put_points(&plot, scaling->points);
	svg_end(stream);
}
