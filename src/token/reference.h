/*
 * The reference path runs the stages one after another, and defines the result:
 *
 *	1. Match the added tokens that are not `normalized`, in the original text.
 *	2. Normalize each stretch between them.
 *	3. Match the other added tokens in that, even inside words.
 *	4. Pre-tokenize each part between those.
 *	5. Split each word into pieces.
 */
#ifndef TOKEN_REFERENCE_H
#define TOKEN_REFERENCE_H

#include "token/stages/encoding.h"
#include "token/stages/word_stream.h"

/* One thread's buffers. */
struct reference {
	struct word_stream stream; /* steps 2 to 4 */
	struct subword_state subword;
};

struct reference reference_for(const struct model *m);

/* Append the tokens of a text.  After a failure, word_stream_problem says why. */
int reference_encode(struct reference *r, struct span text, struct tokens *out);

/* The same for a cell, which may be a list of words or have typed regions. */
int reference_encode_cell(struct reference *r, const struct cell *cell, struct tokens *out);

void reference_free(struct reference *r);

#endif
