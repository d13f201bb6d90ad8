/* How tokens are joined into text again. */
#ifndef TOKEN_DECODER_H
#define TOKEN_DECODER_H

#include "token/subword/subword.h"

enum decoder_kind { DECODER_WORDPIECE, DECODER_SPACES };

struct decoder {
	enum decoder_kind kind;
	struct marker marker;
	bool cleanup; /* WordPiece: no space before "." or "n't" */
};

#endif
