// SPDX-License-Identifier: GPL-2.0
#include "ustack/ustack.h"

#define NR_MEMOS 8191

struct memo {
	const struct trace *trace;
	u64 version;
	u64 pc;
	struct kst_copy_map map;
	u64 nr_clues;
	struct clue clues[];
};

static struct memo **place_of(const struct kst_copy *copy, u64 version)
{
	static struct memo *memos[NR_MEMOS];

	return &memos[(copy->pc ^ copy->map.base << 8 ^ version) % NR_MEMOS];
}

static u64 word_at(const struct kst_copy *copy, u64 index)
{
	return index < KST_COPY_REGS ? copy->regs[index] : copy->words[index - KST_COPY_REGS];
}

const struct trace *memo_find(const struct kst_copy *copy, u64 version)
{
	const struct memo *memo = *place_of(copy, version);

	if (!memo || memo->version != version || memo->pc != copy->pc ||
	    memcmp(&memo->map, &copy->map, sizeof(copy->map)) != 0)
		return NULL;
	for (u64 i = 0; i < memo->nr_clues; i++) {
		const struct clue *clue = &memo->clues[i];

		if (clue->index >= KST_COPY_REGS + copy->nr_words ||
		    word_at(copy, clue->index) != clue->value)
			return NULL;
	}
	return memo->trace;
}

void memo_keep(const struct kst_copy *copy, u64 version, const struct trace *trace,
	       const struct clue *clues, u64 nr_clues)
{
	struct memo **memo = place_of(copy, version);

	*memo = g_realloc(*memo, sizeof(**memo) + nr_clues * sizeof(*clues));
	**memo = (struct memo){ trace, version, copy->pc, copy->map, nr_clues };
	memcpy((*memo)->clues, clues, nr_clues * sizeof(*clues));
}
