// SPDX-License-Identifier: GPL-2.0
/* The snapshot's samples, and the build ids of the kernel code that they fell in. */
#include <linux/fs.h>
#include <linux/module.h>

#include "kstack/sampled.h"
#include "view.h"

#define NONE "-"
#define VMLINUX "vmlinux"
#define OBJECT_NAME_LEN 64
#define NOTES_SIZE SZ_4K

struct object {
	char name[OBJECT_NAME_LEN];
	char build_id[KST_BUILD_ID_LEN];
} __aligned(sizeof(u64));

#define OBJECT_SHAPE ((struct kst_shape){ .keys = sizeof(struct object) / sizeof(u64) })

/* Whether the sample's address is in kernel code that is still the same. */
static bool has_symbol(const struct kst_view *view, const struct kst_sample_entry *sample)
{
	return kst_kind_context(sample->kind) != KST_IN_USER &&
	       !kst_stack_is_retired(view->stacks, kst_place_stack(sample->place)) &&
	       kst_function_at(sample->ip).size;
}

/* Leaves "name+offset/size" in @symbol, and returns the name of its module, or of the kernel. */
static const char *locate(unsigned long address, char *symbol)
{
	char *module = symbol + 2 * KST_SYMBOL_LEN;
	struct kst_span span = kst_symbol_at(address, symbol, KST_SYMBOL_LEN, module);

	snprintf(symbol + strlen(symbol), KST_SYMBOL_LEN, "+%#lx/%#lx", address - span.start,
		 span.size);
	return *module ? module : VMLINUX;
}

static void show_sample(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct kst_sample_entry *sample = item;

	seq_printf(out, "%u %u %s %s %s %s %llu %llu %llx ", kst_place_row(sample->place),
		   kst_place_stack(sample->place),
		   view->sampled.source[kst_kind_source(sample->kind)].name,
		   kst_bucket_name(kst_place_bucket(sample->place)),
		   kst_context_name(kst_kind_context(sample->kind)),
		   kst_irqs_name(kst_kind_irqs(sample->kind)), sample->count, sample->weight,
		   sample->ip);
	if (has_symbol(view, sample))
		seq_printf(out, "%s %s", locate(sample->ip, view->buffer), view->buffer);
	else
		seq_puts(out, NONE " " NONE);
	seq_printf(out, " %u %s", kst_place_user(sample->place),
		   kst_view_name(view, sample->place, sample->detail)->text);
}

const struct kst_section kst_samples_section = {
	.name = "samples",
	.needs = KST_VIEW_ROWS | BIT(KST_SAMPLES),
	.columns = KST_SAMPLE_COLUMNS(KST_COLUMN_NAME),
	.show = show_sample,
};

static int list_functions(struct kst_view *view, struct kst_list *starts)
{
	const struct kst_list *samples = &view->entries[KST_SAMPLES];
	const struct kst_sample_entry *sample;

	if (!samples->item_size)
		return -ENODATA;
	if (kst_list_init(starts, sizeof(u64), samples->count))
		return -ENOMEM;
	kst_list_for_each(sample, samples)
		if (has_symbol(view, sample))
			*(u64 *)kst_list_add(starts) = kst_function_at(sample->ip).start;
	kst_list_merge(starts, (struct kst_shape){ .keys = 1 });
	return 0;
}

/* The kernel exports neither its build id nor a module's, except through sysfs. */
static ssize_t read_notes(const char *object, char *buffer)
{
	struct file *file;
	loff_t position = 0;
	ssize_t size;

	if (!strcmp(object, VMLINUX))
		strscpy(buffer, "/sys/kernel/notes", NOTES_SIZE);
	else
		snprintf(buffer, NOTES_SIZE, "/sys/module/%s/notes/.note.gnu.build-id", object);
	file = filp_open(buffer, O_RDONLY, 0);
	if (IS_ERR(file))
		return PTR_ERR(file);
	size = kernel_read(file, buffer, NOTES_SIZE, &position);
	filp_close(file, NULL);
	return size;
}

/* An object may lack an id, but not for want of memory. */
static int read_build_ids(struct kst_view *view, struct kst_list *objects)
{
	struct object *object;

	kst_list_for_each(object, objects) {
		ssize_t size = read_notes(object->name, view->buffer);

		if (size == -ENOMEM)
			return -ENOMEM;
		strscpy(object->build_id, NONE, sizeof(object->build_id));
		kst_build_id(object->build_id, view->buffer, size);
	}
	return 0;
}

static int list_objects(struct kst_view *view, struct kst_list *lines)
{
	struct kst_list starts = {};
	const u64 *start;
	int err;

	err = list_functions(view, &starts) ?:
		      kst_list_init(lines, sizeof(struct object), starts.count);
	if (!err) {
		kst_list_for_each(start, &starts)
			strscpy(kst_list_add(lines), locate(*start, view->buffer), OBJECT_NAME_LEN);
		kst_list_merge(lines, OBJECT_SHAPE);
	}
	kst_free(starts.items);
	return err ?: read_build_ids(view, lines);
}

static void show_object(struct seq_file *out, struct kst_view *view, const void *item)
{
	const struct object *object = item;

	seq_printf(out, "%s %s", object->name, object->build_id);
}

const struct kst_section kst_objects_section = {
	.name = "objects",
	.needs = KST_VIEW_ROWS | BIT(KST_SAMPLES),
	.columns = KST_OBJECT_COLUMNS(KST_COLUMN_NAME),
	.list = list_objects,
	.show = show_object,
};
