/* SPDX-License-Identifier: GPL-2.0 */
/* What every file of the tool uses. */
#ifndef KSTALL_UTIL_UTIL_H
#define KSTALL_UTIL_UTIL_H

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef unsigned long long u64;

#define ARRAY_SIZE(array) G_N_ELEMENTS(array)
#define BIT_ULL(nr) (1ULL << (nr))

#define NSEC_PER_USEC 1000ULL
#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC 1000000000ULL

/* Each element of a GArray, which may be NULL, as a pointer to @type. @row##_nr is its index. */
#define for_each_row(type, row, array)                                                      \
	for (const GArray *row##_all = (array); row##_all; row##_all = NULL)                \
		for (guint row##_nr = 0; row##_all; row##_all = NULL)                       \
			for (type * row; row##_nr < row##_all->len &&                       \
					 (row = &g_array_index(row##_all, type, row##_nr)); \
			     row##_nr++)

/* The same for the first @limit elements of a GPtrArray, or for all. */
#define for_first_entries(type, entry, array, limit)                                    \
	for (const GPtrArray *entry##_all = (array); entry##_all; entry##_all = NULL)   \
		for (guint entry##_nr = 0; entry##_all; entry##_all = NULL)             \
			for (type * entry; entry##_nr < MIN(entry##_all->len, limit) && \
					   (entry = entry##_all->pdata[entry##_nr]);    \
			     entry##_nr++)
#define for_each_entry(type, entry, array) for_first_entries(type, entry, array, G_MAXUINT)

/* Declares @id, and sets it to each member of a set of ints above 0. */
#define for_each_id(id, set)                                                                    \
	for (long id, *id##_at = arena_keep(g_hash_table_get_keys_as_array(set, NULL), g_free); \
	     (id = *id##_at); id##_at++)

/* Appends an element of that @type, from its initialisers. */
#define add_row(array, type, ...) g_array_append_vals(array, &(typeof(type)){ __VA_ARGS__ }, 1)

/* For sorting: negative where @a is the larger. */
#define larger_first(a, b) (((a) < (b)) - ((a) > (b)))

/* Sorts a GArray by its elements' u64 at @offset, the largest first. Equal ones keep their order. */
void rank_rows(GArray *rows, size_t offset);

/* In a GArray that is sorted by the u64 with which its elements start: the last up to @key, or NULL. */
void *row_up_to(const GArray *rows, u64 key);

static inline int lower_int_first(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

/* A plain cast is undefined past either end. */
static inline u64 saturated(double value)
{
	return value >= 0x1p64 ? G_MAXUINT64 : value > 0 ? (u64)value : 0;
}

/* 0 where there is no whole. */
static inline double fraction(double part, double whole)
{
	return whole ? part / whole : 0;
}

/*
 * arena.c: memory that lasts until arena_release(), which a command with one recording never calls.
 * It is for the main thread, and not for what a long run makes over and over.
 */
void *arena_keep(void *thing, GDestroyNotify release);
void arena_release(void);
void arena_spare(void); /* what it has so far is never released */
void *arena_alloc(size_t size); /* zeroed, and aligned for a u64 */
#define arena_new(type, count) ((type *)arena_alloc(sizeof(type) * (count)))
GArray *arena_array(size_t element_size);
GPtrArray *arena_list(void);
GHashTable *arena_map(GHashFunc hash, GEqualFunc equal);
GString *arena_string(const char *start);

/* Equal texts from these are one pointer. The second frees @text. */
const char *intern(const char *text);
const char *intern_take(char *text);
#define text_of(...) intern_take(g_strdup_printf(__VA_ARGS__))

/* Sums by name, in the arena. They start as zeroes, and an entry starts with a struct sum. */
struct groups {
	GHashTable *by_name;
	GPtrArray *all;
};

struct sum {
	const char *name;
	u64 sum;
};

/* Adds @amount to the entry of that @name, and returns it. A new one is @size zeroed bytes. */
void *groups_add(struct groups *groups, size_t size, const char *name, u64 amount);
void *groups_find(const struct groups *groups, const char *name);

/* The entries, in the order of @compare, or with the largest first. */
GPtrArray *groups_sort(const struct groups *groups, GCompareFunc compare);
GPtrArray *groups_rank(const struct groups *groups);

/*
 * message.c: one line on stderr each, safe for a terminal whatever the arguments hold. An error
 * names its cause and then, after a semicolon, the fix. What dies undoes its changes with atexit().
 */
#define EXIT_USAGE 2

void note_take(char *line);
#define note(...) note_take(g_strdup_printf(__VA_ARGS__))
#define die(...) (note(__VA_ARGS__), exit(1))
#define die_usage(...) (note(__VA_ARGS__), exit(EXIT_USAGE))

/* Dies of what is wrong with an input: the last one that was read, or that was given this @name. */
G_GNUC_NORETURN void refuse_input(const char *cause);
#define refuse(...) refuse_input(text_of(__VA_ARGS__))
void input_is(const char *name);

/* The index of @word among @choices, which are split by '|', in any case. Else it dies. */
int index_among(const char *option, const char *word, const char *choices);

/* text.c. Text from outside is cleaned once, where it is read; renderers then only escape it. */
#define say g_string_append_printf

/* Replaces, in place, each unprintable character and each byte that isn't UTF-8 with '_'. */
char *text_clean(char *text);
#define cleaned(text) intern_take(text_clean(g_strdup(text)))

/* These cut the next piece off *@cursor, without the white space around it; NULL after the last. */
char *text_next_line(char **cursor);
#define text_next_word(cursor) strtok_r(*(cursor), " \t", cursor)

/* Turns each "\" and three octal digits into its byte. The result is interned, and not clean. */
const char *text_unescape(const char *text);

/* Two digits for each byte, to be freed. */
char *text_hex(const void *bytes, size_t count);

/* Takes decimal digits and nothing else. */
bool text_to_u64(const char *text, u64 *value);

/* Whether the whole of @text matches the regular expression. */
bool text_matches(const char *text, const char *pattern);

/* How many terminal columns clean @text takes. */
int text_width(const char *text);

/* Clean @text in @max_chars characters (3 or more), of which the last are ".." if it is longer. */
const char *text_shorten(const char *text, int max_chars);

/* system.c, for any thread. The text of the file with that name, to be freed, or NULL. */
#define file_text(...) file_take(g_strdup_printf(__VA_ARGS__))
char *file_take(char *path);

/* Adds the ids of a process's threads to a set. False if there is no such process. */
bool add_threads_of(GHashTable *tids, pid_t pid, bool with_children);

/* @tgid, or another of its threads once that has exited and /proc shows no memory under it. */
pid_t live_thread_of(pid_t tgid);

/* Outside the host's pid namespace, perf and /proc number processes differently from the module. */
bool sees_all_pids(void);

struct perf_event_attr;
int perf_open(struct perf_event_attr *attr, pid_t pid, int cpu, int leader, unsigned long flags);

/* Call it after forking a command, which is to keep the usual limit. */
void raise_file_limit(void);

/* The bytes that one cache may take from the work that is being measured: 1/32 of the memory. */
u64 spare_memory(void);

/* Brackets a short job for which this thread should not wait on a busy CPU. A fork inherits it. */
void hurry(bool begins);

/* For a hash table of descriptors. */
void close_pointer(void *fd);

/* input.c */
#define INPUT_MAX_MIB 512

/* The text of @path, or of stdin for "-", to be freed. Dies if it is unreadable, large or no text. */
char *input_read(const char *path);

/* What to call @path in a message. */
const char *input_name(const char *path);

/* units.c: numbers as people read them. Each is a value, so it needs no buffer and no freeing. */
struct label {
	char text[32];
};

struct label format_label(const char *format, ...) G_GNUC_PRINTF(1, 2);
struct label format_duration(u64 ns); /* "4.12 s", "310 us" */
struct label format_count(u64 count); /* "1,204,311" */
struct label format_real(double value); /* "0.02773", "1,204,311" */
struct label format_fraction(double share); /* "12.5%", "<0.1%" */
#define format_share(part, whole) format_fraction(fraction(part, whole))
#define plural(count) ((count) == 1 ? "" : "s")

/* @part of @whole as up to @width '#' characters; @width is below 32. */
struct label format_bar(u64 part, u64 whole, int width);

/* table.c: columns as wide as their contents. @alignment has an 'l' or an 'r' for each. */
struct table {
	GString *cells; /* each with a tab after it */
	char alignment[];
};

struct table *table_new(const char *alignment);

/* Adds cells of clean text, split by tabs. They fill the rows in turn; a heading is just a row. */
#define table_add(table, format, ...) say((table)->cells, format "\t", ##__VA_ARGS__)

/* Prints @table to stdout, and frees it. */
void table_print(struct table *table, int indent);

#endif
