// SPDX-License-Identifier: GPL-2.0
/* Without cminpack there is no fit, and so no "kstall scale". */
#include "cli/command.h"

const struct command scale_command = {
	.name = "scale",
	.summary = "not in this static build",
	.description = "this static build has no cminpack, which scale needs; "
		       "give 'kstall scale --from' a table of your runs on another machine",
};
