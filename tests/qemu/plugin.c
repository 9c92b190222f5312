// SPDX-License-Identifier: GPL-2.0
/*
 * A QEMU plugin that counts, for each instruction of the guest's kernel, how often it ran, and how
 * often it wrote to a cache line that another CPU had written last. The plant "mark" starts and
 * stops it. Each stop writes lines of "ADDRESS RUNS HANDOVERS" to the next of DIR/1, DIR/2 and so on.
 *
 * The guest's CPUs must take turns on one host thread.
 */
#include <glib.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define LINE_BYTES 64
#define INLINE_ADD 0
#define NO_REGISTERS 0
#define READS_AND_WRITES 3

/* Debian does not ship the header. This is version 1 of the interface. */
typedef void translate_fn(uint64_t id, void *block);
typedef void run_fn(unsigned int cpu, void *data);
typedef void access_fn(unsigned int cpu, uint32_t kind, uint64_t address, void *data);

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, translate_fn *call);
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t nth);
uint64_t qemu_plugin_insn_vaddr(const void *insn);
size_t qemu_plugin_insn_size(const void *insn);
const void *qemu_plugin_insn_data(const void *insn);
_Bool qemu_plugin_mem_is_store(uint32_t kind);
void qemu_plugin_register_vcpu_insn_exec_inline(void *insn, int op, void *counter, uint64_t by);
void qemu_plugin_register_vcpu_insn_exec_cb(void *insn, run_fn *call, int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(void *insn, access_fn *call, int flags, int rw, void *data);
int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);

int qemu_plugin_version = 1;

struct counts {
	uint64_t runs;
	uint64_t handovers;
};

static GHashTable *by_address; /* of struct counts */
static GHashTable *writers; /* by line, one more than the CPU */
static const char *directory;
static unsigned int nr_marks;

static void on_access(unsigned int cpu, uint32_t kind, uint64_t address, void *data)
{
	void *line = GSIZE_TO_POINTER(address / LINE_BYTES), *self = GUINT_TO_POINTER(cpu + 1);
	struct counts *counts = data;
	void *last;

	if (nr_marks % 2 == 0 || !qemu_plugin_mem_is_store(kind))
		return;
	last = g_hash_table_lookup(writers, line);
	if (last == self)
		return;
	counts->handovers += !!last;
	g_hash_table_insert(writers, line, self);
}

static void flush(void *address, void *value, void *out)
{
	struct counts *counts = value;

	if (out && counts->runs)
		fprintf(out, "%lx %lu %lu\n", (uint64_t)address, counts->runs, counts->handovers);
	*counts = (struct counts){};
}

static void on_mark(unsigned int cpu, void *unused)
{
	g_autofree char *path = g_strdup_printf("%s/%u", directory, ++nr_marks / 2);
	FILE *out = nr_marks % 2 ? NULL : fopen(path, "w");

	g_hash_table_foreach(by_address, flush, out);
	g_hash_table_remove_all(writers);
	if (out)
		fclose(out);
}

/* See plant_mark(). */
static gboolean is_mark(const void *insn)
{
	size_t size = qemu_plugin_insn_size(insn);
	const void *code = qemu_plugin_insn_data(insn);

	return (size == 7 && !memcmp(code, "\x0f\x1f\x80kst!", size)) ||
	       (size == 4 && !memcmp(code, "\x7f\x6e\x8d\xd2", size));
}

static void on_translate(uint64_t id, void *block)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		void *insn = qemu_plugin_tb_get_insn(block, i);
		int64_t address = (int64_t)qemu_plugin_insn_vaddr(insn);
		struct counts *counts = g_hash_table_lookup(by_address, GSIZE_TO_POINTER(address));

		if (address >= 0)
			return;
		if (!counts) {
			counts = g_new0(struct counts, 1);
			g_hash_table_insert(by_address, GSIZE_TO_POINTER(address), counts);
		}
		qemu_plugin_register_vcpu_insn_exec_inline(insn, INLINE_ADD, &counts->runs, 1);
		qemu_plugin_register_vcpu_mem_cb(insn, on_access, NO_REGISTERS, READS_AND_WRITES,
						 counts);
		if (is_mark(insn))
			qemu_plugin_register_vcpu_insn_exec_cb(insn, on_mark, NO_REGISTERS, NULL);
	}
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
	if (argc != 1 || !g_str_has_prefix(argv[0], "out="))
		return -1;
	directory = g_strdup(argv[0] + strlen("out="));
	by_address = g_hash_table_new(NULL, NULL);
	writers = g_hash_table_new(NULL, NULL);
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
	return 0;
}
