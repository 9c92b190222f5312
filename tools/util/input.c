// SPDX-License-Identifier: GPL-2.0
#include "util/util.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

const char *input_name(const char *path)
{
	return strcmp(path, "-") ? path : "standard input";
}

static void check_size(const char *name, u64 size)
{
	if (size > (u64)INPUT_MAX_MIB << 20)
		die("%s is larger than the limit of %d MiB; record fewer threads or stacks", name,
		    INPUT_MAX_MIB);
}

char *input_read(const char *path)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	const char *name = input_name(path);
	char chunk[1 << 16];
	struct stat info;
	GString *text;
	ssize_t size;

	if (fd < 0 || fstat(fd, &info))
		die("cannot open %s: %s; check the file's name and owner", name, strerror(errno));
	input_is(name);
	check_size(name, info.st_size);

	text = g_string_sized_new(info.st_size);
	while ((size = read(fd, chunk, sizeof(chunk))) > 0) {
		if (memchr(chunk, '\0', size))
			die("%s holds NUL bytes; unpack it, or save it as UTF-8 text", name);
		check_size(name, text->len + size);
		g_string_append_len(text, chunk, size);
	}
	if (size < 0)
		die("cannot read %s: %s; name a readable file", name, strerror(errno));
	close(fd);

	if (!strncmp(text->str, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		g_string_erase(text, 0, strlen(BYTE_ORDER_MARK));
	return g_string_free(text, false);
}
