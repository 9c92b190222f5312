// SPDX-License-Identifier: GPL-2.0
/* A table of load and throughput, through scale --from. */
#include "fuzz.h"
#include "scale/scale.h"
#include "util/json.h"

void fuzz_text(void *text)
{
	struct scaling *scaling = scaling_new(loads_parse(arena_keep(text, g_free)));

	if (scaling->sizes->len >= USL_MIN_SIZES) {
		scale_print(scaling, JOB_UNKNOWN, NULL);
		json_in_object(NULL)
			scale_print_json(scaling, JOB_UNKNOWN, NULL);
		expect_text();
		scale_plot(stdout, scaling, "title");
		expect_svg();
	}
}
