// SPDX-License-Identifier: GPL-2.0
#include <kstall/snapshot.h>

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

/* A serial line gives a NUL at a reset, and telnet one after each CR. They count as line ends. */
static size_t replace_nuls(char *chunk, const char *end)
{
	size_t count = 0;

	for (; (chunk = memchr(chunk, '\0', end - chunk)); count++)
		*chunk = '\r';
	return count;
}

char *input_read(const char *path)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	const char *name = input_name(path);
	char chunk[1 << 16];
	struct stat info;
	size_t nr_nuls = 0;
	GString *text;
	ssize_t size = 0;

	if (fd < 0 || fstat(fd, &info))
		die("cannot open %s: %s; check the file's name and owner", name, strerror(errno));
	input_is(name);
	check_size(name, info.st_size);

	text = g_string_sized_new(info.st_size);
	while (nr_nuls <= (text->len + sizeof(chunk)) / 4 &&
	       (size = read(fd, chunk, sizeof(chunk))) > 0) {
		nr_nuls += replace_nuls(chunk, chunk + size);
		check_size(name, text->len + size);
		g_string_append_len(text, chunk, size);
	}
	/* Only a snapshot shows whether they have cut a line in two. */
	if (size > 0 || (nr_nuls && !strstr(text->str, KST_SNAPSHOT_BEGIN " ")))
		die("%s holds NUL bytes; unpack it, or save it as UTF-8 text", name);
	if (size < 0)
		die("cannot read %s: %s; name a readable file", name, strerror(errno));
	close(fd);

	if (!strncmp(text->str, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		g_string_erase(text, 0, strlen(BYTE_ORDER_MARK));
	return g_string_free(text, false);
}
