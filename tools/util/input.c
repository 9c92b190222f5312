// SPDX-License-Identifier: GPL-2.0
#include <archive.h>
#include <kstall/snapshot.h>

#include "util/util.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define CHUNK_BYTES (1 << 16)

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

static G_GNUC_NORETURN void die_of_reading(const char *name, struct archive *reader)
{
	int error = archive_errno(reader);

	if (error > 0 && error != EILSEQ)
		die("cannot read %s: %s; name a readable file", name, strerror(error));
	die("cannot unpack %s: %s; copy it again", name,
	    archive_error_string(reader) ?: "it is cut off");
}

/* It gives the bytes of @fd, unpacked if they are compressed. */
static struct archive *open_reader(const char *name, int fd)
{
	struct archive *reader = archive_read_new();
	struct archive_entry *entry;

	archive_read_support_filter_gzip(reader);
	archive_read_support_filter_xz(reader);
	archive_read_support_filter_zstd(reader);
	archive_read_support_format_raw(reader);
	archive_read_support_format_empty(reader);
	if (archive_read_open_fd(reader, fd, CHUNK_BYTES) < 0 ||
	    archive_read_next_header(reader, &entry) < 0)
		die_of_reading(name, reader);
	return reader;
}

char *input_read(const char *path)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	const char *name = input_name(path);
	struct archive *reader;
	char chunk[CHUNK_BYTES];
	struct stat info;
	size_t nr_nuls = 0;
	GString *text;
	ssize_t size = 0;

	if (fd < 0 || fstat(fd, &info))
		die("cannot open %s: %s; check the file's name and owner", name, strerror(errno));
	input_is(name);
	check_size(name, info.st_size);

	reader = open_reader(name, fd);
	text = g_string_sized_new(info.st_size);
	while (archive_format(reader) == ARCHIVE_FORMAT_RAW &&
	       nr_nuls <= (text->len + sizeof(chunk)) / 4 &&
	       (size = archive_read_data(reader, chunk, sizeof(chunk))) > 0) {
		nr_nuls += replace_nuls(chunk, chunk + size);
		check_size(name, text->len + size);
		g_string_append_len(text, chunk, size);
	}
	if (size < 0)
		die_of_reading(name, reader);
	/* Only a snapshot shows whether they have cut a line in two. */
	if (size > 0 || (nr_nuls && !strstr(text->str, KST_SNAPSHOT_BEGIN " ")))
		die("%s holds NUL bytes; give UTF-8 text, plain or packed by gzip, xz or zstd",
		    name);
	archive_read_free(reader);
	close(fd);

	if (!strncmp(text->str, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		g_string_erase(text, 0, strlen(BYTE_ORDER_MARK));
	return g_string_free(text, false);
}
