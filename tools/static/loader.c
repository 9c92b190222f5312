// SPDX-License-Identifier: GPL-2.0
/* Without libkmod, the module has to be a plain file beside the tool, or where make installs it. */
#include <sys/syscall.h>
#include <sys/utsname.h>

#include "capture/capture.h"
#include "util/worker.h"

/* -1 unless there is one that nobody else can have put there. */
static int open_module(void)
{
	g_autofree char *tool = g_file_read_link("/proc/self/exe", NULL);
	const char *places[2];
	struct utsname system;
	struct stat info;

	uname(&system);
	places[0] = intern_take(g_path_get_dirname(tool ?: "/"));
	places[1] = text_of("/lib/modules/%s/updates", system.release);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		int fd = foreign_open("", text_of("%s/" MODULE_NAME ".ko", places[i]), O_NOFOLLOW,
				      &info);

		if (fd >= 0 && foreign_is_trusted(&info))
			return fd;
		if (fd >= 0) {
			note("%s/" MODULE_NAME ".ko is ignored, since another user can write it",
			     places[i]);
			close(fd);
		}
	}
	return -1;
}

bool loader_finds(void)
{
	int fd = open_module();

	return fd >= 0 && !close(fd);
}

int loader_load(void)
{
	int fd = open_module(), error = syscall(SYS_finit_module, fd, "", 0) ? errno : 0;

	close(fd);
	return error;
}
