// SPDX-License-Identifier: GPL-2.0
/*
 * kstall annotate: shows a function's samples beside its instructions. A sample is placed by its
 * offset into the function, so KASLR and a module's load address don't matter.
 */
#include "annotate/annotate.h"
#include "cli/command.h"
#include "recording/recording.h"
#include "symbols/symbols.h"
#include "util/json.h"

/* KASLR moves the kernel by whole pages. */
#define PAGE_MASK 0xfff

/* Samples at one address of a function, as it was loaded. */
struct hit {
	const struct sample *sample;
	u64 start;
	u64 offset;
	u64 size; /* up to the next symbol */
	const struct user_file *file; /* for user code, whose start is an offset into it */
};

/* What the worker is to list. */
struct order {
	struct elf_file *binary;
	const char *build_id; /* that it must have, or NULL */
	const struct hit *hit;
	const char *name;
	bool given; /* by --binary */
};

static bool read_hit(struct hit *hit, const struct sample *sample, const char *name)
{
	char *rest;

	if (!g_str_has_prefix(sample->symbol, name) || sample->symbol[strlen(name)] != '+')
		return false;
	hit->sample = sample;
	hit->file = NULL;
	hit->offset = g_ascii_strtoull(sample->symbol + strlen(name) + 1, &rest, 16);
	hit->size = *rest == '/' ? g_ascii_strtoull(rest + 1, NULL, 16) : 0;
	hit->start = sample->ip - hit->offset;
	return hit->offset < hit->size;
}

static bool read_user_hit(struct hit *hit, const struct sample *sample, const char *name)
{
	const struct user_function *function;
	struct user_frame leaf;

	if (sample->context != KST_IN_USER || !sample->user || !sample->user->sound_depth)
		return false;
	leaf = user_frame_at(sample->user, 0, sample_leaf(sample));
	function = user_function_at(leaf);
	*hit = (struct hit){ sample, function->start, leaf.offset - function->start, function->size,
			     leaf.file };
	return hit->offset < hit->size && !strcmp(function->name, name);
}

static GArray *find_hits(const struct recording *recording, const char *event, const char *name)
{
	GArray *hits = arena_array(sizeof(struct hit));
	struct hit hit;

	for_each_row(const struct sample, sample, recording->samples)
		if (sample->event == event &&
		    (read_hit(&hit, sample, name) || read_user_hit(&hit, sample, name)))
			g_array_append_val(hits, hit);
	if (!hits->len)
		die("no sample fell in a function '%s'; %s", name,
		    "'kstall report --view functions' lists those that have some");
	return hits;
}

struct candidate {
	struct sum sum;
	const struct hit *hit;
};

/* A hit in the hottest of the functions that share the name. */
static const struct hit *choose_function(const GArray *hits, const char *name)
{
	struct groups functions = {};
	struct candidate *function;
	const GPtrArray *ranked;

	for_each_row(const struct hit, hit, hits) {
		function = groups_add(&functions, sizeof(*function),
				      text_of("%llx %p", hit->start, hit->file),
				      hit->sample->weight);
		function->hit = hit;
	}
	ranked = groups_rank(&functions);
	function = ranked->pdata[0];
	if (ranked->len > 1)
		note("%u functions called %s have samples; this is the hottest", ranked->len, name);
	return function->hit;
}

static const char *build_id_in(const struct recording *recording, const char *name)
{
	for_each_row(const struct object, object, recording->objects)
		if (!strcmp(object->name, name))
			return object->build_id;
	return NULL;
}

