/* How tokens are joined into text again. */
#ifndef TOKEN_DECODER_H
#define TOKEN_DECODER_H

#include "token/model/step.h"

struct decoder {
	struct steps steps;
	bool is_absent;   /* so a space goes between tokens */
	bool tidies_text; /* as transformers' clean_up_tokenization_spaces does */
};

/* Tokens that lie side by side in one text. */
struct token_list {
	struct buf text;
	size_t *ends;
	size_t count, cap;
};

/* One thread's buffers.  Zero them before use. */
struct decoding {
	const struct model *model;
	const int32_t *ids; /* the first step's tokens; NULL for the others, which read `in` */
	size_t count, most; /* of those tokens; and bytes that they may grow to */
	struct token_list in, out;
	struct regex_state regex;
	bool stopped; /* by a failure in that, or for want of memory */
};

void decoding_free(struct decoding *d);

#endif
