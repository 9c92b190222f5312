/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recording: the snapshot's sections as structures, checked and linked to each other. It is all in
 * the arena, and its text is clean. Where rows have a key, that comes first.
 */
#ifndef KSTALL_RECORDING_RECORDING_H
#define KSTALL_RECORDING_RECORDING_H

#include <kstall/causes.h>
#include <kstall/samples.h>
#include <kstall/user.h>

#include "format/snapshot.h"

#include <core/path.h>

#define IDLE_NAME "[idle]"
#define USER_MAX_DEPTH 1024
#define MAX_ALARMS 512

struct thread {
	u64 row, pid, tgid, nr_threads, exited, total_ns;
	u64 bucket_ns[KST_NR_BUCKETS];
	const char *comm; /* its last; like every thread's name, it is interned */
	u64 futex_woken_ns; /* of its futex waits that a thread ended, as far as that is known */
	u64 stalled_ns;
	const char *cgroup; /* interned; NULL where it is not known */
};

struct membership {
	struct thread *thread;
	const char *path; /* not clean */
};

/* The texts are interned. One that this tool does not know has its own name, and the id of "other". */
struct cause {
	const char *name;
	const char *object; /* or NULL */
	enum kst_cause id;
};

struct stack {
	u64 id;
	const char *frames; /* root first, joined by ';' */
};

struct user_file {
	u64 id;
	const char *build_id; /* or NULL */
	const char *path; /* not clean */
	struct binary *binary; /* once it has been looked for */
	GHashTable *functions; /* by offset */
};

struct user_frame {
	struct user_file *file;
	u64 offset;
};

struct user_function {
	struct user_frame at;
	u64 start, size; /* in the file; 0 if it has no symbol */
	const char *recorded; /* its name there, mangled and escaped, or NULL */
	const char *name; /* from user_function_at(); "FILE+0xOFFSET" without a symbol */
	const char *frames; /* the name, then any that are inlined there */
};

struct user_stack {
	u64 id, tgid, seen_ns, whole;
	struct user_frame *frames; /* leaf first; the lost stack has none */
	guint depth;
	guint sound_depth; /* how many, from the leaf, are in code */
	const char *callers; /* see names.c */
};

struct wait {
	struct thread *thread;
	const char *comm; /* at the time */
	const struct stack *stack;
	struct user_stack *user; /* or NULL */
	struct cause cause; /* the plain one in a wake */
	enum kst_bucket reason;
	u64 count, total_ns;
};

/* A thread as another's wait names it: it need not have a row. */
struct party {
	u64 pid; /* 0 for an interrupt, an idle CPU, or exited threads of that name */
	const char *comm; /* NULL for nobody, and where it is not known */
};

struct wake {
	struct wait wait; /* the part that this waker ended */
	struct party waker;
	const struct stack *waker_stack;
	struct user_stack *waker_user; /* or NULL */
};

/* In the next three, the thread is NULL for interrupts, and for waits that found no room. */
struct preemption {
	const struct thread *thread;
	struct party by;
	u64 total_ns, estimated_ns;
};

struct waits {
	u64 count, max_ns;
	u64 max_waiters; /* locks only */
};

/* The part of a thread's bucket that one cause and object took. */
struct portion {
	struct thread *thread;
	struct cause cause;
	enum kst_bucket bucket;
	u64 cgroup_id, total_ns, woken_ns;
	struct waits waits;
};

struct ownership {
	const struct thread *thread;
	struct cause cause;
	struct party owner;
	const char *futex; /* its address, or NULL */
	u64 total_ns;
	struct waits waits;
};

struct dirtier {
	u64 bytes;
	const char *disk; /* or NULL */
	struct party writer;
};

struct lock_wait {
	const struct thread *thread;
	const char *type, *addr, *name, *caller;
	u64 total_ns;
	struct waits waits;
};

struct futex_wait {
	struct thread *thread;
	const char *addr;
	struct party waker;
	u64 total_ns;
	struct waits waits;
};

struct holding {
	const char *addr;
	struct party holder;
	u64 total_ns, bucket_ns[KST_NR_BUCKETS];
	const struct stack *stack; /* NULL unless the holder was blocked */
};

struct stall {
	u64 total_ns, start_ns, tgid, unfinished;
	struct party thread, waker, holder;
	const char *reason, *holder_state;
	const char *lock; /* or NULL */
	struct cause cause; /* it has no name in older recordings */
	const struct stack *stack;
};

/* Or an alarm: a stall that has passed a threshold, or with KST_UNKNOWN a span that has. */
struct outlier {
	u64 total_ns, usual_ns, start_ns, tgid, unfinished;
	struct party thread;
	struct cause cause;
	enum kst_bucket bucket;
	const struct stack *stack;
	u64 time_ns; /* an alarm's time of day */
};

