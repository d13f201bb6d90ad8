/*
 * A template's source to tokens, with trim_blocks and lstrip_blocks set, as in transformers.
 *
 *	"Hi {{ a.b }}"	->	DATA  OUTPUT  NAME  SYMBOL  NAME  CLOSE  END
 */
#ifndef JINJA_LEXER_H
#define JINJA_LEXER_H

#include "jinja/value.h"

enum lexeme_kind {
	LEXEME_DATA,
	LEXEME_OUTPUT,    /* {{ */
	LEXEME_STATEMENT, /* {% */
	LEXEME_CLOSE,     /* of either */
	LEXEME_NAME,
	LEXEME_SYMBOL,
	LEXEME_CONSTANT,
	LEXEME_END
};

struct lexeme {
	enum lexeme_kind kind;
	uint32_t line;
	struct span text;
	struct value value; /* of a constant */
};

/* The source is valid UTF-8, and is copied.  The last lexeme is LEXEME_END. */
const struct lexeme *lexer_run(struct jinja *j, struct span source);

#endif
