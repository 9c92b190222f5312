// SPDX-License-Identifier: GPL-2.0
#include "render/chains.h"

#include <string.h>

#include "analysis/outline.h"
#include "render/party.h"
#include "util/units.h"
#include "render/views.h"
#include "util/text.h"

/* A chain after the first is shown only if all stay within these lines. */
#define CHAIN_LINES 10

#define FIRST_HOP "  - "
#define LATER_HOP "    > "

#define say g_string_append_printf

static bool is_nearly_all(u64 part, u64 whole)
{
	return part >= whole - whole / 50;
}

static void say_place(GString *text, const struct stack *stack)
{
	char *place;

	if (!stack)
		return;
	place = stack_place(stack->frames);
	say(text, " (%s)", place);
	g_free(place);
}

static void say_wait(GString *text, const struct hop *hop)
{
	const struct thread *thread = hop->lead.thread;
	const struct lock_wait *lock = hop->lock;

	if (thread->nr_threads > 1)
		say(text, "%s threads named ", format_count(thread->nr_threads).text);
	say(text, "%s waited %s ", format_party((struct party){ thread->pid, thread->comm }).text,
	    format_duration(hop->ns).text);

	if (lock && !strcmp(lock->name, lock->caller)) {
		say(text, "for the %s in %s", lock->type, lock->caller);
	} else if (lock) {
		say(text, "for the %s %s in %s", lock->type, lock->name, lock->caller);
	} else if (hop->futex) {
		say(text, "for the futex at %s", hop->futex);
	} else if (hop->role == ROLE_PREEMPTOR) {
		say(text, "for a CPU");
	} else {
		say(text, "in %s", kst_bucket_name(hop->lead.bucket));
		say_place(text, hop->lead.stack);
	}
}

static void say_state(GString *text, const struct hop *hop, const char *period)
{
	enum kst_bucket state = hop->next.bucket;

	say(text, ", and spent %s of %s ", format_share(hop->state_ns, hop->state_whole_ns).text,
	    period);
	if (state == KST_CPU)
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
		say(text, " of the lock's waits, %s the most", format_party(hop->culprit).text);
		return;
	}

	say(text, "%s%s", hop->pooled ? "over all its waiters, " : "",
	    format_party(hop->culprit).text);
	if (hop->nr_others)
		say(text, " and %s other%s", format_count(hop->nr_others).text,
		    plural(hop->nr_others));
	say(text, " held it");
	if (!is_nearly_all(hop->part_ns, hop->whole_ns))
		say(text, " for %s of the wait (the rest is unknown)",
		    format_share(hop->part_ns, hop->whole_ns).text);
	say_state(text, hop, "that");
}

static void say_waker(GString *text, const struct hop *hop)
{
	if (!hop->culprit.comm) {
		say(text, "no wakeup was seen");
		return;
	}
	say(text, "%s ",
	    party_is_interrupt(&hop->culprit) ? "an interrupt" : format_party(hop->culprit).text);
	if (is_nearly_all(hop->part_ns, hop->whole_ns))
		say(text, "woke it");
	else
		say(text, "ended %s of that", format_share(hop->part_ns, hop->whole_ns).text);
	if (hop->next.bucket != KST_UNKNOWN)
		say_state(text, hop, "its own time");
}

static void say_preemptor(GString *text, const struct hop *hop)
{
	if (!hop->culprit.pid && !strcmp(hop->culprit.comm, "[idle]"))
		say(text, "the CPU was idle");
	else
		say(text, "%s had it", format_party(hop->culprit).text);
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
	else if (end == END_UNKNOWN && hop->culprit.pid && !hop->next.thread)
		say(text, "; that thread was not recorded");
}

char *hop_in_words(const struct chain *chain, int index)
{
	const struct hop *hop = &chain->hops[index];
	bool last = index == chain->nr_hops - 1;
	GString *text = g_string_new(NULL);

	say_wait(text, hop);
	say(text, "; ");
	if (hop->role == ROLE_HOLDER)
		say_holder(text, hop, last && chain->end == END_QUEUE);
	else if (hop->role == ROLE_WAKER)
		say_waker(text, hop);
	else
		say_preemptor(text, hop);
	if (last)
		say_end(text, hop, chain->end);
	say(text, ".");
	return g_string_free(text, false);
}

/* Breaks @sentence, which it cuts up, into lines that hang below @bullet. */
static void wrap(GPtrArray *lines, const char *bullet, char *sentence)
{
	int indent = (int)strlen(bullet);
	GString *line = g_string_new(bullet);
	char *word;

	for (bool first = true; (word = text_next_word(&sentence)); first = false) {
		text_shorten(word, SCREEN_WIDTH - indent);
		if (!first && text_width(line->str) + 1 + text_width(word) > SCREEN_WIDTH) {
			g_ptr_array_add(lines, g_strdup(line->str));
			g_string_printf(line, "%*s%s", indent, "", word);
		} else {
			say(line, "%s%s", first ? "" : " ", word);
		}
	}
	g_ptr_array_add(lines, g_string_free(line, false));
}

void chains_in_words(GPtrArray *lines, const struct summary *summary)
{
	GArray *chains = find_chains(summary);
	const struct chain *chain;

	for_each_row(chain, chains) {
		guint before = lines->len;

		for (int i = 0; i < chain->nr_hops; i++) {
			char *sentence = hop_in_words(chain, i);

			wrap(lines, i ? LATER_HOP : FIRST_HOP, sentence);
			g_free(sentence);
		}
		if (before && lines->len > CHAIN_LINES)
			g_ptr_array_set_size(lines, (int)before);
	}
	g_array_unref(chains);
}
