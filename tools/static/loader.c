// SPDX-License-Identifier: GPL-2.0
/* Without libkmod, loading the module is left to the user. */
#include "capture/capture.h"

enum installation loader_find(void)
{
	return MODULE_OUT_OF_REACH;
}

void loader_load(void)
{
	die("this static build has no libkmod to load the module with; run 'insmod kstall.ko'");
}
