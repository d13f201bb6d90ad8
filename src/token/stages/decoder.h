/* How tokens are joined into text again. */
#ifndef TOKEN_STAGES_DECODER_H
#define TOKEN_STAGES_DECODER_H

#include "token/model/model.h"

extern const struct stage stage_decoder;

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

/*
 * Leave in d->out.text the text of ids that the vocabulary has; or with `spell`, their
 * tokens with a space between.
 */
int model_decode(const struct model *m, struct decoding *d, const int32_t *ids, size_t count,
    bool spell, struct error *err);

void decoding_free(struct decoding *d);

#endif
