/*
 * Passages that fit a token budget.  Each chunk is tokenized from its own
 * start, and again on its own if its end could change its tokens, so its
 * length is what encoding it later will give.
 */
#ifndef CORPUS_CHUNKER_H
#define CORPUS_CHUNKER_H

#include "corpus/markdown.h"
#include "token/encoder.h"

/* Under BERT's recipe no character makes this many tokens, so only memory can then fail. */
#define CHUNKER_SAFE_BUDGET 40

struct chunk {
	struct range bytes;
	size_t tokens;
};

/* A run of white space. */
struct gap {
	size_t start, end, line_ends;
};

enum text_layout {
	LAYOUT_PROSE,   /* a line is a paragraph, or a sentence */
	LAYOUT_WRAPPED, /* prose whose lines end anywhere */
	LAYOUT_LINES    /* code, a log or a list */
};

/* Zero it and set the first four members before use. */
struct chunker {
	const struct model *model;
	struct encoder *encoder;
	size_t limit, overlap; /* in tokens of text; overlap is the smaller */

	struct span prefix, text;
	size_t budget; /* the limit, less the prefix's tokens */
	struct markdown markdown;
	struct buf joined;
	size_t start;   /* of the next chunk */
	size_t covered; /* all before this is in a chunk, or is white space */
	struct gap gap; /* the last that was found */
	bool has_lines;
	bool is_inside_run;      /* of letters, at `covered` */
	enum text_layout layout; /* around the chunk in hand */
	const struct encoding *known;
	struct tokens ahead; /* borrowed from that, or from `store` */
	struct tokens store, check;
};

/*
 * Each chunk is measured with the prefix in front, which may be empty.  If `known`
 * is this text, up to one token more than the limit, it is not tokenized again.
 */
int chunker_start(struct chunker *c, struct span prefix, struct span text,
    const struct encoding *known, struct error *err);

/*
 * The prefix and a part of the text, valid until the next call of any
 * function here.  The caller checks c->joined.
 */
struct span chunker_join(struct chunker *c, struct range bytes);

/* Return 1 with the next chunk, 0 after the last, or -1. */
int chunker_next(struct chunker *c, struct chunk *chunk, struct error *err);

/* This leaves the encoder to the caller. */
void chunker_free(struct chunker *c);

#endif
