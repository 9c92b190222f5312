// SPDX-License-Identifier: GPL-2.0
#include "ustack/ustack.h"

#define DELETED " (deleted)"

/*
 * The first are kept, since the module's table fills with the first stacks, and the latest. Those
 * in between are dropped once they have ended, so that memory does not grow with the run.
 */
#define SPACES_KEPT 16384

/* A process can map, and pass on to its children, as much as it likes. */
#define MAX_SPACE_MAPPINGS 16384
#define MAX_MAPPINGS 4000000
#define MAX_BINARIES 65536

/* Of files that are not to be held open, so many bytes are copied, or spare_memory(). */
#define MAX_COPIED_BYTES (64 << 20)
#define CHECKS_AT_ONCE 64

/* A process, from its fork or an exec to the next exec. */
struct space {
	pid_t tgid;
	u64 born_ns;
	GArray *mappings; /* oldest first */
	struct space *earlier; /* with the same id */
	uid_t owner; /* when it last mapped code that is in no file */
	bool followed;
	/* As they were when its files were last opened. */
	guint nr_opened, nr_closes;
};

/* The latest process to map a binary, through which its file can be reached. */
struct lead {
	pid_t tgid;
	u64 start;
	u64 end;
	u64 inode;
	bool tried;
};

/* A file that keeps a file system busy. */
struct hold {
	struct binary *binary;
	struct lead lead;
	bool is_unused;
};

static GHashTable *by_tgid; /* the latest space */
static GHashTable *by_identity; /* binaries */
static GHashTable *leads; /* by binary */
static GQueue recent = G_QUEUE_INIT;
static GQueue holds = G_QUEUE_INIT;
static bool follows_all = true;
static guint nr_spaces;
static guint nr_unused, nr_closes; /* of holds */
static u64 nr_born; /* spaces */
static u64 nr_mappings, nr_lost;

static __attribute__((constructor)) void init(void)
{
	by_tgid = g_hash_table_new(NULL, NULL);
	by_identity = g_hash_table_new(g_str_hash, g_str_equal);
	leads = g_hash_table_new(NULL, NULL);
}

static struct space *latest(pid_t tgid)
{
	return g_hash_table_lookup(by_tgid, GINT_TO_POINTER(tgid));
}

static void drop_if_ended(struct space *space)
{
	struct space *later = latest(space->tgid);

	if (later == space && !kill(space->tgid, 0)) {
		g_queue_push_tail(&recent, space);
		return;
	}
	if (later == space)
		g_hash_table_insert(by_tgid, GINT_TO_POINTER(space->tgid), space->earlier);
	for (; later; later = later->earlier)
		if (later->earlier == space)
			later->earlier = space->earlier;
	nr_mappings -= space->mappings->len;
	g_array_unref(space->mappings);
	g_free(space);
}

static struct space *add_space(pid_t tgid, u64 born_ns, GArray *inherited)
{
	struct space *space = g_new(struct space, 1);

	if (inherited && nr_mappings + inherited->len > MAX_MAPPINGS) {
		nr_lost += inherited->len;
		inherited = NULL;
	}
	*space = (struct space){ .tgid = tgid, .born_ns = born_ns };
	nr_born++;
	space->mappings = inherited ? g_array_copy(inherited) :
				      g_array_new(false, false, sizeof(struct mapping));
	nr_mappings += space->mappings->len;
	for (int i = 0; i < 2 && recent.length > SPACES_KEPT; i++)
		drop_if_ended(g_queue_pop_head(&recent));
	space->earlier = latest(tgid);
	g_hash_table_insert(by_tgid, GINT_TO_POINTER(tgid), space);
	if (nr_spaces < SPACES_KEPT)
		nr_spaces++;
	else
		g_queue_push_tail(&recent, space);
	return space;
}

static char *mapping_path(const struct lead *lead)
{
	return g_strdup_printf("/proc/%d/map_files/%llx-%llx", live_thread_of(lead->tgid),
			       lead->start, lead->end);
}

static u64 mount_of(int fd, const char *path)
{
	struct statx info = {};

	statx(fd, path, AT_EMPTY_PATH, STATX_MNT_ID, &info);
	return info.stx_mnt_id;
}

