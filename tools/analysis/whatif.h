/* SPDX-License-Identifier: GPL-2.0 */
/* How long a command would have taken without some of its time. See Documentation/design.md. */
#ifndef KSTALL_ANALYSIS_WHATIF_H
#define KSTALL_ANALYSIS_WHATIF_H

#include "analysis/path.h"

/* removal.c. @what may be NULL for nothing, and @part is from 0 to 1. It dies of bad syntax. */
struct removal *removal_new(const struct recording *recording, const char *what, double part);

/* The part of @stretch that goes. A wait for another of the replayed threads is @shared. */
double removal_share(struct removal *removal, const struct kst_stretch *stretch, bool shared);
bool removal_has_queues(const struct removal *removal);

/* The text of what removes @finding, or only its hottest function where it is work. */
const char *removal_of(const struct recording *recording, const struct finding *finding,
		       bool hottest);

/* script.c. The target's threads, and what each has to wait for from the others. */
enum casting {
	OUTSIDE, /* it is not replayed */
	OWN, /* it takes its own time */
	SHARED, /* a wait that lasts until another thread has come as far as it had */
	ELASTIC, /* a wait that only filled the time until something else */
};

struct actor {
	const struct kst_stretch *first, *end;
	const struct naming *naming; /* its last */
	guint first_cue;
	const struct kst_stretch *fatal; /* the wait in which it was killed, or NULL */
};

struct link {
	guint from, to; /* actors */
	const struct kst_stretch *wait; /* that it stands for, or NULL if it was inferred */
	enum kst_cause cause; /* of one that was; KST_NO_CAUSE for a fork */
};

/* At one time they are taken in this order. */
enum cue_kind {
	CUE_AWAITS,
	CUE_GIVES,
	CUE_NAME,
	CUE_END
};

/* Something that a thread does when it has come as far as it had at @time. */
struct cue {
	u64 time;
	guint actor : 30, kind : 2;
	guint index; /* of a link, or of a naming */
};

struct script {
	const struct recording *recording;
	const struct path *run;
	guint8 *roles; /* by stretch */
	GArray *actors, *links;
	GArray *cues; /* by actor, and then by time */
};

struct script script_new(const struct recording *recording, const struct path *run);
#define role_of(script, stretch)     \
	((script)->roles[(stretch) - \
			 (struct kst_stretch *)(script)->recording->timeline.stretches->data])

/* replay.c */
struct replay {
	struct removal *removal;
	guint cpus; /* that the threads share; with 0, each wait for a CPU stays as it was */
	/* Unless it is NULL, this gets the new timeline and names, with all times multiplied by @scale. */
	struct recording *result;
	double scale;
	double matched_ns,
		cpu_ns; /* it adds to these: the time that was removed, and that on the CPUs */
};

/* Returns the run's new length, or a negative one if the threads get stuck. */
double replay_run(const struct script *script, struct replay *replay);

/* whatif.c */
struct prediction {
	const char *refusal; /* why there is none, and the fix */
	const char *what;
	u64 before_ns, after_ns, matched_ns;
	guint cpus;
	const struct path *path; /* the new one, if it was asked for */
};

struct prediction predict(const struct recording *recording, const char *what, double part,
			  bool with_path);

/* The changes that gain most, the best first. Where there can be none, the only one is a refusal. */
GArray *rank_changes(const struct recording *recording, double part, guint count);

/* Without the verdict's finding. It is a refusal where there is no telling. */
struct prediction predict_fix(const struct verdict *verdict);

#endif
