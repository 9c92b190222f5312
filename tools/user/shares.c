// SPDX-License-Identifier: GPL-2.0
#include "user/shares.h"

#include <string.h>

#define MAX_SITES 200000

struct site {
	struct site_key key;
	GArray *parts;
	struct memo *memo;
};

static GHashTable *sites;

static guint hash_key(const void *pointer)
{
	const struct site_key *key = pointer;

	return (guint)(key->share + key->pid * 31 + key->detail * 65599 + (key->detail >> 8) +
		       key->stack * 8191 + key->user_stack * 2654435761U);
}

static gboolean same_key(const void *a, const void *b)
{
	return !memcmp(a, b, sizeof(struct site_key));
}

/* The same site in any thread: the module folds exited threads together, and forgets their ids. */
static struct site_key pooled(struct site_key key)
{
	key.pid = 0;
	if (key.share == KST_SHARE_WAKER)
		key.detail = 0;
	return key;
}

/* NULL once there are too many. */
static struct site *site_for(struct site_key key)
{
	struct site *site;

	if (!sites)
		sites = g_hash_table_new(hash_key, same_key);
	site = g_hash_table_lookup(sites, &key);
	if (site || g_hash_table_size(sites) == MAX_SITES)
		return site;
	site = g_new(struct site, 1);
	*site = (struct site){ key, g_array_new(false, false, sizeof(struct part)), NULL };
	g_hash_table_add(sites, site);
	return site;
}

static void add_part(struct site *site, struct part new)
{
	struct part *part;

	if (!site)
		return;
	for_each_row(part, site->parts) {
		if (part->trace == new.trace) {
			part->weight += new.weight;
			return;
		}
	}
	g_array_append_val(site->parts, new);
}

void shares_add(const struct kst_copy *copy)
{
	const struct kst_claim *claim = &copy->claim;
	const struct trace *trace = NULL;

	for (u64 share = 0; share < KST_NR_SHARES; share++) {
		struct site_key key = { share, claim->pid, claim->detail, claim->stack,
					claim->user_stack };
		struct site *site = claim->weight[share] ? site_for(key) : NULL;
		struct part part;

		if (!site)
			continue;
		if (!trace)
			trace = unwind(copy, &site->memo);
		part = (struct part){ trace, (double)claim->weight[share] };
		add_part(site, part);
		/* A stored stack belongs to one process; a lost one could be any program's. */
		if (key.user_stack != KST_USER_LOST)
			add_part(site_for(pooled(key)), part);
	}
}

const GArray *shares_of(struct site_key key)
{
	struct site_key any = pooled(key);
	const struct site *site;

	if (!sites)
		return NULL;
	site = g_hash_table_lookup(sites, &key) ?: g_hash_table_lookup(sites, &any);
	return site ? site->parts : NULL;
}
