/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every option, in the order of --help. This is read several times, with other meanings for
 *
 *	OPTION(ID, name, letter, the name of its value or NULL, syntax, member of struct options, help)
 *
 * and for TARGET_OPTION(), whose member is one of struct target.
 */
#ifndef TARGET_OPTION
#define TARGET_OPTION OPTION
#endif

/* clang-format off */
TARGET_OPTION(PIDS, "pid", 'p', "PID[,PID]", pids, pids,
	"only these processes, their threads and later children")
TARGET_OPTION(CGROUP, "cgroup", 0, "PATH", text, cgroup,
	"only this cgroup and those below it")
TARGET_OPTION(DURATION, "duration", 'd', "SECONDS", seconds, seconds,
	"stop after this long")
OPTION(COLLECT, "collect", 0, "LIST", text, collect,
	"threads,causes,offcpu,offwake,locks,faults,oncpu,user,all,timeline")
OPTION(EVENT, "event", 'e', "EVENT", text, event,
	"the sampled event, such as cycles or page-faults")
OPTION(UNWIND, "unwind", 0, "HOW", text, unwind,
	"user stacks by auto (default), fp, dwarf or none")
OPTION(OVER, "over", 0, "TIME", time, over_ns,
	"report what lasts this long, such as 500us, 100ms or 2s")
OPTION(CAUSE, "cause", 0, "LIST", text, causes,
	"only these causes, or the classes stalled (default), waiting or idle")
OPTION(SPAN, "span", 0, "SPAN", text, span,
	"time [PATH:]FUNCTION, [PATH:]BEGIN,END or query, in place of stalls")
OPTION(COUNT, "count", 'n', "COUNT", count, count,
	"stop after this many reports")
OPTION(DIRECTORY, "output", 'o', "DIR", text, directory,
	"keep a recording of each report there")
OPTION(KEEP, "keep", 0, "MIB", count, keep_mib,
	"delete the oldest of those past this size (default: 256)")
OPTION(ROWS, "by", 0, "thread|process|cgroup", text, rows,
	"what a row stands for (default: thread)")
OPTION(BATCH, "batch", 'b', NULL, flag, batch,
	"print plain text, as for a log")
OPTION(REMOVE, "remove", 0, "WHAT", text, remove,
	"KEY=VALUE[,...] over comm, pid, bucket, cause, object and function")
OPTION(PERCENT, "by", 0, "PERCENT", text, percent,
	"remove only this much of it (default: 100)")
OPTION(FORMAT, "format", 0, "FORMAT", text, format,
	"perfetto or pprof")
OPTION(VIEW, "view", 0, "VIEW", text, view,
	"why (default), path, threads, causes, locks, worst or functions")
OPTION(BY_THREAD, "by-thread", 0, NULL, flag, by_thread,
	"a table of functions for each thread name")
OPTION(CALLERS, "callers", 0, NULL, flag, callers,
	"list each function's callers")
OPTION(BINARY, "binary", 0, "FILE", text, binary,
	"the vmlinux, module or program that holds the function")
OPTION(SYSROOT, "sysroot", 0, "DIR", text, sysroot,
	"where the recorded machine's programs are")
OPTION(INLINE, "inline", 0, NULL, flag, inlined,
	"show inlined functions in user stacks")
OPTION(ONLY_PIDS, "pid", 'p', "PID[,PID]", pids, only_pids,
	"only the recording's threads and processes with these ids")
OPTION(ONLY_COMM, "comm", 0, "GLOB", text, only_comm,
	"only its threads whose name matches, such as 'worker*'")
OPTION(ONLY_CGROUP, "cgroup", 0, "PATH", text, only_cgroup,
	"only its threads in this cgroup or below")
OPTION(BETWEEN, "between", 0, "FROM,TO", text, between,
	"only this part of its timeline, in seconds")
OPTION(KIND, "kind", 0, "KIND", text, kind,
	"offcpu, offwake, oncpu or wall")
OPTION(HIDE, "hide", 0, "REASONS", text, hide,
	"leave out these reasons, such as sleep,futex")
OPTION(SIZES, "sizes", 'n', "LIST", sizes, sizes,
	"the values of {n}: four or more")
OPTION(REPEATS, "repeats", 'r', "COUNT", repeats, repeats,
	"runs at each size (default: 3)")
OPTION(METRIC, "metric", 0, "REGEX", text, metric,
	"take the throughput from the output: the last match's first group")
OPTION(JOB, "job", 0, "KIND", text, job,
	"divided among the workers, or multiplied by their number")
OPTION(TABLE, "from", 0, "FILE", text, table,
	"run nothing, and fit this table of load and throughput")
OPTION(TOPDOWN, "topdown", 0, NULL, flag, topdown,
	"also say where the pipeline's slots went")
OPTION(LEDGER, "ledger", 0, NULL, flag, ledger,
	"also split the threads' time; the counts then include the probes")
OPTION(NO_LEDGER, "no-ledger", 0, NULL, flag, no_ledger,
	"do not use the module, and so add none of its cost")
OPTION(TITLE, "title", 0, "TEXT", text, title,
	"the picture's heading")
OPTION(FOLDED, "folded", 0, NULL, flag, folded,
	"write folded stacks, not a picture")
OPTION(OF, "of", 0, "FIELD", text, of,
	"the field to count")
OPTION(BY, "by", 0, "FIELD[,FIELD]", text, by,
	"a histogram for each value of these fields")
OPTION(WHERE, "where", 0, "EXPR", text, where,
	"only events that pass this filter, such as 'us > 100'")
OPTION(LINEAR, "linear", 0, "WIDTH", text, linear,
	"buckets of one width, such as 5ms, not powers of two")
OPTION(EXACT, "exact", 0, NULL, flag, exact,
	"a bucket for each value")
OPTION(SORT, "sort", 0, "count|key", text, sort,
	"the order of groups and buckets")
OPTION(ENTRIES, "entries", 0, "N", text, entries,
	"room for this many buckets in all groups together")
OPTION(INTERVAL, "interval", 'i', "SECONDS", seconds, interval,
	"show what is new this often")
OPTION(PRINT, "print", 0, NULL, flag, print,
	"print the shell lines in place of running them")
OPTION(FROM, "from", 0, "FILE", text, from,
	"draw a saved hist file")
OPTION(OUTPUT, "output", 'o', "FILE", text, output,
	"the file to write; - is standard output")
OPTION(JSON, "json", 0, NULL, flag, json,
	"print JSON")
OPTION(HELP, "help", 'h', NULL, flag, help,
	"print this help")
/* clang-format on */

#undef OPTION
#undef TARGET_OPTION
