// SPDX-License-Identifier: GPL-2.0
#include "symbols/symbols.h"

#define MAX_MINI_BYTES (256 << 20)
#define MAX_INLINED 64
#define INLINE_SECONDS 30
#define MAX_INLINERS 32
/* For all files together. */
#define TOTAL_SECONDS 300
#define TOTAL_MIB 1024
#define USED_UP "other files have used up the limit of 300 s or 1024 MiB"

/* On x86, glibc gives no size to its loader's entry and its way back from a signal handler. */
static void give_size(const char *name, GElf_Addr *start, GElf_Xword *size)
{
	static const struct {
		const char *name;
		int before;
		int bytes;
	} known[] = { { "__restore_rt", 1, 10 }, { "_start", 0, 8 }, { "_dl_start_user", 0, 48 } };

	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		if (!strcmp(name, known[i].name)) {
			*start -= known[i].before;
			*size = known[i].bytes;
		}
	}
}

static int compare_symbols(const void *a, const void *b)
{
	const struct symbol *left = a, *right = b;

	return larger_first(right->start, left->start) ?: right->rank - left->rank;
}

/* The build id, then each symbol's start, size and name, with a NUL after each text. */
void symbols_reply(GString *reply, const char *build_id, GArray *symbols)
{
	g_array_sort(symbols, compare_symbols);
	g_string_append_c(g_string_append(reply, build_id ?: ""), '\0');
	for_each_row(const struct symbol, symbol, symbols) {
		g_string_append_len(reply, (const char *)symbol, offsetof(struct symbol, name));
		g_string_append_len(reply, symbol->name,
				    (gssize)strnlen(symbol->name, NAME_MAX_BYTES));
		g_string_append_c(reply, '\0');
	}
}

/* The names stay in @reply. */
static void take_reply(struct binary *binary, const GString *reply)
{
	const char *at = reply->str, *end = at + reply->len;
	struct symbol symbol = {};

	if (!binary->build_id && text_matches(at, "[0-9a-f]{2,128}"))
		binary->build_id = g_strdup(at);
	binary->symbols = g_array_new(false, false, sizeof(struct symbol));
	for (at += strlen(at) + 1; end - at > (long)offsetof(struct symbol, name);
	     at = symbol.name + strlen(symbol.name) + 1) {
		memcpy(&symbol, at, offsetof(struct symbol, name));
		symbol.name = at + offsetof(struct symbol, name);
		if (*symbol.name)
			g_array_append_val(binary->symbols, symbol);
	}
}

bool symbols_read_by(struct binary *binary, int fd, job_fn *job, void *data)
{
	static gint64 spent_us;
	static u64 spent_bytes;
	GString *reply;

	if (spent_us > (gint64)TOTAL_SECONDS * G_USEC_PER_SEC || spent_bytes >> 20 >= TOTAL_MIB) {
		binary_give_up(binary, USED_UP);
		return false;
	}
	spent_us -= g_get_monotonic_time();
	reply = worker_run(fd, job, data);
	spent_us += g_get_monotonic_time();
	if (!reply) {
		binary_give_up(binary, worker_failure);
		return false;
	}
	spent_bytes += reply->len;
	if (reply->len)
		take_reply(binary, reply);
	binary->names = reply;
	return binary->symbols;
}

/* Of read, __read and __GI___libc_read, programmers know the first. */
static int rank_of(const char *name, const GElf_Sym *symbol)
{
	size_t underscores = 0;

	while (underscores < 9 && name[underscores] == '_')
		underscores++;
	return (int)underscores * 2000 + (GELF_ST_BIND(symbol->st_info) == STB_LOCAL) * 1000 +
	       (int)strnlen(name, 999);
}

/* libdwfl unpacks MiniDebugInfo until it runs out of memory, and then does without. */
static int load_table(struct binary *binary)
{
	int count;

	if (elf_section_named(binary->elf, ".gnu_debugdata"))
		worker_limit_memory(MAX_MINI_BYTES);
	errno = 0;
	count = dwfl_module_getsymtab(binary->module);
	if (errno == ENOMEM)
		note("the symbols of %s need more memory than a parser may have", binary->path);
	worker_limit_memory(0);
	return count;
}

