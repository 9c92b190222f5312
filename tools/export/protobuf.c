// SPDX-License-Identifier: GPL-2.0
/* Messages are written as they go, with nanopb's encoders, so that none is ever in memory whole. */
#include <pb_encode.h>

#include "export/export.h"

static bool append(pb_ostream_t *stream, const pb_byte_t *bytes, size_t count)
{
	g_string_append_len(stream->state, (const char *)bytes, (gssize)count);
	return true;
}

static pb_ostream_t begin_field(GString *out, pb_wire_type_t type, guint field)
{
	pb_ostream_t stream = { append, out, SIZE_MAX };

	pb_encode_tag(&stream, type, field);
	return stream;
}

void put_number(GString *out, guint field, u64 value)
{
	pb_ostream_t stream = begin_field(out, PB_WT_VARINT, field);

	pb_encode_varint(&stream, value);
}

void put_fixed(GString *out, guint field, u64 value)
{
	pb_ostream_t stream = begin_field(out, PB_WT_64BIT, field);

	pb_encode_fixed64(&stream, &value);
}

void put_text(GString *out, guint field, const char *text)
{
	pb_ostream_t stream = begin_field(out, PB_WT_STRING, field);

	pb_encode_string(&stream, (const pb_byte_t *)text, strlen(text));
}

void close_message(GString *out, guint field, size_t start)
{
	pb_byte_t head[20];
	pb_ostream_t stream = pb_ostream_from_buffer(head, sizeof(head));

	pb_encode_tag(&stream, PB_WT_STRING, field);
	pb_encode_varint(&stream, out->len - start);
	g_string_insert_len(out, (gssize)start, (char *)head, (gssize)stream.bytes_written);
}

u64 number_of(GHashTable *numbers, const char *text, bool *is_new)
{
	size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, text));

	*is_new = !number;
	if (!number) {
		number = g_hash_table_size(numbers) + 1;
		g_hash_table_insert(numbers, (void *)intern(text), GSIZE_TO_POINTER(number));
	}
	return number;
}
