// SPDX-License-Identifier: GPL-2.0
#include "ustack/ustack.h"

#define MAX_SITES 600000

struct site {
	struct site_key key;
	GArray *parts;
};

static GHashTable *sites;
static GHashTable *last_wakers; /* a struct part, by the pid that was woken */

static guint hash_key(const void *pointer)
{
	const guint32 *words = pointer;
	guint hash = 0;

	for (size_t i = 0; i < sizeof(struct site_key) / sizeof(*words); i++)
		hash = hash * 65599 + words[i];
	return hash;
}

static gboolean same_key(const void *a, const void *b)
{
	return !memcmp(a, b, sizeof(struct site_key));
}

/*
 * The same site in any thread: the module folds exited threads together, and forgets their ids and
 * where their programs were loaded.
 */
static struct site_key pooled(struct site_key key)
{
	(key.share == KST_SHARE_WAKER ? &key.other : &key.own)->pid = 0;
	if (key.share == KST_SHARE_SAMPLE)
		key.detail &= kst_sample_detail(0xff, KST_LEAF_MASK);
	return key;
}

static void add_part(struct site_key key, struct part new)
{
	struct site *site = g_hash_table_lookup(sites, &key);

	if (!site && g_hash_table_size(sites) == MAX_SITES)
		return;
	if (!site) {
		site = g_new(struct site, 1);
		*site = (struct site){ key, g_array_new(false, false, sizeof(struct part)) };
		g_hash_table_add(sites, site);
	}
	for_each_row(struct part, part, site->parts) {
		if (part->trace == new.trace) {
			part->weight += new.weight;
			return;
		}
	}
	g_array_append_val(site->parts, new);
}

static void add(struct site_key key, struct part part)
{
	add_part(key, part);
	/* A stored stack belongs to one process; a lost one could be any program's. */
	if (key.own.user_stack != KST_USER_LOST)
		add_part(pooled(key), part);
}

void shares_add(const struct kst_claim *claim, const struct trace *trace)
{
	const struct part *waker;

	if (!sites) {
		sites = g_hash_table_new(hash_key, same_key);
		last_wakers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	}
	for (u64 share = 0; share < KST_NR_SHARES; share++) {
		struct site_key key = { share, claim->detail, claim->own, claim->other };
		struct part part = { trace, (double)claim->weight[share] };

		if (!part.weight)
			continue;
		add(key, part);
		if (share == KST_SHARE_WAKER)
			g_hash_table_insert(last_wakers, GUINT_TO_POINTER(key.other.pid),
					    g_memdup2(&part, sizeof(part)));
		else if (key.other.pid || key.other.stack)
			add((struct site_key){ .share = share, .own = key.own }, part);
	}
	waker = g_hash_table_lookup(last_wakers, GUINT_TO_POINTER(claim->own.pid));
	if (claim->paired && waker)
		add((struct site_key){ KST_SHARE_WAKER, (size_t)trace, claim->other, claim->own },
		    *waker);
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
