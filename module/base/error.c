// SPDX-License-Identifier: GPL-2.0
/* The cause of the last failure. */
#include <linux/kernel.h>

#include "context.h"
#include "core/name.h"
#include "error.h"

static char last_error[256] = "none";

/* Leaves the cause of @err for the status table, and returns @err. */
int kst_fail(int err, const char *format, ...)
{
	va_list args;

	lockdep_assert_held(&kst_mutex);
	va_start(args, format);
	vsnprintf(last_error, sizeof(last_error), format, args);
	va_end(args);
	kst_text_printable(last_error);

	/* A load that fails leaves no status table to look in. */
	if (!kst_ready)
		pr_err("kstall: %s\n", last_error);
	return err;
}

const char *kst_last_error(void)
{
	return last_error;
}
