// SPDX-License-Identifier: GPL-2.0
/* A recording's time by cause, whether or not it has the causes. */
#include "recording/recording.h"

#define WORDS_OF(id, name, class, doing, link) { doing, link },

static const struct {
	const char *doing, *link;
} words[] = { {}, KST_CAUSE_LIST(WORDS_OF) };

struct cause plain_cause(enum kst_bucket bucket)
{
	return (struct cause){ kst_cause_name(kst_plain_cause(bucket)), NULL,
			       kst_plain_cause(bucket) };
}

bool same_cause(struct cause a, struct cause b)
{
	return a.id == b.id && a.object == b.object;
}

bool cause_says_more(enum kst_cause cause)
{
	return words[cause].doing;
}

const char *describe_cause(struct cause cause)
{
	const char *link = words[cause.id].link;

	if (!cause.object || !link)
		return words[cause.id].doing;
	return text_of("%s %s%s%s", words[cause.id].doing, link, *link ? " " : "",
		       text_shorten(cause.object, 48));
}

bool next_portion(const struct recording *recording, size_t *position, struct portion *portion)
{
	if (recording->has_causes && *position < recording->portions->len) {
		*portion = g_array_index(recording->portions, struct portion, (*position)++);
		return true;
	}
	while (!recording->has_causes && *position / KST_NR_BUCKETS < recording->threads->len) {
		struct thread *thread = &g_array_index(recording->threads, struct thread,
						       *position / KST_NR_BUCKETS);
		enum kst_bucket bucket = (*position)++ % KST_NR_BUCKETS;

		*portion = (struct portion){ thread, plain_cause(bucket), bucket,
					     .total_ns = thread->bucket_ns[bucket],
					     .woken_ns = thread->futex_woken_ns };
		if (portion->total_ns)
			return true;
	}
	return false;
}

u64 portion_ns(const struct portion *portion, enum kst_class class)
{
	enum kst_class own = kst_class_of(portion->cause.id, portion->bucket);
	u64 woken_ns = MIN(portion->woken_ns, portion->total_ns);

	if (own == KST_WAITING && class == KST_IDLING)
		return portion->total_ns - woken_ns;
	if (own != class)
		return 0;
	return own == KST_WAITING ? woken_ns : portion->total_ns;
}
