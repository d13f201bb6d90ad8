/* Unigram for many words at once, by walking the piece index. */
#ifndef TOKEN_FAST_UNIGRAM_BATCH_H
#define TOKEN_FAST_UNIGRAM_BATCH_H

#include "token/fast/word_queue.h"

/* One thread's buffers. */
struct unigram_batch {
	struct unigram_walk *walks;
	struct unigram_cursor *cursors;
	struct unigram_match *matches;
	size_t walk_cap, match_cap, cursor_cap;
};

struct keys;

/* As in struct subword_splitter. */
int unigram_split_word(struct keys *k, struct span word, struct tokens *out);
int unigram_split_queue(struct keys *k, struct word_queue *queue);

#endif
