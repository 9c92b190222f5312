// SPDX-License-Identifier: GPL-2.0
/* The causes of the largest stalls, for the why view. */
#include "render/views.h"

#define FIRST_HOP "  - "
#define LATER_HOP "    > "

const char *describe_party(struct party party)
{
	const char *name = text_shorten(party.comm ?: "[none]", 32);

	return party.pid ? text_of("%s (pid %llu)", name, party.pid) : name;
}

bool json_open_party(const char *key, struct party party)
{
	if (!party.comm) {
		json_keys(NULL_KEY(key));
		return false;
	}
	json_open(key, "{}");
	json_keys(KEY("pid", party.pid), KEY("comm", party.comm));
	return true;
}

void json_party(const char *key, struct party party)
{
	if (json_open_party(key, party))
		json_close();
}

static bool is_nearly_all(u64 part, u64 whole)
{
	return part >= whole - whole / 50;
}

static void say_place(GString *text, const struct stack *stack)
{
	if (stack)
		say(text, " (%s)", stack_place(stack->frames));
}

static const char *awaited(struct cause cause)
{
	return as_awaited(describe_cause(cause));
}

static void say_wait(GString *text, const struct hop *hop)
{
	const struct thread *thread = hop->lead.thread;
	const struct lock_wait *lock = hop->lock;

	if (thread->nr_threads > 1)
		say(text, "%s threads named ", format_count(thread->nr_threads).text);
	say(text, "%s waited %s ", describe_party((struct party){ thread->pid, thread->comm }),
	    format_duration(hop->ns).text);

	if (lock && !strcmp(lock->name, lock->caller)) {
		say(text, "for the %s in %s", lock->type, lock->caller);
	} else if (lock) {
		say(text, "for the %s %s in %s", lock->type, lock->name, lock->caller);
	} else if (hop->role == ROLE_HOLDER) {
		say(text, "for the kernel lock %s", hop->lead.cause.object ?: "");
	} else if (hop->role == ROLE_OWNER || hop->role == ROLE_DIRTIER) {
		say(text, "%s", awaited(hop->lead.cause));
	} else if (hop->futex) {
		say(text, "for the futex at %s", hop->futex);
	} else if (hop->role == ROLE_PREEMPTOR) {
		say(text, "for a CPU");
	} else {
		if (cause_says_more(hop->lead.cause.id))
			say(text, "%s", awaited(hop->lead.cause));
		else
			say(text, "in %s", kst_bucket_name(hop->lead.bucket));
		say_place(text, hop->lead.stack);
	}
}

static void say_state(GString *text, const struct hop *hop)
{
	enum kst_bucket state = hop->next.bucket;

	say(text, ", and spent %s of that ", format_share(hop->state_ns, hop->state_whole_ns).text);
	if (cause_says_more(hop->next.cause.id))
		say(text, "%s", describe_cause(hop->next.cause));
	else if (state == KST_CPU)
		say(text, "running");
	else if (state == KST_PREEMPTED || state == KST_BLOCKED)
		say(text, "%s", kst_bucket_name(state));
	else
		say(text, "in %s", kst_bucket_name(state));
}

static void say_holder(GString *text, const struct hop *hop, bool queue)
{
	if (!hop->culprit.comm) {
		say(text, "its holder is unknown");
		if (hop->max_waiters > 1)
			say(text, ", and up to %s waited at once",
			    format_count(hop->max_waiters).text);
		return;
	}
	if (queue) {
		say(text, "the queue was long: up to %s waiters, holders running for %s",
		    format_count(hop->max_waiters).text,
		    format_share(hop->state_ns, hop->whole_ns).text);
		say(text, " of the lock's waits, %s the most", describe_party(hop->culprit));
		return;
	}

	say(text, "%s%s", hop->pooled ? "over all its waiters, " : "",
	    describe_party(hop->culprit));
	if (hop->nr_others)
		say(text, " and %s other%s", format_count(hop->nr_others).text,
		    plural(hop->nr_others));
	say(text, " held it");
	if (!is_nearly_all(hop->part_ns, hop->whole_ns))
		say(text, " for %s of the wait (the rest is unknown)",
		    format_share(hop->part_ns, hop->whole_ns).text);
	if (hop->next.bucket != KST_UNKNOWN)
		say_state(text, hop);
}

static void say_owner(GString *text, const struct hop *hop)
{
	enum kst_cause cause = hop->lead.cause.id;
	bool is_lock = cause == KST_FOR_MUTEX || cause == KST_FOR_FILE_LOCK;

	if (!hop->culprit.comm) {
		say(text, "its %s is unknown", is_lock ? "holder" : "reader");
		return;
	}
	say(text, "%s %s", describe_party(hop->culprit),
	    is_lock		       ? "held it" :
	    cause == KST_FOR_CONDITION ? "kept it waiting" :
					 "was its reader");
	if (!is_nearly_all(hop->part_ns, hop->whole_ns))
		say(text, " for %s of that", format_share(hop->part_ns, hop->whole_ns).text);
	if (hop->next.bucket != KST_UNKNOWN)
		say_state(text, hop);
}

static void say_dirtier(GString *text, const struct hop *hop)
{
	if (hop->culprit.comm)
		say(text, "%s dirtied the most, %s of the pages", describe_party(hop->culprit),
		    format_share(hop->part_ns, hop->whole_ns).text);
	else
		say(text, "the pages were dirtied before the recording");
}

