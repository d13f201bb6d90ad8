/* Whether the unspaced text around a word looks like a URL, an address or a number. */
#ifndef WORDS_LIKE_H
#define WORDS_LIKE_H

#include "base/span.h"

struct like_flags {
	size_t text_end;
	struct range core; /* the unspaced text without its outer punctuation */
	bool url, email, number;
};

/*
 * Move on to the unspaced text that holds text[at], unless *l already describes it.
 * Zero *l for each text, and take its words in order.
 */
void like_advance(struct like_flags *l, struct span text, size_t at);

/* Punctuation at either end gets 0 for all three. */
static inline bool
like_covers(const struct like_flags *l, struct range word)
{
	return word.start < l->core.end && word.end > l->core.start;
}

#endif