/* A row of the timeline, while it is being read. */
struct stretch {
	u64 pid, start_ns, ns, cpu, by, unfinished, stack;
	struct cause cause;
	enum kst_bucket bucket;
	enum kst_ending ending;
};

struct naming {
	struct party thread;
	u64 tgid, until_ns, selected, exited;
	const char *cgroup;
	bool is_left_out; /* of the selection, by narrowing, though it is part of the command */
};

struct timeline {
	GArray *stretches; /* of struct kst_stretch, by pid and then by time */
	GPtrArray *causes; /* see cause_of() */
	GHashTable *positions;
};

/* What analysis/ works out from the timeline when it is first asked. */
struct memo {
	struct kst_graph *graph;
	GHashTable *paths, *newcomers;
	struct groups wakeups;
	struct model *model;
};

/* The sum of one event's samples in one thread, stack and address. */
struct sample {
	u64 row, count, weight, ip;
	const struct thread *thread; /* NULL for an idle task, and for lost samples */
	const char *comm; /* at the time */
	const char *event; /* one of the recording's, so compare it with == */
	const char *object; /* "vmlinux", a module's name, or "-" */
	const char *symbol; /* "name+0xOFFSET/0xSIZE", or "-" */
	const struct stack *stack;
	struct user_stack *user; /* or NULL */
	enum kst_bucket bucket; /* KST_UNKNOWN without a thread */
	enum kst_context context;
	enum kst_irqs irqs;
};

struct object {
	const char *name;
	const char *build_id; /* in hexadecimal, or NULL */
};

/* No sum of a section's times overflows. A section that was not collected has no rows. */
struct recording {
	struct snapshot snapshot;
	const struct status *status;
	char **events; /* that were sampled */
	bool has_waits, has_causes, has_timeline;
	bool is_cut; /* to a part of its time, for which only the timeline has anything */
	/* If the target is one process. The second stays when that is narrowed away. */
	u64 target_pid, command_pid;
	bool folds_causes; /* into profiles, as a frame after the reason */
	/* These are sorted by key, and the stalls by length. The others follow their lines. */
	GArray *threads, *stacks, *user_files, *user_stacks, *stalls;
	GArray *waits, *wakes, *preemptions, *lock_waits, *futex_waits, *holdings;
	GArray *samples, *objects, *user_functions, *ownerships, *dirtiers, *memberships;
	GArray *portions; /* by thread */
	GArray *outliers, *alarms, *namings, *stretch; /* the last is the row at hand */
	struct timeline timeline;
	struct memo *memo;
};

/* read.c. It takes over @text, which refuse() is to call @name. */
struct recording *recording_parse(char *text, const char *name);
/* The same for a text that has travelled, whose sums must also agree. */
struct recording *recording_parse_file(char *text, const char *name);

/* KST_UNKNOWN unless the @length bytes at @name are an off-CPU reason. */
enum kst_bucket reason_from_name(const char *name, size_t length);

/* NULL if no row has that key. */
void *find_by_key(const GArray *rows, u64 key);

/* timeline.c. The second takes a struct stretch, and returns what is wrong with it, if anything. */
struct timeline timeline_new(void);
const char *timeline_add(struct recording *recording, void *data);
u64 what_of(struct timeline *timeline, struct cause cause);
struct cause cause_of(const struct recording *recording, const struct kst_stretch *stretch);
int earlier_naming_first(const void *a, const void *b);
/* The name of the thread that had @pid up to @time. It is never NULL. */
const struct naming *naming_at(const struct recording *recording, u64 pid, u64 time);

/* narrow.c. The arguments are those of -p, --comm, --cgroup and --between, or NULL. */
void narrowing_configure(const GArray *pids, const char *comm, const char *cgroup,
			 const char *between);
bool is_narrowing(void);
void narrow(struct recording *recording);
/* Reads that file, and narrows it. */
struct recording *recording_open(const char *path);

/* sums.c. Makes the threads, causes and waits anew, from the stretches whose namings are selected. */
void sum_timeline(struct recording *recording);

/* recording.c */
#define window_ns(recording) (status_get_u64((recording)->status, "window_us") * NSEC_PER_USEC)
/* The alarm that it is about, or NULL. This key of its status has that one's position. */
#define MAIN_ALARM "main_alarm"
const struct outlier *main_alarm(const struct recording *recording);
bool party_is_interrupt(const struct party *party);
u64 thread_cpu_ns(const struct thread *thread);

/* The recorded event that is called @name, or the first for NULL. Else NULL, or a refusal. */
const char *samples_find_event(const struct recording *recording, const char *name);
const char *samples_event(const struct recording *recording, const char *name);

/* The first event that measures time, or NULL. */
const char *samples_clock(const struct recording *recording);

