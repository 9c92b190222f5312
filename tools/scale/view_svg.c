// SPDX-License-Identifier: GPL-2.0
/* Throughput over load as an SVG: the runs, both laws, and what linear scaling would give. */
#include <math.h>

#include "scale/view.h"
#include "util/units.h"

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
		fprintf(plot->stream, "<text x='%.1f' y='%d' text-anchor='middle'>%.10g</text>\n",
			x, BOTTOM + 18, n);
	}
	for (int i = 0; i <= plot->throughput.nr_steps; i++) {
		double throughput = i * plot->throughput.step, y = y_of(plot, throughput);

		fprintf(plot->stream, "<path d='M%d %.1fH%d' stroke='#e4e4e4'/>\n", LEFT, y, RIGHT);
		fprintf(plot->stream, "<text x='%d' y='%.1f' text-anchor='end'>%s</text>\n",
			LEFT - 8, y + 4, format_real(throughput).text);
	}
	fprintf(plot->stream, "<text x='%d' y='%d' text-anchor='middle'>load, n</text>\n",
		(LEFT + RIGHT) / 2, HEIGHT - 14);
	fprintf(plot->stream, "<text transform='translate(18 %d) rotate(-90)' %s</text>\n",
		(TOP + BOTTOM) / 2, "text-anchor='middle'>throughput");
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
	char legend[160], verdict[64] = "";

	if (scaling->supported == usl)
		g_snprintf(verdict, sizeof(verdict), ", peak at n = %.1f (supported)",
			   fit_peak(usl).value);
	g_snprintf(legend, sizeof(legend), "USL: \u03c3 = %s, \u03ba = %s%s",
		   format_real(usl->of[SIGMA].value).text, format_real(usl->of[KAPPA].value).text,
		   verdict);
	put_curve(plot, usl, USL_STYLE, legend);

	g_snprintf(legend, sizeof(legend), "Amdahl: \u03c3 = %s%s",
		   format_real(amdahl->of[SIGMA].value).text,
		   scaling->supported == amdahl ? " (supported)" : "");
	put_curve(plot, amdahl, AMDAHL_STYLE, legend);
	put_curve(plot, &linear, LINEAR_STYLE, "linear");
}

static void put_points(const struct plot *plot, const GArray *points)
{
	const struct point *point;

	for_each_row(point, points) {
		fprintf(plot->stream, "<circle cx='%.1f' cy='%.1f' r='4' fill-opacity='0.6'>",
			x_of(plot, point->n), y_of(plot, point->throughput));
		fprintf(plot->stream, "<title>n = %.10g: %s</title></circle>\n", point->n,
			format_real(point->throughput).text);
	}
}

void scale_plot(FILE *stream, const struct scaling *scaling, const char *title)
{
	struct plot plot = { stream, make_axis(largest_size(scaling)->n), .legend_y = 56 };
	g_autofree char *heading = g_markup_escape_text(title, -1);
	const struct size *size;
	double highest = 0;

	for_each_row(size, scaling->sizes)
		highest = fmax(highest, size->max);
	plot.throughput = make_axis(1.1 * highest);

	fprintf(stream,
		"<?xml version='1.0' encoding='UTF-8'?>\n"
		"<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d'\n"
		"     font-family='sans-serif' font-size='13' fill='#222'>\n"
		"<rect width='100%%' height='100%%' fill='white'/>\n"
		"<text x='%d' y='30' font-size='18'>%s</text>\n",
		WIDTH, HEIGHT, WIDTH, HEIGHT, LEFT, heading);
	put_axes(&plot);
	if (scaling->supported)
		put_fits(&plot, scaling);
	else
		fprintf(stream, "<text x='%d' y='%d'>The data supports neither law.</text>\n", LEFT,
			plot.legend_y);
	put_points(&plot, scaling->points);
	fputs("</svg>\n", stream);
}
