// SPDX-License-Identifier: GPL-2.0
/* The questions that have a name. */
#include "hist/collect.h"

#define NAME "[A-Za-z0-9_][A-Za-z0-9_.-]*"

struct preset {
	/* The system is the module's and the field is "us", unless these say otherwise. */
	struct question question;
	const char *operand; /* what must follow the name, if anything */
	void (*complete)(struct question *question, const char *operand,
			 const struct target *target);
};

static void complete_func(struct question *question, const char *operand,
			  const struct target *target)
{
	const char *colon = strchr(operand, ':');

	question->name = text_clean(g_strconcat("func ", operand, NULL));
	question->title = text_clean(g_strdup_printf("Time in %s, per call", operand));
	if (colon && colon > operand && colon[1]) {
		question->probe =
			user_probe_find(g_strndup(operand, colon - operand), colon + 1, true);
		return;
	}
	if (!text_matches(operand, NAME "(," NAME ")*"))
		die_usage("bad function '%s'; give NAME[,NAME], PATH:SYMBOL or PATH:BEGIN,END",
			  operand);
	question->functions = operand;
	question->by = strchr(operand, ',') ? "name" : NULL;
}

static void complete_fs(struct question *question, const char *operand, const struct target *target)
{
	static const char *const functions[] = {
		"ext4_file_read_iter,ext4_file_write_iter,ext4_file_open,ext4_sync_file",
		"xfs_file_read_iter,xfs_file_write_iter,xfs_file_open,xfs_file_fsync",
		"btrfs_file_read_iter,btrfs_file_write_iter,btrfs_file_open,btrfs_sync_file",
		"zpl_iter_read,zpl_iter_write,zpl_open,zpl_fsync",
	};

	question->functions = functions[index_among("file system", operand, "ext4|xfs|btrfs|zfs")];
	question->title = g_strdup_printf("Time in %s, per read, write, open and fsync", operand);
}

static void complete_query(struct question *question, const char *operand,
			   const struct target *target)
{
	/* Commands 3 and 23 are a query and the execution of a prepared statement. */
	static const struct {
		const char *spec, *where, *title;
	} servers[] = {
		{ "postgresql:query__start,postgresql:query__done", NULL,
		  "Time per PostgreSQL query, of those sent by the simple protocol" },
		{ "_Z16dispatch_command19enum_server_command*", "arg0 == 3 || arg0 == 23",
		  "Time per MariaDB query" },
		{ "_Z16dispatch_commandP3THDPK8COM_DATA19enum_server_command",
		  "arg2 == 3 || arg2 == 23", "Time per MySQL query" },
	};
	char *path;

	if (!target->pids)
		die_usage("query needs the database server; add -p PID");
	path = g_strdup_printf("/proc/%d/exe", g_array_index(target->pids, pid_t, 0));
	for (size_t i = 0; i < ARRAY_SIZE(servers) && !question->probe; i++) {
		question->probe = user_probe_find(path, servers[i].spec, false);
		question->where = servers[i].where;
		question->title = servers[i].title;
	}
	if (!question->probe)
		die("%s is not MariaDB, MySQL, or PostgreSQL with USDT probes; check -p", path);
}

static const struct preset presets[] = {
	{ .question = { "runq", "Time waiting for a CPU, per wait", .event = "runq" } },
	/* By the clock, since an idle CPU counts no cycles. */
	{ .question = { "runqlen", "Threads waiting for a CPU, per sample", .event = "sample",
			.of = "runq_len", .exact = true, .sample_event = "cpu-clock" } },
	{ .question = { "slice", "Time on a CPU, per stay", .event = "slice" } },
	{ .question = { "offcpu", "Time off a CPU, per wait", .event = "offcpu" } },
	{ .question = { "lock", "Time waiting for a kernel lock, per wait", .event = "lock" } },
	{ .question = { "irq", "Time in an interrupt, without those nested in it", .event = "irq",
			.by = "kind,name" } },
	{ .question = { "io", "Time on the device, per request", .event = "block_io" } },
	{ .question = { "iosize", "Size of a request", .event = "block_io", .of = "bytes" } },
	{ .question = { "reclaim", "Time in reclaim or compaction, per episode",
			.event = "reclaim" } },
	{ .question = { "fault", "Time in a page fault, per fault", .event = "fault" } },
	/* Both kinds of LRU call this; MGLRU has no tracepoint in older kernels. */
	{ .question = { "shrink", "Pages reclaimed, per LRU pass", .event = "func", .of = "retval",
			.functions = "shrink_folio_list" } },
	{ { "func", .event = "func" }, "NAME or PATH:SYMBOL", complete_func },
	{ { "fs", .event = "func", .by = "name" }, "ext4, xfs, btrfs or zfs", complete_fs },
	{ { "query", .with_children = true }, NULL, complete_query },
};

static struct preset find_preset(const char *word)
{
	const char *colon = strchr(word, ':');
	GString *names = arena_string("");

	if (colon && !text_matches(word, NAME ":" NAME))
		die_usage("bad event '%s'; give SYSTEM:EVENT, such as block:block_rq_issue", word);
	if (colon)
		return (struct preset){ .question = { word, word, g_strndup(word, colon - word),
						      colon + 1 } };
	for (size_t i = 0; i < ARRAY_SIZE(presets); i++) {
		struct preset preset = presets[i];

		say(names, "%s, ", preset.question.name);
		preset.question.system = MODULE_SYSTEM;
		preset.question.of = preset.question.of ?: "us";
		if (!strcmp(preset.question.name, word))
			return preset;
	}
	die_usage("unknown preset '%s'; choose %sor SYSTEM:EVENT", word, names->str);
}

struct question preset_question(char *const *words, const struct target *target)
{
	struct preset preset = find_preset(words[0]);

	if (preset.operand && !words[1])
		die_usage("%s needs %s; see 'kstall hist --help'", words[0], preset.operand);
	if (!preset.operand && words[1])
		die_usage("unexpected '%s'; put -- before a command to run", words[1]);
	if (preset.complete)
		preset.complete(&preset.question, words[1], target);
	if (preset.question.probe)
		preset.question.system = NULL;
	return preset.question;
}