static void say_waker(GString *text, const struct hop *hop)
{
	if (!hop->culprit.comm) {
		say(text, "no wakeup was seen");
		return;
	}
	say(text, "%s ",
	    party_is_interrupt(&hop->culprit) ? "an interrupt" : describe_party(hop->culprit));
	if (is_nearly_all(hop->part_ns, hop->whole_ns))
		say(text, "woke it");
	else
		say(text, "ended %s of that", format_share(hop->part_ns, hop->whole_ns).text);
	if (hop->next.bucket != KST_UNKNOWN)
		say_state(text, hop);
}

static void say_preemptor(GString *text, const struct hop *hop)
{
	if (!hop->culprit.pid && !strcmp(hop->culprit.comm, "[idle]"))
		say(text, "the CPU was idle");
	else
		say(text, "%s had it", describe_party(hop->culprit));
	say(text, " for %s%s of that", hop->estimated ? "an estimated " : "",
	    format_share(hop->part_ns, hop->whole_ns).text);
	if (hop->nr_others && !is_nearly_all(hop->part_ns, hop->whole_ns))
		say(text, ", and %s other%s for less", format_count(hop->nr_others).text,
		    plural(hop->nr_others));
}

static void say_end(GString *text, const struct hop *hop, enum chain_end end)
{
	say_place(text, hop->next.stack);
	if (end == END_CYCLE)
		say(text, ", which closes a cycle");
	else if (end == END_LIMIT)
		say(text, "; the chain goes on");
}

static char *hop_in_words(const struct chain *chain, int index)
{
	const struct hop *hop = &chain->hops[index];
	bool last = index == chain->nr_hops - 1;
	GString *text = arena_string("");

	say_wait(text, hop);
	say(text, "; ");
	if (hop->role == ROLE_HOLDER)
		say_holder(text, hop, last && chain->end == END_QUEUE);
	else if (hop->role == ROLE_WAKER)
		say_waker(text, hop);
	else if (hop->role == ROLE_OWNER)
		say_owner(text, hop);
	else if (hop->role == ROLE_DIRTIER)
		say_dirtier(text, hop);
	else
		say_preemptor(text, hop);
	if (last)
		say_end(text, hop, chain->end);
	say(text, ".");
	return text->str;
}

const char *wrapped_at(const char *bullet, const char *sentence, int width)
{
	int indent = (int)strlen(bullet), column = 0;
	char *rest = arena_string(sentence)->str;
	GString *text = arena_string(bullet);

	for (const char *word; (word = text_next_word(&rest));) {
		word = text_shorten(word, width - indent);
		if (column && indent + column + text_width(word) > width) {
			say(text, "\n%*s", indent, "");
			column = 0;
		}
		say(text, "%s%s", column ? " " : "", word);
		column += text_width(word) + 1;
	}
	return text->str;
}

const char *chain_in_words(const struct chain *chain)
{
	GString *text = arena_string("");

	for (int i = 0; i < chain->nr_hops; i++)
		say(text, "%s%s", i ? "\n" : "",
		    wrapped(i ? LATER_HOP : FIRST_HOP, hop_in_words(chain, i)));
	return text->str;
}

static void put_hop(const struct hop *hop, const char *text)
{
	static const char *const roles[] = { "holder", "waker", "preemptor", "holder", "dirtier" };
	const struct lead *lead = &hop->lead, *next = &hop->next;
	const struct lock_wait *lock = hop->lock;

	json_keys(KEY("text", text), KEY("pid", lead->thread->pid), KEY("comm", lead->thread->comm),
		  KEY("bucket", kst_bucket_name(lead->bucket)), KEY("total_ns", hop->ns),
		  KEY_IF(lead->stack, "frames", lead->stack->frames),
		  KEY_IF(hop->futex, "futex", hop->futex), KEY("role", roles[hop->role]),
		  KEY("cause", lead->cause.name), KEY("object", lead->cause.object));
	if (lock)
		json_item("lock", KEY("type", lock->type), KEY("addr", lock->addr),
			  KEY("name", lock->name), KEY("caller", lock->caller),
			  KEY("max_waiters", hop->max_waiters), KEY("pooled", hop->pooled));
	json_in_party("culprit", hop->culprit)
		json_keys(KEY("others", hop->nr_others),
			  KEY("share", fraction(hop->part_ns, hop->whole_ns)),
			  KEY("estimated", hop->estimated),
			  KEY("state", kst_bucket_name(next->bucket)),
			  KEY("cause", next->cause.name), KEY("object", next->cause.object),
			  KEY_IF(hop->state_whole_ns, "state_share",
				 fraction(hop->state_ns, hop->state_whole_ns)),
			  KEY_IF(next->stack, "blocked_at", next->stack->frames));
}

void chains_print_json(const struct summary *summary)
{
	static const char *const ends[] = { "running", "queue",	  "cpu",   "interrupt",
					    "cycle",   "unknown", "limit", "cause" };

	for_each_row(const struct chain, chain, find_chains(summary))
		json_in_object(NULL) {
			json_in_array("hops")
				for (int i = 0; i < chain->nr_hops; i++)
					json_in_object(NULL)
						put_hop(&chain->hops[i], hop_in_words(chain, i));
			json_keys(KEY("end", ends[chain->end]));
		}
}
