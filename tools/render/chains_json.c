// SPDX-License-Identifier: GPL-2.0
/* The causes of the largest stalls as JSON. */
#include "render/chains.h"
#include "render/party.h"

static const char *const role_names[] = {
	[ROLE_HOLDER] = "holder",
	[ROLE_WAKER] = "waker",
	[ROLE_PREEMPTOR] = "preemptor",
};

static const char *const end_names[] = {
	[END_RUNNING] = "running",     [END_QUEUE] = "queue", [END_CPU] = "cpu",
	[END_INTERRUPT] = "interrupt", [END_CYCLE] = "cycle", [END_UNKNOWN] = "unknown",
	[END_LIMIT] = "limit",
};

static void add_lock(struct json_object *object, const struct hop *hop)
{
	json_set_string(object, "type", hop->lock->type);
	json_set_string(object, "addr", hop->lock->addr);
	json_set_string(object, "name", hop->lock->name);
	json_set_string(object, "caller", hop->lock->caller);
	json_set_u64(object, "max_waiters", hop->max_waiters);
	json_set_bool(object, "pooled", hop->pooled);
}

static void add_culprit(struct json_object *object, const struct hop *hop)
{
	json_set_u64(object, "others", hop->nr_others);
	json_set_double(object, "share", (double)hop->part_ns / (double)MAX(hop->whole_ns, 1));
	json_set_bool(object, "estimated", hop->estimated);
	json_set_string(object, "state", kst_bucket_name(hop->next.bucket));
	if (hop->state_whole_ns)
		json_set_double(object, "state_share",
				(double)hop->state_ns / (double)hop->state_whole_ns);
	if (hop->next.stack)
		json_set_string(object, "blocked_at", hop->next.stack->frames);
}

static void add_hop(struct json_object *object, const struct chain *chain, int index)
{
	const struct hop *hop = &chain->hops[index];
	char *sentence = hop_in_words(chain, index);
	struct json_object *culprit;

	json_set_string(object, "text", sentence);
	g_free(sentence);
	json_set_u64(object, "pid", hop->lead.thread->pid);
	json_set_string(object, "comm", hop->lead.thread->comm);
	json_set_string(object, "bucket", kst_bucket_name(hop->lead.bucket));
	json_set_u64(object, "total_ns", hop->ns);
	if (hop->lead.stack)
		json_set_string(object, "frames", hop->lead.stack->frames);
	if (hop->lock)
		add_lock(json_set_object(object, "lock"), hop);
	if (hop->futex)
		json_set_string(object, "futex", hop->futex);

	json_set_string(object, "role", role_names[hop->role]);
	culprit = json_set_party(object, "culprit", hop->culprit);
	if (culprit)
		add_culprit(culprit, hop);
}

void chains_add_json(struct json_object *array, const struct summary *summary)
{
	GArray *chains = find_chains(summary);
	const struct chain *chain;

	for_each_row(chain, chains) {
		struct json_object *object = json_append_object(array);
		struct json_object *hops = json_set_array(object, "hops");

		for (int i = 0; i < chain->nr_hops; i++)
			add_hop(json_append_object(hops), chain, i);
		json_set_string(object, "end", end_names[chain->end]);
	}
	g_array_unref(chains);
}
