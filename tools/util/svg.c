// SPDX-License-Identifier: GPL-2.0
#include "util/output.h"

/* Letters are 12 pixels high, and of one width. */
void svg_begin(FILE *stream, int width, int height)
{
	fprintf(stream,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"\n"
		"viewBox=\"0 0 %d %d\" font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\"\n"
		"font-size=\"12\" fill=\"#1c1c1c\">\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
		width, height, width, height);
}

void svg_rect(FILE *stream, double x, double y, double width, double height, const char *colour)
{
	fprintf(stream, "<rect x=\"%.2f\" y=\"%.0f\" width=\"%.2f\" height=\"%.0f\" fill=\"%s\"/>",
		x, y, width, height, colour);
}

void svg_text_take(FILE *stream, double x, double y, const char *attributes, char *escaped)
{
	fprintf(stream, "<text x=\"%.2f\" y=\"%.0f\"%s%s>%s</text>\n", x, y, *attributes ? " " : "",
		attributes, escaped);
	g_free(escaped);
}
