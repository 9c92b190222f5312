// SPDX-License-Identifier: GPL-2.0
/*
 * The files that user frames lie in. The worker calls this under a process's
 * mmap_lock, so it neither reads from a disk nor waits for memory.
 */
#include <linux/elf.h>
#include <linux/highmem.h>
#include <linux/magic.h>
#include <linux/pagemap.h>
#include <linux/slab.h>

#include "compat/mm.h"
#include "user.h"

#define GFP_FILES (GFP_NOWAIT | __GFP_NOWARN)
#define DELETED " (deleted)"

/* Linkers put the notes in the first page. Its content can change while it is read. */
static void parse_first_page(const void *page, char *build_id)
{
	struct elf64_hdr header = *(const struct elf64_hdr *)page;
	struct elf64_phdr segment;

	if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_phoff > PAGE_SIZE)
		return;
	for (size_t at = header.e_phoff; header.e_phnum-- && at + sizeof(segment) <= PAGE_SIZE;
	     at += sizeof(segment)) {
		memcpy(&segment, page + at, sizeof(segment));
		barrier();
		if (segment.p_type == PT_NOTE && segment.p_offset < PAGE_SIZE &&
		    kst_build_id(build_id, page + segment.p_offset,
				 min_t(u64, segment.p_filesz, PAGE_SIZE - segment.p_offset)))
			return;
	}
}

/* Returns whether the file is known to be ELF. */
static bool read_build_id(struct file *file, char *build_id)
{
	struct folio *folio = filemap_get_folio(file->f_mapping, 0);
	bool is_elf = false;

	if (IS_ERR_OR_NULL(folio))
		return false;
	if (folio_test_uptodate(folio)) {
		void *page = kmap_local_folio(folio, 0);

		is_elf = !memcmp(page, ELFMAG, SELFMAG);
		if (is_elf)
			parse_first_page(page, build_id);
		kunmap_local(page);
	}
	folio_put(folio);
	return is_elf;
}

/* Huge pages, shared memory or a memfd, where a runtime may keep the code that it generates. */
static bool is_memory(const struct vm_area_struct *vma)
{
	const struct inode *inode = file_inode(vma->vm_file);

	return vma->vm_flags & (VM_MAYSHARE | VM_HUGETLB) ||
	       (inode->i_sb->s_magic == TMPFS_MAGIC && !inode->i_nlink);
}

static struct kst_file *new_file(const struct kst_file *identity, struct file *file)
{
	static char buffer[PATH_MAX];
	const struct path *where = kst_mapped_path(file);
	char *path = d_path(where, buffer, sizeof(buffer));
	struct kst_file *new;
	size_t length;

	if (IS_ERR(path))
		return NULL;
	length = strlen(path);
	if (length > strlen(DELETED) && !strcmp(path + length - strlen(DELETED), DELETED))
		length -= strlen(DELETED);

	new = kzalloc(struct_size(new, path, length + 1), GFP_FILES);
	if (!new)
		return NULL;
	*new = *identity;
	memcpy(new->path, path, length);
	new->name = kstrdup(kbasename(new->path), GFP_FILES);
	if (!new->name) {
		kfree(new);
		return NULL;
	}
	kst_text_field(new->name);
	return new;
}

/* KST_FILE_UNMAPPED if there is no room. */
u16 kst_file_id(struct kst_user *user, struct vm_area_struct *vma)
{
	struct file *file = vma->vm_file;
	struct kst_file wanted = { file_inode(file)->i_ino, file_inode(file)->i_sb->s_dev, "-" };
	u32 id;

	/* A file that is written over keeps its inode. */
	if (!read_build_id(file, wanted.build_id) && is_memory(vma))
		return KST_FILE_JIT;
	for (id = KST_FIRST_FILE; id < user->nr_files; id++) {
		const struct kst_file *known = user->files[id];

		if (known->inode == wanted.inode && known->device == wanted.device &&
		    !strcmp(known->build_id, wanted.build_id))
			return id;
	}

	if (id < KST_MAX_FILES)
		user->files[id] = new_file(&wanted, file);
	if (id == KST_MAX_FILES || !user->files[id]) {
		kst_count(KST_LOST_USER_FILES);
		return KST_FILE_UNMAPPED;
	}
	/* A reader that sees the count sees the file. */
	smp_store_release(&user->nr_files, id + 1);
	return id;
}
