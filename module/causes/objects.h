/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ids of the things that causes are about. Probes, or under RCU, while KST_OBJECTS is active.
 * A thing that is NULL, or has no such object, gives KST_NO_OBJECT.
 */
#ifndef KSTALL_CAUSES_OBJECTS_H
#define KSTALL_CAUSES_OBJECTS_H

#include "base/objects.h"

struct cgroup_subsys_state;
struct file;
struct gendisk;
struct inode;

void kst_spell_text(char *text, const void *source);

/* For a text whose address, with @salt, stands for it. */
static inline u32 kst_object_of_text(const char *text, u64 salt)
{
	return kst_objects_find(kst_objects, (unsigned long)text + salt, kst_spell_text, text);
}

u32 kst_object_of_label(u16 label);
u32 kst_object_of_cgroup(const struct cgroup_subsys_state *css);
u32 kst_object_of_disk(const struct gendisk *disk);
u32 kst_object_of_storage(struct inode *inode);
u32 kst_object_of_file(const struct file *file);
/* The cgroup of @task, or the ancestor, that is furthest above its memory.high. */
u32 kst_object_of_memory_high(struct task_struct *task);

#endif
