// SPDX-License-Identifier: GPL-2.0
/* The files in debugfs. All are read-only, so that they work under lockdown. */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/slab.h>

#include <kstall/snapshot.h>

#include "base/context.h"
#include "control/freeze.h"
#include "debugfs.h"
#include "settings/settings.h"
#include "view.h"

static const struct kst_section *const tables[] = {
#define KST_TABLE(name) &kst_##name##_table,
#define KST_SECTION(...)
#include <tables/tables.h>
};

static const struct kst_section *const snapshot[] = {
#define KST_TABLE(...)
#define KST_SECTION(name) &kst_##name##_section,
#include <tables/tables.h>
};

/* A snapshot of what a listener has heard of. */
static const struct kst_section *const excerpt[] = {
	&kst_status_section, &kst_used_stacks_section, &kst_alarms_section,
	&kst_names_section,  &kst_timeline_section,
};

struct part {
	const struct kst_section *section;
	struct kst_list lines;
	u32 checksum; /* of the lines that have been read */
};

/* A file is read in records: each part's heading, then its lines, and the snapshot's end. */
struct reader {
	struct kst_view view;
	bool is_snapshot;
	bool has_checksums;
	/* For "frozen", which is prepared when it is read. */
	struct mutex preparing;
	bool is_prepared;
	int err;
	unsigned int nr_parts;
	struct part parts[ARRAY_SIZE(snapshot)];
	/* The record at hand: 0 is the heading. */
	unsigned int part;
	size_t record;
};

static struct dentry *directory;

static void *reader_start(struct seq_file *out, loff_t *position)
{
	struct reader *reader = out->private;

	reader->record = *position;
	for (reader->part = 0; reader->part < reader->nr_parts; reader->part++) {
		size_t records = 1 + reader->parts[reader->part].lines.count;

		if (reader->record < records)
			return reader;
		reader->record -= records;
	}
	return reader->is_snapshot && !reader->record ? reader : NULL;
}

static void *reader_next(struct seq_file *out, void *record, loff_t *position)
{
	++*position;
	cond_resched();
	return reader_start(out, position);
}

static void reader_stop(struct seq_file *out, void *record)
{
}

static void show_columns(struct seq_file *out, const char *columns)
{
	const char *star = strchrnul(columns, '*');
	const char *rest = strchrnul(star, ' ');

	seq_printf(out, "#%.*s", (int)(star - columns), columns);
	for (int i = 0; *star && i < KST_NR_BUCKETS; i++)
		seq_printf(out, "%s%s%.*s", i ? " " : "", kst_bucket_name(i),
			   (int)(rest - star - 1), star + 1);
	seq_puts(out, rest);
}

/* Ends the line that starts at @start. One that did not fit is shown again. */
static void end_line(struct seq_file *out, struct reader *reader, size_t start)
{
	struct part *part = &reader->parts[reader->part];

	seq_putc(out, '\n');
	if (reader->has_checksums && !seq_has_overflowed(out))
		part->checksum =
			kst_checksum_line(part->checksum, out->buf + start, out->count - start);
}

static void show_heading(struct seq_file *out, struct reader *reader)
{
	const struct kst_section *section = reader->parts[reader->part].section;
	size_t start;

	if (reader->is_snapshot && !reader->part)
		seq_printf(out, KST_SNAPSHOT_BEGIN " %d\n", KST_SNAPSHOT_VERSION);
	if (reader->is_snapshot)
		seq_printf(out, "[%s]\n", section->name);
	start = out->count;
	reader->parts[reader->part].checksum = KST_CHECKSUM_START;
	if (section->columns) {
		show_columns(out, section->columns);
		end_line(out, reader, start);
	}
}

static void show_end(struct seq_file *out, const struct reader *reader)
{
	size_t lines = 0;

	for (unsigned int i = 0; i < reader->nr_parts; i++)
		lines += 1 + !!reader->parts[i].section->columns + reader->parts[i].lines.count;
	if (reader->has_checksums) {
		seq_puts(out, "[" KST_CHECKSUMS "]\n#" KST_CHECKSUM_COLUMNS "\n");
		for (unsigned int i = 0; i < reader->nr_parts; i++)
			seq_printf(out, "%s %08x\n", reader->parts[i].section->name,
				   reader->parts[i].checksum);
		lines += 2 + reader->nr_parts;
	}
	seq_printf(out, KST_SNAPSHOT_END " %zu\n", lines);
}

static int reader_show(struct seq_file *out, void *record)
{
	struct reader *reader = record;

	if (reader->part == reader->nr_parts) {
		show_end(out, reader);
	} else if (!reader->record) {
		show_heading(out, reader);
	} else {
		const struct part *part = &reader->parts[reader->part];
		size_t start = out->count;

		part->section->show(out, &reader->view,
				    kst_list_item(&part->lines, reader->record - 1));
		end_line(out, reader, start);
	}
	return 0;
}

static const struct seq_operations reader_ops = {
	.start = reader_start,
	.next = reader_next,
	.stop = reader_stop,
	.show = reader_show,
};

static int reader_release(struct inode *inode, struct file *file)
{
	struct reader *reader = ((struct seq_file *)file->private_data)->private;

	for (unsigned int i = 0; i < ARRAY_SIZE(reader->parts); i++)
		if (!reader->parts[i].lines.is_borrowed)
			kst_free(reader->parts[i].lines.items);
	kst_view_free(&reader->view);
	return seq_release_private(inode, file);
}

