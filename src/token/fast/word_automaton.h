/*
 * A pre-tokenizer of regular expressions as one automaton, which says where words start and never
 * goes back.  It assumes that each attempt will match as far as it reads, or else fail after one
 * character.  If that proves wrong, or the text ends in white space, which voids the cut after
 * it, the text is refused.
 *
 *	"we're 12"	we|'re| |1|2		"a  b"	refused: the second space belongs with b
 */
#ifndef TOKEN_FAST_WORD_AUTOMATON_H
#define TOKEN_FAST_WORD_AUTOMATON_H

#include "token/model/step.h"

#define WORD_CLASSES 128
#define WORD_STATES 256

/* A text with a character of this class is refused. */
#define WORD_REFUSED 0

/* State 0 is the start.  A state is odd if the character that led to it has started a word. */
struct word_automaton {
	uint8_t moves[WORD_CLASSES][WORD_STATES];
	bool accepts[WORD_STATES];
};

/* Whether every step makes a word of each match of an automaton, and of what lies between. */
bool word_automaton_suits(const struct steps *steps);

/* Fill a zeroed automaton, and each character's class.  Fails only for want of memory. */
int word_automaton_build(
    struct word_automaton *a, const struct steps *steps, uint8_t classes[AUTOMATON_LISTED_CHARS]);

#endif