/* It has no binary unless @address is in writable data, above the code. */
static struct spot data_spot(struct binary *binary, u64 address)
{
	const GElf_Phdr *code = NULL;

	address -= binary->bias;
	for_each_row(const GElf_Phdr, segment, binary->segments) {
		code = segment->p_flags & PF_X ? segment : code;
		if (code && segment->p_flags & PF_W &&
		    address - segment->p_vaddr < segment->p_memsz)
			return (struct spot){ binary, DATA_OFFSET | (address - code->p_vaddr +
								     code->p_offset) };
	}
	return (struct spot){};
}

/* libdwfl's own search reads the whole table for each address. */
static void read_table(void *data, const GString *request, GString *reply)
{
	g_autoptr(GArray) symbols = g_array_new(false, false, sizeof(struct symbol));
	struct binary *binary = data;
	Dwfl_Module *module = binary_module(binary);
	int count = module ? load_table(binary) : 0;

	for (int i = 1; i < count; i++) {
		struct spot spot;
		GElf_Word section;
		GElf_Addr start;
		GElf_Sym entry;
		const char *name =
			dwfl_module_getsym_info(module, i, &entry, &start, &section, NULL, NULL);

		if (name && !entry.st_size)
			give_size(name, &start, &entry.st_size);
		if (!name || !entry.st_size || section == SHN_UNDEF ||
		    GELF_ST_TYPE(entry.st_info) == STT_TLS)
			continue;
		if (GELF_ST_TYPE(entry.st_info) == STT_OBJECT)
			spot = data_spot(binary, start);
		else
			spot = binary_spot(start);
		if (spot.binary)
			add_row(symbols, struct symbol, spot.offset, entry.st_size, name,
				rank_of(name, &entry));
	}
	if (module)
		symbols_reply(reply, binary->build_id, symbols);
}

bool symbols_read(struct binary *binary)
{
	if (!binary->names && binary_is_readable(binary))
		symbols_read_by(binary, binary->fd, read_table, binary);
	return binary->symbols;
}

const struct symbol *symbol_at(struct spot spot)
{
	const struct symbol *symbol =
		symbols_read(spot.binary) ? row_up_to(spot.binary->symbols, spot.offset) : NULL;

	return symbol && spot.offset - symbol->start < symbol->size ? symbol : NULL;
}

/* Each name ends a line, and so does the empty first one unless the file has no DWARF. */
static void list_inlined(void *binary, const GString *request, GString *reply)
{
	u64 address = binary_address(binary, *(u64 *)request->str);

	if (!debuginfo_has_dwarf(binary))
		return;
	g_string_append_c(reply, '\n');
	scopes_list_inlined(binary, address, reply);
}

/* A worker for each file keeps what it has parsed. Only so many live at once. */
static struct worker *inliner_of(struct binary *binary)
{
	static GQueue served = G_QUEUE_INIT;

	if (binary->inliner)
		return binary->inliner;
	if (served.length == MAX_INLINERS)
		g_clear_pointer((struct worker **)g_queue_pop_head(&served), worker_free);
	g_queue_push_tail(&served, &binary->inliner);
	binary->inliner = worker_new(list_inlined, binary, INLINE_SECONDS);
	worker_share(binary->inliner, binary->fd);
	return binary->inliner;
}

void symbols_inlined_at(struct spot spot, GString *text)
{
	struct binary *binary = spot.binary;
	g_autoptr(GString) reply = NULL;
	char *cursor, *name;

	if (!binary_is_readable(binary) || binary->has_no_inlined)
		return;
	reply = worker_ask(inliner_of(binary), &spot.offset, sizeof(spot.offset));
	if (!reply)
		note("no inlined functions from %s: %s", binary->path, worker_failure);
	binary->has_no_inlined = !reply || !reply->len;
	cursor = binary->has_no_inlined ? NULL : reply->str + 1;
	for (int i = 0; i < MAX_INLINED && (name = strsep(&cursor, "\n")) && *name; i++) {
		g_autofree char *shown = symbol_display(name);

		say(text, ";%s", shown);
	}
}
