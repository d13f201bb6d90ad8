/* One stretch of any length through the engine, a chunk at a time. */
#ifndef TOKEN_FAST_STRETCH_H
#define TOKEN_FAST_STRETCH_H

#include "token/fast/engine.h"

/* A generous guess, for tokenizing no more than a row needs. */
static inline size_t
bytes_for_tokens(size_t tokens)
{
	return min_size(tokens, ENGINE_BYTES) * 5 + 32;
}

/* If the model needs it, write the byte that marks a stretch's first key.  Return its length. */
static inline size_t
stretch_put_mark(const struct engine *e, bool opens_text, char *to)
{
	*to = (char)(opens_text ? KEY_OPENS_TEXT : KEY_FOLLOWS_TOKEN);
	return e->keys.model->cuts.sees_start;
}

/* Where tokens go. */
struct token_sink {
	struct tokens *tokens;
	size_t stop;      /* the work may end once they are so many */
	bool only_counts; /* so some may be dropped */
	size_t dropped;
};

/* Append the tokens of a stretch of the text.  After a failure, word_stream_problem says why. */
int stretch_encode(
    struct engine *e, struct span text, struct range stretch, struct token_sink *out);

#endif
