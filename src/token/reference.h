/*
 * The reference path runs the stages one after another, and defines the result:
 *
 *	1. Match the added tokens that are not `normalized`, in the original text.
 *	2. Normalize each stretch between them.
 *	3. Match the other added tokens in that, even inside words.
 *	4. Pre-tokenize each part between those.
 *	5. Split each word into pieces.
 *
 * The fast path calls the later steps for what it has not seen before.  These
 * functions append to `out`, with offsets into the text that they are given,
 * and fail for want of memory, or with a `problem` in the state of some stage.
 */
#ifndef TOKEN_REFERENCE_H
#define TOKEN_REFERENCE_H

#include "token/token.h"

/* One thread's buffers.  Zero them, and set the model here and in `subword`. */
struct reference {
	const struct model *model;
	struct strset *numbered_words; /* if set, step 5 numbers the words in this instead */
	const struct kernel *kernel;   /* if set, it finds where added tokens may start */
	bool queues_words;       /* if so, step 5 leaves the words in the subword state's queue */
	const struct cell *cell; /* if set, the text is its own, and has typed parts */
	size_t stretch_start;    /* in that text */
	struct aligned_text normal;
	struct normalizer_state normalizer;
	struct pretokenizer_state pretokenizer;
	struct subword_state subword;
};

/* All the steps. */
int reference_encode(struct reference *r, struct span text, struct tokens *out);

/* Steps 2 to 5, for one stretch of the text, or an inner part of one that follows a cut. */
int reference_stretch(
    struct reference *r, struct span text, struct range stretch, bool is_inner, struct tokens *out);

/* Step 2 alone, which replaces r->normal. */
int reference_normalize(struct reference *r, struct span text, bool with_sources);

/* Steps 3 to 5, on r->normal. */
int reference_split(struct reference *r, struct tokens *out);

/* Step 5, for one word of a text. */
int reference_word(
    struct reference *r, const struct aligned_text *text, struct range word, struct tokens *out);

/* Append an added token, which is a word of its own. */
static inline int
reference_added_token(
    const struct reference *r, int32_t id, struct range source, struct tokens *out)
{
	return r->numbered_words != NULL ? 0 : tokens_push_word(out, id, source.start, source.end);
}

/* After a failure, say why, and be ready for the next text. */
int reference_failure(struct reference *r, struct error *err);

void reference_free(struct reference *r);

#endif
