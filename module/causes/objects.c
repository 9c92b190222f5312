// SPDX-License-Identifier: GPL-2.0
#include <linux/blkdev.h>
#include <linux/cgroup.h>
#include <linux/magic.h>
#include <linux/memcontrol.h>
#include <linux/uaccess.h>

#include "compat/fs.h"
#include "compat/sched.h"
#include "kstack/stacks.h"
#include "objects.h"

/* The text may be freed at any moment, as a file's name is when the file is renamed. */
void kst_spell_text(char *text, const void *source)
{
	for (int i = 0; i < KST_OBJECT_LEN - 1; i++)
		if (copy_from_kernel_nofault(text + i, source + i, 1) || !text[i])
			break;
}

u32 kst_object_of_label(u16 label)
{
	const char *text = kst_labels[label].text;

	/* Several labels can have one text, and the labels of a later depot the same address. */
	return label ? kst_objects_find(kst_objects, full_name_hash(NULL, text, strlen(text)),
					kst_spell_text, text) :
		       KST_NO_OBJECT;
}

#ifdef CONFIG_CGROUPS
/* A path that is too long loses its start, which says least. */
static void spell_cgroup(char *text, const void *thing)
{
	const struct cgroup *cgroup = thing;
	size_t start = KST_OBJECT_LEN - 1;

	for (int level = cgroup->level; level > 0 && start; level--) {
		const char *name = kst_kernfs_name(cgroup->ancestors[level]->kn);
		size_t length = strnlen(name, start - 1);

		start -= length + 1;
		text[start] = '/';
		memcpy(text + start + 1, name, length);
		if (name[length] || (!start && level > 1))
			memset(text, '.', 2);
	}
	memmove(text, text + start, KST_OBJECT_LEN - start);
	text[0] = text[0] ?: '/';
}

u32 kst_object_of_cgroup(const struct cgroup_subsys_state *css)
{
	if (!css || !css->cgroup)
		return KST_NO_OBJECT;
	return kst_objects_find(kst_objects, css->serial_nr, spell_cgroup, css->cgroup);
}
#else
u32 kst_object_of_cgroup(const struct cgroup_subsys_state *css)
{
	return KST_NO_OBJECT;
}
#endif

u32 kst_object_of_disk(const struct gendisk *disk)
{
	return disk ? kst_object_of_text(disk->disk_name, disk->diskseq << 32) : KST_NO_OBJECT;
}

/* The disk that holds @inode's data. */
u32 kst_object_of_storage(struct inode *inode)
{
#ifdef CONFIG_BLOCK
	struct inode *host = inode ? READ_ONCE(inode->i_mapping)->host : NULL;

	if (!host)
		return KST_NO_OBJECT;
	if (host->i_sb->s_magic == BDEVFS_MAGIC)
		return kst_object_of_disk(I_BDEV(host)->bd_disk);
	if (host->i_sb->s_bdev)
		return kst_object_of_disk(host->i_sb->s_bdev->bd_disk);
	/* One that can span several devices, such as btrfs, is named after the first. */
	if (host->i_sb->s_type->fs_flags & FS_REQUIRES_DEV)
		return kst_object_of_text(host->i_sb->s_id, (u64)host->i_sb->s_dev << 32);
#endif
	return KST_NO_OBJECT;
}

/* Its last name alone: the whole path can be had only under locks. */
u32 kst_object_of_file(const struct file *file)
{
	const struct dentry *dentry = file ? READ_ONCE(file->f_path.dentry) : NULL;
	struct qstr name;

	if (!dentry || copy_from_kernel_nofault(&name, &dentry->d_name, sizeof(name)))
		return KST_NO_OBJECT;
	return kst_object_of_text((const char *)name.name, kst_hash_add(0, name.hash_len));
}

#ifdef CONFIG_MEMCG
/* In 1024ths of the limit. */
static u64 fullness(struct page_counter *counter)
{
	unsigned long high = READ_ONCE(counter->high);

	return high >= PAGE_COUNTER_MAX ? 0 : (page_counter_read(counter) + 1) * 1024 / (high + 1);
}

u32 kst_object_of_memory_high(struct task_struct *task)
{
	struct mem_cgroup *memcg, *fullest = NULL;
	u64 most = 0;
	u32 object;

	rcu_read_lock();
	memcg = mem_cgroup_from_task(task);
	for (int depth = 0; memcg && depth < KST_MAX_CGROUP_DEPTH; depth++) {
		u64 level = max(fullness(&memcg->memory), fullness(&memcg->swap));

		if (level > most) {
			most = level;
			fullest = memcg;
		}
		memcg = parent_mem_cgroup(memcg);
	}
	object = kst_object_of_cgroup(fullest ? &fullest->css : NULL);
	rcu_read_unlock();
	return object;
}
#else
u32 kst_object_of_memory_high(struct task_struct *task)
{
	return KST_NO_OBJECT;
}
#endif
