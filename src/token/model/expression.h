/*
 * A regular expression as a program, if it keeps to what published tokenizers use:
 *
 *	expression	= sequence { "|" sequence }
 *	sequence	= { set [ repeat ] | group [ bounded repeat ] | assertion }
 *	group		= ( "(" | "(?:" | "(?i:" ) expression ")"
 *	repeat		= "?" | "*" | "+" | "?+" | "*+" | "++" | "{n}" | "{n,}" | "{n,m}"
 *	assertion	= "(?=" set ")" | "(?!" set ")" | "$" | "\z"
 *
 * A set is what char_set.h reads.  A repeated group holds no repeat and no assertion.
 *
 *	a+(?!b)  ->  TAKE a, FORK 3, TAKE a, JUMP -2, FORBID b, MATCH
 */
#ifndef TOKEN_MODEL_EXPRESSION_H
#define TOKEN_MODEL_EXPRESSION_H

#include "base/strset.h"

#define EXPRESSION_LENGTH_MAX 2048
#define EXPRESSION_SETS_MAX 64

enum operator{
	OP_TAKE,    /* the next character, if it is in the set */
	OP_REQUIRE, /* that the next character is in the set, without taking it */
	OP_FORBID,  /* the opposite, which holds at the text's end too */
	OP_FORK,    /* try the next instruction, and if that fails, the one so far ahead */
	OP_JUMP,
	OP_MATCH
};

struct instruction {
	enum operator op;
	int operand; /* a set's number, or a distance */
};

struct expression {
	struct instruction program[EXPRESSION_LENGTH_MAX];
	size_t length;
	struct strset sets; /* as char_set.h has them; the caller frees these */
	bool uses_properties;
};

/*
 * Compile valid UTF-8 into a zeroed expression.  Return 1; 0 if the source is
 * beyond the grammar or the limits, or is no expression; or -1 for want of memory.
 */
int expression_compile(struct expression *e, struct span source);

#endif