#define waits_for_cpu(bucket) ((bucket) == KST_RUNQ || (bucket) == KST_PREEMPTED)

/* The part of a sample's address that its user stack lacks: see user_frame_at(). */
#define sample_leaf(sample) ((sample)->context == KST_IN_USER ? (sample)->ip & KST_LEAF_MASK : 0)
#define sample_in_interrupt(sample) ((sample)->context >= KST_IN_SOFTIRQ)

/* An interrupt is work even on a CPU that has nothing else to do. */
#define sample_is_idle(sample) \
	((sample)->row == KST_SAMPLE_IDLE_ROW && !sample_in_interrupt(sample))

/* causes.c. Without the causes, each of a thread's buckets is a portion. */
bool next_portion(const struct recording *recording, size_t *position, struct portion *portion);
#define for_each_portion(name, recording)                                         \
	for (size_t name##_at = 0, name##_once = 1; name##_once; name##_once = 0) \
		for (struct portion name; next_portion(recording, &name##_at, &name);)
/* A wait of the class "waiting" is idle unless a thread ended it. */
u64 portion_ns(const struct portion *portion, enum kst_class class);
struct cause plain_cause(enum kst_bucket bucket);
bool same_cause(struct cause a, struct cause b);
/* Whether it tells more than its bucket does. Only then is there a text: "throttled by cpu.max of /db". */
bool cause_says_more(enum kst_cause cause);
const char *describe_cause(struct cause cause);

/*
 * names.c. A name that the recording lacks is looked up on this machine, in a file with the same
 * build id. Configure that first, if at all; --sysroot's @directory may be NULL.
 */
void user_names_configure(const char *directory, bool inlined);
const struct user_function *user_function_at(struct user_frame frame);

/* What a frame without a name calls its file. */
const char *user_file_label(const struct user_file *file);

/* Frame @i from the leaf. @leaf is sample_leaf(), or 0 for a wait. */
struct user_frame user_frame_at(const struct user_stack *stack, guint i, u64 leaf);

/*
 * Lists at @parts up to STACK_PARTS texts that, joined by ';', spell out @user and then @kernel. Either
 * may be NULL. Returns the end of the list, where it has put a NULL.
 */
#define STACK_PARTS 3
const char **stack_parts(const char **parts, struct user_stack *user, u64 leaf,
			 const struct stack *kernel);

/* A profile: weighted stacks, from a recording or a folded file, which a flame graph is drawn from. */
/* The frame between a sleeper's stack and its waker's. */
#define WAKER_DIVIDER "--"

/* Frames, root first. Stacks share their parts, in each of which the frames are joined by ';'. */
struct frames {
	const char *part; /* NULL after the last frame */
	const char *const *more; /* NULL, or further parts up to a NULL */
};

struct frame {
	const char *name; /* not terminated */
	int length;
};

struct profile_stack {
	struct frames frames;
	double weight;
	double before; /* in a diff: the part of the weight that the first run gave */
	enum kst_bucket reason; /* of its last "[reason]" frame below any waker, or KST_UNKNOWN */
};

struct profile {
	GArray *stacks; /* distinct and sorted, after profile_finish() */
	bool has_reasons; /* if so, weights are microseconds */
	bool is_diff;
	size_t nr_ignored; /* lines of a folded file */
	size_t size; /* of all stacks, were they spelled out */
};

/* profile.c. Takes the next frame off @frames, which must have one. */
struct frame frames_next(struct frames *frames);

/* A copy of each frame's name, valid until the next call. */
const GPtrArray *frames_split(struct frames frames);

struct profile *profile_new(void);
void profile_add(struct profile *profile, struct frames frames, double weight);
void profile_finish(struct profile *profile);
double profile_total(const struct profile *profile);

/* Drops the stacks whose reason has its BIT_ULL() in @reasons, and those above the frame @root. */
void profile_hide(struct profile *profile, u64 reasons, const char *root);

/* fold.c. The off-CPU time, by name, frames and reason; then with the wakers on top. */
struct profile *profile_from_waits(const struct recording *recording);
struct profile *profile_from_wakes(const struct recording *recording);

/* The weights of @event, or of the first event for NULL. */
struct profile *profile_from_samples(const struct recording *recording, const char *event,
				     bool with_idle);

/* Waits and samples in microseconds, each name's samples scaled to its CPU time. */
struct profile *profile_from_wall(const struct recording *recording);

/*
 * folded.c: "root;caller;leaf weight" on each line, as flame graph tools exchange it. Parsing takes
 * over @text. It skips blank lines and "# " comments, and counts what is above or below the stacks.
 */
struct profile *folded_parse(char *text);
void folded_write(FILE *stream, const struct profile *profile);

#endif