/* An open file blocks umount, unless it lies where the tool's own files do. */
static void let_go(struct binary *binary, const struct lead *lead)
{
	u64 mount = mount_of(binary->fd, ""), size = binary->opened.st_size;
	struct hold hold = { binary, *lead, false };
	static u64 copied;
	int copy = -1;

	if (mount == mount_of(AT_FDCWD, "/") || mount == mount_of(AT_FDCWD, "/usr"))
		return;
	if (copied + size <= MIN(spare_memory(), MAX_COPIED_BYTES))
		copy = foreign_copy(binary->fd, (off_t)size);
	if (copy < 0) {
		g_queue_push_tail(&holds, g_memdup2(&hold, sizeof(hold)));
		return;
	}
	copied += size;
	close(binary->fd);
	binary->fd = copy;
	fstat(copy, &binary->opened);
}

static void open_through(struct binary *binary, const struct lead *lead)
{
	g_autofree char *mapping = mapping_path(lead);
	g_autofree char *root = g_strdup_printf("/proc/%d/root", live_thread_of(lead->tgid));

	if (binary_try(binary, "", mapping, lead->inode, true) ||
	    binary_try(binary, root, binary->path, lead->inode, false) ||
	    binary_try(binary, "", binary->path, lead->inode, false))
		let_go(binary, lead);
}

static void open_file(struct binary *binary)
{
	struct lead *lead = g_hash_table_lookup(leads, binary);

	if (!lead || lead->tried || binary->fd >= 0 || binary->symbols)
		return;
	lead->tried = true;
	open_through(binary, lead);
}

static bool still_maps(const struct lead *lead)
{
	g_autofree char *path = mapping_path(lead);
	char first;

	return readlink(path, &first, 1) > 0;
}

bool spaces_will_forget(void)
{
	static u64 last_time;

	if (!nr_unused && nr_born - last_time < SPACES_KEPT / 2)
		return false;
	last_time = nr_born;
	return true;
}

bool spaces_close_unused(void)
{
	bool closed = false;

	for (guint left = MIN(holds.length, CHECKS_AT_ONCE); left--;) {
		struct hold *hold = g_queue_pop_head(&holds);

		/* Its last copies came after the previous look. */
		if (hold->is_unused) {
			symbols_read(hold->binary);
			close(hold->binary->fd);
			hold->binary->fd = -1;
			hold->binary->nr_closes++;
			g_free(hold);
			nr_unused--;
			nr_closes++;
			closed = true;
			continue;
		}
		if (!still_maps(&hold->lead)) {
			hold->lead = *(struct lead *)g_hash_table_lookup(leads, hold->binary);
			hold->is_unused = !still_maps(&hold->lead);
			nr_unused += hold->is_unused;
		}
		g_queue_push_tail(&holds, hold);
	}
	return closed;
}

/* Huge pages, shared memory and a memfd have files, but those may hold generated code. */
static bool is_generated(pid_t tgid, const struct mapped *mapped)
{
	static const char *const memories[] = { "/memfd:", "/anon_hugepage", "/dev/zero" };
	g_autofree char *path = NULL;
	bool is_memory = mapped->is_shared, is_elf;
	struct stat info;
	int fd;

	for (size_t i = 0; i < ARRAY_SIZE(memories); i++)
		is_memory |= g_str_has_prefix(mapped->path, memories[i]);
	if (!is_memory || mapped->build_id)
		return false;
	path = mapping_path(&(struct lead){ tgid, mapped->start, mapped->start + mapped->size });
	fd = foreign_open("", path, 0, &info);
	if (fd < 0)
		return true;
	is_elf = foreign_is_elf(fd);
	close(fd);
	return !is_elf;
}

static struct binary *binary_for(pid_t tgid, const struct mapped *mapped)
{
	g_autofree char *identity = NULL, *path = g_strdup(mapped->path);
	struct binary *binary;

	if (!strcmp(path, VDSO_NAME))
		return mapped->start > G_MAXUINT32 ? binary_vdso() : NULL; /* not a 32-bit one */
	if (*path != '/' || !strcmp(path, "//anon") || is_generated(tgid, mapped))
		return NULL;
	if (g_str_has_suffix(path, DELETED))
		path[strlen(path) - strlen(DELETED)] = '\0';