/* Where distributions and 'make install' leave the file. */
static const char *find_binary(const struct recording *recording, const char *object,
			       const char *id)
{
	const char *release = status_get(recording->status, "kernel") ?: "";
	bool is_kernel = !strcmp(object, "vmlinux");
	const char *const paths[] = {
		id && strlen(id) > 2 ?
			text_of("/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2) :
			"",
		is_kernel ? text_of("/usr/lib/debug/boot/vmlinux-%s", release) : "",
		is_kernel ? text_of("/lib/modules/%s/build/vmlinux", release) : "",
		is_kernel ? object : text_of("%s.ko", object),
	};

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		if (!access(paths[i], R_OK))
			return paths[i];
	die("cannot find %s of Linux %s; give it with --binary", paths[ARRAY_SIZE(paths) - 1],
	    release);
}

static struct order order_for(const struct recording *recording, const struct hit *hit,
			      const char *name, const char *given)
{
	const char *object = hit->file ? hit->file->path : hit->sample->object;
	const char *build_id = hit->file ? hit->file->build_id : build_id_in(recording, object);
	const char *found = given || hit->file ? NULL : find_binary(recording, object, build_id);
	struct order order = { NULL, build_id, hit, name, given };

	if (!given && !found && *object != '/')
		die("the code of %s is in no file; annotate its callers instead", object);
	order.binary = given || found ? elf_file_open("", given ?: found, "check --binary") :
					elf_file_open(sysroot, object, "check --binary");
	if (!order.build_id)
		note("the recording has no build id for %s, so %s is taken on trust", object,
		     order.binary->path);
	return order;
}

/* Among functions of one name, it is the largest that fits, at the same place in its page. */
static struct code_range find_range(const struct elf_file *binary, const struct hit *hit,
				    const char *name)
{
	struct code_range best = {};
	bool ambiguous = false;
	GElf_Shdr header;

	for_each_row(const struct extent, symbol,
		     elf_add_symbols(binary->elf, arena_array(sizeof(struct extent)), false)) {
		const char *section = elf_code_section(binary->elf, symbol->section, &header);

		if (!section || strcmp(symbol->name, name) != 0 || symbol->size > hit->size ||
		    (binary->header.e_type != ET_REL && (symbol->start ^ hit->start) & PAGE_MASK))
			continue;
		if (best.section && symbol->size <= best.size) {
			ambiguous |= symbol->size == best.size;
			continue;
		}
		best = (struct code_range){ section, symbol->start, symbol->size };
		ambiguous = false;
	}
	if (!best.section)
		die("%s has no function %s like the one that ran; give that binary, unstripped",
		    binary->path, name);
	if (ambiguous)
		die("%s has several functions %s of one size; annotate their callers instead",
		    binary->path, name);
	/* Assembly code can lack a size. */
	best.size = best.size ?: hit->size;
	return best;
}

static struct code_range find_user_range(const struct elf_file *binary, const struct hit *hit)
{
	GElf_Shdr header;

	for (size_t i = 1; elf_getscn(binary->elf, i); i++) {
		const char *name = elf_code_section(binary->elf, i, &header);

		if (name && header.sh_type == SHT_PROGBITS &&
		    hit->start - header.sh_offset < header.sh_size)
			return (struct code_range){ name,
						    header.sh_addr + hit->start - header.sh_offset,
						    hit->size };
	}
	die("%s has no code at the offset %#llx; give the program itself, not its debug file",
	    binary->path, hit->start);
}

static void list_function(void *data, const GString *request, GString *reply)
{
	const struct order *order = data;
	struct elf_file *binary = order->binary;
	const struct hit *hit = order->hit;
	struct listing *listing;
	const char *build_id;

	if (!elf_file_parse(binary))
		die("%s is not an ELF file; give vmlinux, not vmlinuz, and decompress a module",
		    binary->path);
	build_id = build_id_of(binary->elf) ?: "none";
	if (order->build_id && g_ascii_strcasecmp(build_id, order->build_id))
		die("%s has the build id %s, but the recording has %s; give the binary that ran",
		    binary->path, build_id, order->build_id);
	if (hit->file) {
		listing = listing_new(binary, find_user_range(binary, hit), false);
		lines_locate(listing, binary, order->given ? binary->path : hit->file->path,
			     hit->start);
	} else {
		listing = listing_new(binary, find_range(binary, hit, order->name), true);
	}
	listing_pack(listing, reply);
}

static int run_annotate(const struct options *options)
{
	const char *path = options->operands[0], *name = options->operands[1];
	struct recording *recording = recording_open(path);
	const char *event = samples_event(recording, options->event);
	GArray *hits = find_hits(recording, event, name);
	const struct hit *chosen = choose_function(hits, name);
	struct order order = order_for(recording, chosen, name, options->binary);
	struct elf_file *binary = order.binary;
	GString *reply = worker_run_or_die(binary->path, binary->fd, list_function, &order);
	struct listing *listing = listing_unpack(binary, reply);

	lines_add_sources(listing, binary);
	for_each_row(const struct hit, hit, hits) {
		if (hit->file != chosen->file || hit->start != chosen->start)
			continue;
		listing_add(listing, listing->range.address + hit->offset, hit->sample->weight,
			    hit->sample->irqs == KST_IRQS_HELD_BACK);
		listing->nr_samples += hit->sample->count;
	}
	if (options->json)
		json_in_object(NULL)
			listing_print_json(listing, name, cleaned(binary->path), event);
	else
		listing_print(listing, name, cleaned(binary->path), event);
	return 0;
}

const struct command annotate_command = {
	.name = "annotate",
	.summary = "show a function's samples beside its instructions",
	.usage = "FILE SYMBOL [OPTIONS]",
	.description =
		"Disassembles a function of the kernel, a module or a program with objdump, and\n"
		"gives each instruction its share of the samples, and its source line where\n"
		"there is debug information. The binary must have the build id that ran.",
	.example = "kstall annotate run.kstall folio_referenced_one --binary vmlinux",
	.options = NARROW_OPTIONS | TAKES(SYSROOT) | TAKES(EVENT) | TAKES(BINARY) | TAKES(JSON),
	.operand = "a recording and a function's name",
	.nr_operands = 2,
	.run = run_annotate,
};
