/* How tokens are joined into text again. */
#ifndef TOKEN_DECODER_H
#define TOKEN_DECODER_H

#include "token/subword/marker.h"

enum decoder_kind { DECODER_WORDPIECE, DECODER_SPACES, DECODER_BYTE_LEVEL, DECODER_METASPACE };

struct decoder {
	enum decoder_kind kind;
	struct marker marker; /* WordPiece's prefix, or Metaspace's mark */
	bool cleanup;         /* WordPiece: no space before "." or "n't" */
	bool prefixed;        /* Metaspace: the first token's marks are dropped */
	bool tidies_text;     /* as transformers' clean_up_tokenization_spaces does */
};

#endif