	identity = g_strdup_printf("%s %llu %s", mapped->build_id ?: "-", mapped->inode, path);
	binary = g_hash_table_lookup(by_identity, identity);
	if (!binary && g_hash_table_size(leads) == MAX_BINARIES) {
		nr_lost++;
		return NULL;
	}
	if (!binary) {
		binary = binary_new(path, mapped->build_id);
		g_hash_table_insert(by_identity, g_steal_pointer(&identity), binary);
		g_hash_table_insert(leads, binary, g_new(struct lead, 1));
	}
	*(struct lead *)g_hash_table_lookup(leads, binary) =
		(struct lead){ tgid, mapped->start, mapped->start + mapped->size, mapped->inode,
			       false };
	return binary;
}

const struct mapping *mapping_find(const struct mapping *all, guint count, u64 time_ns, u64 address)
{
	for (guint i = count; i--;)
		if (address - all[i].start < all[i].size && all[i].time_ns <= time_ns)
			return &all[i];
	return NULL;
}

/* Whether @new would change nothing: a JIT makes the same pages executable over and over. */
static bool is_known(const struct space *space, const struct mapping *new)
{
	const struct mapping *all = (void *)space->mappings->data;

	for (guint i = space->mappings->len; i--;) {
		const struct mapping *old = &all[i];

		if (old->start >= new->start + new->size || new->start >= old->start + old->size)
			continue;
		if (old->binary != new->binary ||
		    (old->binary && old->start - old->offset != new->start - new->offset))
			return false;
		if (old->start <= new->start && old->start + old->size >= new->start + new->size)
			return true;
	}
	return false;
}

/* Keeps what it knew if the process has gone. */
static void note_owner(struct space *space)
{
	struct stat info;

	if (!stat(format_label("/proc/%d", live_thread_of(space->tgid)).text, &info))
		space->owner = info.st_uid;
}

uid_t spaces_owner(pid_t tgid)
{
	struct space process = { .tgid = tgid, .owner = latest(tgid) ? latest(tgid)->owner : 0 };

	note_owner(&process);
	return process.owner;
}

void space_suggest_owner(struct space *space, uid_t owner)
{
	if (space && !space->owner)
		space->owner = owner;
}

void spaces_note_mapping(pid_t tgid, u64 time_ns, const struct mapped *mapped)
{
	struct space *space = latest(tgid) ?: add_space(tgid, 0, NULL);
	struct mapping mapping = { mapped->start, mapped->size, mapped->offset, time_ns, NULL, 0 };

	if (space->mappings->len >= MAX_SPACE_MAPPINGS || nr_mappings >= MAX_MAPPINGS) {
		nr_lost++;
		return;
	}
	mapping.binary = binary_for(tgid, mapped);
	if (!is_known(space, &mapping)) {
		g_array_append_val(space->mappings, mapping);
		nr_mappings++;
		if (!mapping.binary)
			note_owner(space);
	}
	/* A new process may soon be gone, and its file or its mount namespace with it. */
	if (!time_ns || !(follows_all || space->followed))
		return;
	if (mapping.binary)
		open_file(mapping.binary);
	else
		jit_binary(tgid);
}

void spaces_note_fork(pid_t tgid, pid_t parent, u64 time_ns)
{
	const struct space *from = space_of(parent, time_ns);
	struct space known = from ? *from : (struct space){};
	struct space *space = add_space(tgid, time_ns, known.mappings);

	space->owner = known.owner;
	space->followed = known.followed;
}

void spaces_note_exec(pid_t tgid, u64 time_ns)
{
	bool followed = latest(tgid) && latest(tgid)->followed;

	add_space(tgid, time_ns, NULL)->followed = followed;
}

