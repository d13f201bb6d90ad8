/*
 * Passages that fit a token budget.  Each chunk is tokenized from its own
 * start, and again on its own if its end could change its tokens, so its
 * length is what encoding it later will give.
 */
#ifndef CORPUS_CHUNKER_H
#define CORPUS_CHUNKER_H

#include "token/token.h"

/* Under BERT's recipe no character makes this many tokens, so only memory can then fail. */
#define CHUNKER_SAFE_BUDGET 40

struct chunk {
	struct range bytes;
	size_t tokens;
};

/* Zero it and set the first four members before use. */
struct chunker {
	const struct model *model;
	struct encoder *encoder;
	size_t budget, overlap; /* in tokens of text; overlap is the smaller */

	struct span text;
	size_t start;   /* of the next chunk */
	size_t covered; /* all before this is in a chunk, or is white space */
	struct tokens ahead, check;
};

void chunker_start(struct chunker *c, struct span text);

/* Return 1 with the next chunk, 0 after the last, or -1. */
int chunker_next(struct chunker *c, struct chunk *chunk, struct error *err);

/* This leaves the tokenizer to the caller. */
void chunker_free(struct chunker *c);

#endif
