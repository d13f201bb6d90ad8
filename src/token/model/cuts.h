/*
 * A cut is a place in a text where tokenizing the two halves gives the tokens of
 * the whole.  Each stage declares the sorts of cut that it allows, and a model
 * has those on which they all agree.  src/README.md works through an example.
 */
#ifndef TOKEN_MODEL_CUTS_H
#define TOKEN_MODEL_CUTS_H

#include "base/strset.h"

/* SentencePiece's visible space. */
#define CUT_MARK 0x2581
#define CUT_MARK_TEXT "\xe2\x96\x81"

/*
 * Here a letter is an ASCII letter or digit, and a symbol is ASCII punctuation but the apostrophe.
 */
enum cut_sort {
	CUT_BEFORE_SPACE = 1 << 0,  /* a| b, where a is neither white space nor the mark */
	CUT_BEFORE_MARK = 1 << 1,   /* the same place, once a step has made that space the mark */
	CUT_AFTER_LETTER = 1 << 2,  /* a|, */
	CUT_BEFORE_LETTER = 1 << 3, /* ,|a */
	CUT_AROUND_SPACE = 1 << 4,  /* a| |b, at white space that the pre-tokenizer drops */
	CUT_AROUND_SYMBOL = 1 << 5, /* a|,|b, at any character that it isolates */

	/*
	 * a| b, where b is an ASCII letter.  A step keeps this only if it leaves the space before
	 * some Latin letter, so it is not among CUTS_ALL.
	 */
	CUT_BEFORE_WORD = 1 << 6,

	CUTS_OF_GPT2 = CUT_BEFORE_SPACE | CUT_AFTER_LETTER | CUT_BEFORE_LETTER,
	CUTS_AROUND = CUT_AROUND_SPACE | CUT_AROUND_SYMBOL,
	CUTS_ALL = (1 << 6) - 1
};

static inline bool
cut_is_symbol(char c)
{
	return c > ' ' && c < 0x7f && c != '\'' && !ascii_is_alphanumeric(c);
}

/* What a step declares.  A zeroed one allows no cut, which is always right, and only slow. */
struct cut_rule {
	/* The step gives the same result on the two halves, and the cut survives it. */
	unsigned keeps;

	/* As `keeps`, and a word always ends there, so later steps need not agree. */
	unsigned splits;
	unsigned joins; /* as `keeps`, and no word ever ends there; only for a pre-tokenizer */
	enum { MARKS_NEVER, MARKS_SOMETIMES, MARKS_ALWAYS } marks; /* the space after a cut */
	bool sees_start; /* it treats the start of a stretch unlike the start of a second half */
};

/* What holds for a whole model. */
struct cuts {
	unsigned sorts;
	bool sees_start;
	bool before_marks; /* the cuts are the subword model's, since no step splits */
	bool inside_words; /* so they lie inside words, unless that model numbers its own */
	bool marks_spaces; /* the normalizer turns the space after a cut into CUT_MARK */

	/* No cut may follow these in normalized text, as "new" if "new york" is an added token. */
	struct strset open_endings;
	bool is_first_byte[256], is_last_byte[256]; /* of some ending */
	size_t longest_ending;
};

#endif
