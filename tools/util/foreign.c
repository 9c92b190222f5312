// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <sys/vfs.h>

#include "util/worker.h"

#define NOT_PLAIN EMEDIUMTYPE
#define RESOLVE_TRIES 16

static int locate_below(const char *root, const char *path, int flags)
{
	struct open_how how = { .flags = flags,
				.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS };
	int top = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC), place = -1;

	if (top < 0)
		return -1;
	/* A rename anywhere makes the kernel doubt a "..". */
	for (int i = 0; i < RESOLVE_TRIES; i++) {
		place = (int)syscall(SYS_openat2, top, path, &how, sizeof(how));
		if (place >= 0 || errno != EAGAIN)
			break;
	}
	close(top);
	return place;
}

/* Reading one of the kernel's own files can have effects. Most of them have no size. */
static bool is_plain(int place, struct stat *info)
{
	struct statfs system;

	return !fstat(place, info) && S_ISREG(info->st_mode) && info->st_size &&
	       !fstatfs(place, &system) && system.f_type != PROC_SUPER_MAGIC &&
	       system.f_type != SYSFS_MAGIC;
}

int foreign_locate(const char *root, const char *path, int flags)
{
	flags |= O_PATH | O_CLOEXEC;
	return *root ? locate_below(root, path, flags) : open(path, flags);
}

int foreign_open(const char *root, const char *path, int flags, struct stat *info)
{
	/* This only finds the file, which can then not be swapped between the look and the opening. */
	int place = foreign_locate(root, path, flags), fd = -1;
	char link[32];

	if (place < 0)
		return -1;
	g_snprintf(link, sizeof(link), "/proc/self/fd/%d", place);
	/* Without O_NONBLOCK, it would wait for the holder of a lease. */
	if (is_plain(place, info))
		fd = open(link, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	else
		errno = NOT_PLAIN;
	close(place);
	return fd;
}

const char *foreign_error(void)
{
	return errno == NOT_PLAIN ? "it is empty, or not a regular file" : strerror(errno);
}

bool foreign_is_trusted(const struct stat *info)
{
	return (!info->st_uid || info->st_uid == geteuid()) && !(info->st_mode & 0002);
}

bool foreign_is_elf(int fd)
{
	Elf32_Ehdr header;

	return pread(fd, &header, sizeof(header), 0) == sizeof(header) &&
	       !memcmp(header.e_ident, ELFMAG, SELFMAG) && header.e_type != ET_CORE;
}

int foreign_copy(int fd, off_t size)
{
	int copy = memfd_create("copy", MFD_CLOEXEC);
	off_t done = 0;

	while (done < size && sendfile(copy, fd, &done, size - done) > 0)
		;
	if (done == size)
		return copy;
	close(copy);
	return -1;
}