static void scan(pid_t tgid)
{
	g_autofree char *text = latest(tgid) ? NULL :
					       file_text("/proc/%d/maps", live_thread_of(tgid));
	char *cursor = text;

	/* A file's name can hold any other kind of line end. */
	for (char *line; (line = strsep(&cursor, "\n"));) {
		char *range = text_next_word(&line), *rights = text_next_word(&line);
		char *offset = text_next_word(&line), *device = text_next_word(&line);
		char *inode = text_next_word(&line);
		struct mapped mapped = {};

		if (!device || !inode || !strchr(rights, 'x'))
			continue;
		mapped.start = g_ascii_strtoull(range, &range, 16);
		mapped.size = g_ascii_strtoull(range + 1, NULL, 16) - mapped.start;
		mapped.offset = g_ascii_strtoull(offset, NULL, 16);
		mapped.inode = g_ascii_strtoull(inode, NULL, 10);
		mapped.is_shared = strchr(rights, 's');
		mapped.path = line ? g_strchug(line) : "";
		spaces_note_mapping(tgid, 0, &mapped);
	}
}

void spaces_follow(pid_t tgid)
{
	follows_all = false;
	scan(tgid);
	if (latest(tgid))
		latest(tgid)->followed = true;
}

void spaces_scan_all(void)
{
	g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
	u64 tgid;

	for (const char *name; proc && (name = g_dir_read_name(proc));)
		if (text_to_u64(name, &tgid))
			scan((pid_t)tgid);
}

u64 spaces_nr_lost(void)
{
	return nr_lost;
}

struct space *space_of(pid_t tgid, u64 time_ns)
{
	struct space *space = latest(tgid);

	while (space && space->born_ns > time_ns)
		space = space->earlier;
	return space;
}

const struct mapping *space_mappings(const struct space *space, u64 time_ns, guint *count)
{
	const struct mapping *all = space ? (void *)space->mappings->data : NULL;

	*count = space ? space->mappings->len : 0;
	while (*count && all[*count - 1].time_ns > time_ns)
		--*count;
	return all;
}

void space_open(struct space *space)
{
	if (!space || (space->nr_opened == space->mappings->len && space->nr_closes == nr_closes))
		return;
	space->nr_opened = space->mappings->len;
	space->nr_closes = nr_closes;
	for_each_row(struct mapping, mapping, space->mappings) {
		struct binary *binary = mapping->binary;
		const struct lead *lead = g_hash_table_lookup(leads, binary);

		if (!binary && mapping->start <= G_MAXINT64) /* not [vsyscall] */
			jit_binary(space->tgid);
		if (!binary || !lead || binary->fd >= 0 || mapping->tries > binary->nr_closes)
			continue;
		mapping->tries = binary->nr_closes + 1;
		open_through(binary,
			     &(struct lead){ space->tgid, mapping->start,
					     mapping->start + mapping->size, lead->inode, false });
		open_file(binary);
	}
}

struct spot space_locate(struct space *space, u64 time_ns, u64 address)
{
	const struct mapping *mapping = space ? mapping_find((void *)space->mappings->data,
							     space->mappings->len, time_ns,
							     address) :
						NULL;

	if (!mapping)
		return (struct spot){ NULL, address };
	if (!mapping->binary)
		return (struct spot){ jit_binary(space->tgid), address };
	open_file(mapping->binary);
	return (struct spot){ mapping->binary, address - mapping->start + mapping->offset };
}

struct spot space_locate_data(struct space *space, u64 address)
{
	const struct mapping *code = NULL;

	for_each_row(const struct mapping, mapping, space ? space->mappings : NULL)
		if (mapping->binary && mapping->start <= address &&
		    (!code || mapping->start >= code->start))
			code = mapping;
	if (!code)
		return (struct spot){};
	open_file(code->binary);
	return (struct spot){ code->binary, DATA_OFFSET | (address - code->start + code->offset) };
}

struct binary *spaces_binary(const char *path, const char *build_id)
{
	struct binary *binary, *by_path = NULL;
	guint nr_by_path = 0;
	GHashTableIter known;

	g_hash_table_iter_init(&known, leads);
	while (g_hash_table_iter_next(&known, (void **)&binary, NULL)) {
		if (!strcmp(binary->path, path)) {
			open_file(binary);
			symbols_read(binary);
			by_path = binary;
			nr_by_path++;
		}
		if (build_id && binary->symbols && !g_strcmp0(binary->build_id, build_id))
			return binary;
	}
	if (!build_id && nr_by_path == 1)
		return by_path;
	binary = binary_new(path, build_id);
	binary_find(binary);
	return binary;
}
