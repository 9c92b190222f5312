// SPDX-License-Identifier: GPL-2.0
/* A table of load and throughput, through scale --from. */
#include "fuzz.h"
#include "scale/scale.h"
#include "util/json.h"

bool fuzz_text(char *text)
{
	GError *error = NULL;
	GArray *points = loads_parse(text, &error);
	struct scaling *scaling;

	g_free(text);
	if (!points)
		return refused(error);
	scaling = scaling_new(points);
	if (scaling->sizes->len >= USL_MIN_SIZES) {
		scale_print(scaling, JOB_UNKNOWN, NULL);
		json_in_object(NULL) scale_print_json(scaling, JOB_UNKNOWN, NULL);
		expect_text();
		scale_plot(stdout, scaling, "title");
		expect_svg();
	}
	return true;
}