static int list_lines(const struct kst_section *section, struct kst_view *view,
		      struct kst_list *lines)
{
	if (section->list)
		return section->list(view, lines);
	return kst_list_copy(lines, &view->entries[__ffs(section->needs)]);
}

static int prepare(struct reader *reader, const struct kst_section *const *sections, size_t count)
{
	unsigned long needs = 0;
	int err;

	for (size_t i = 0; i < count; i++)
		needs |= sections[i]->needs;
	err = kst_view_take(&reader->view, needs);
	if (err)
		return err;

	for (size_t i = 0; i < count; i++) {
		struct part *part = &reader->parts[reader->nr_parts];

		part->section = sections[i];
		err = list_lines(sections[i], &reader->view, &part->lines);
		if (err && err != -ENODATA)
			return err;
		reader->nr_parts += !err || !reader->is_snapshot;
	}
	return 0;
}

static int reader_open(struct inode *inode, struct file *file)
{
	struct reader *reader = __seq_open_private(file, &reader_ops, sizeof(*reader));
	const struct kst_section *table = inode->i_private;
	int err;

	if (!reader)
		return -ENOMEM;
	reader->has_checksums = inode->i_private == snapshot;
	reader->is_snapshot = inode->i_private == snapshot || inode->i_private == excerpt;
	if (inode->i_private == snapshot)
		err = prepare(reader, snapshot, ARRAY_SIZE(snapshot));
	else if (inode->i_private == excerpt)
		err = prepare(reader, excerpt, ARRAY_SIZE(excerpt));
	else
		err = prepare(reader, &table, 1);
	if (err)
		reader_release(inode, file);
	return err;
}

static const struct file_operations reader_fops = {
	.owner = THIS_MODULE,
	.open = reader_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = reader_release,
};

static int frozen_open(struct inode *inode, struct file *file)
{
	struct reader *reader = __seq_open_private(file, &reader_ops, sizeof(*reader));

	if (!reader)
		return -ENOMEM;
	mutex_init(&reader->preparing);
	return nonseekable_open(inode, file);
}

static bool must_wait(const struct reader *reader)
{
	bool waits;

	mutex_lock(&kst_mutex);
	waits = !READ_ONCE(reader->is_prepared) && kst_freeze_is_awaited();
	mutex_unlock(&kst_mutex);
	return waits;
}

static ssize_t frozen_read(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
	struct reader *reader = ((struct seq_file *)file->private_data)->private;
	const struct kst_section *table = &kst_frozen_table;

	for (;;) {
		int seen = atomic_read(&kst_alarm_wakeups);

		if (!must_wait(reader))
			break;
		if (file->f_flags & O_NONBLOCK)
			return -EAGAIN;
		if (wait_event_interruptible(kst_alarm_waiters,
					     atomic_read(&kst_alarm_wakeups) != seen))
			return -ERESTARTSYS;
	}
	mutex_lock(&reader->preparing);
	if (!reader->is_prepared)
		reader->err = prepare(reader, &table, 1);
	WRITE_ONCE(reader->is_prepared, true);
	mutex_unlock(&reader->preparing);
	return reader->err ?: seq_read(file, buffer, size, position);
}

static __poll_t frozen_poll(struct file *file, poll_table *table)
{
	poll_wait(file, &kst_alarm_waiters, table);
	return must_wait(((struct seq_file *)file->private_data)->private) ? 0 :
									     EPOLLIN | EPOLLRDNORM;
}

static const struct file_operations frozen_fops = {
	.owner = THIS_MODULE,
	.open = frozen_open,
	.read = frozen_read,
	.poll = frozen_poll,
	.release = reader_release,
};

/* The load goes on: events need no debugfs, and an earlier file may be open by now. */
static void check_created(const char *name, const struct dentry *file)
{
	if (IS_ERR(file))
		pr_warn("kstall: cannot create %s in debugfs: %pe\n", name, file);
}

static void add_file(const char *name, const void *data, const struct file_operations *fops)
{
	check_created(name, debugfs_create_file(name, 0400, directory, (void *)data, fops));
}

void kst_debugfs_init(void)
{
	directory = debugfs_create_dir(KBUILD_MODNAME, NULL);
	check_created("its directory", directory);
	if (IS_ERR(directory))
		return;

	for (unsigned int i = 0; i < ARRAY_SIZE(tables); i++)
		add_file(tables[i]->name, tables[i], &reader_fops);
	add_file("snapshot", snapshot, &reader_fops);
	add_file("frozen", NULL, &frozen_fops);
	add_file("excerpt", excerpt, &reader_fops);
	add_file("listener", NULL, &kst_listener_fops);
	add_file("census", NULL, &kst_census_fops);
	add_file("session", NULL, &kst_session_fops);

	for (int i = 0; i < KST_NR_SETTINGS; i++) {
		const char *name = kst_settings[i].name;
		char target[64];

		snprintf(target, sizeof(target), "/sys/module/" KBUILD_MODNAME "/parameters/%s",
			 name);
		check_created(name, debugfs_create_symlink(name, directory, target));
	}
}

void kst_debugfs_exit(void)
{
	debugfs_remove(directory);
}
