// SPDX-License-Identifier: GPL-2.0
/* Tells who dirties pages. Any context. */
#include <linux/pagemap.h>
#include <trace/events/writeback.h>

#include "account/owners.h"
#include "base/active.h"
#include "base/context.h"
#include "hooks.h"

static void on_dirty(void *data, struct folio *folio, struct address_space *mapping)
{
	kst_probe_enter();
	if (mapping && kst_active(KST_OWNERSHIP))
		kst_owners_dirty(mapping->host, folio_size(folio));
	kst_probe_exit();
}

static struct kst_hook dirty_hooks[] = {
	KST_HOOK(writeback_dirty_folio, on_dirty),
};

struct kst_hooks kst_dirty_hooks = KST_HOOKS(dirty_hooks, true);
