/*
 * A regular expression as a deterministic automaton, which finds the matches that Oniguruma does.
 * It gives a model its cuts, and the fast path its scanners.
 *
 * Characters that the expression treats alike form a class.  A state stands for the ways in which
 * a match could go on, in the order that backtracking would try them.  A move also says whether a
 * match ends before the character, which settles any look-ahead.  The last such end is the match.
 *
 *	\s+(?!\S)|\s+	on	␣	␣	␣	a
 *				.	ends	ends	no move, and no end	so two spaces match
 */
#ifndef TOKEN_MODEL_AUTOMATON_H
#define TOKEN_MODEL_AUTOMATON_H

#include "base/pages.h"
#include "base/span.h"

#define AUTOMATON_CLASSES 64
#define AUTOMATON_STATES_MAX 1024
#define AUTOMATON_LISTED_CHARS 0x10000
#define AUTOMATON_EDGES_MAX 2048

/* The end of the text has a class of its own. */
#define AUTOMATON_END 0

enum { AUTOMATON_DEAD, AUTOMATON_START };

/* It holds no pointer. */
struct automaton {
	size_t class_count, state_count;
	uint64_t visible; /* a bit for each class that has a character other than white space */
	uint8_t classes[AUTOMATON_LISTED_CHARS];

	/* For later characters: where each range starts, above its class in the low byte. */
	uint32_t edges[AUTOMATON_EDGES_MAX];
	size_t edge_count;
	bool uses_stand_ins;

	/* By state and class: twice the next state, plus 1 if a match ends before the character. */
	uint16_t moves[][AUTOMATON_CLASSES];
};

/*
 * Set *a to the automaton of an expression, or to NULL if expression.h does not take it, if it can
 * match nothing at all, or if finding all its matches might not take linear time.  Fails only for
 * want of memory.
 */
int automaton_build(const struct automaton **a, struct pages *memory, struct span source);

static inline size_t
automaton_size(size_t state_count)
{
	return sizeof(struct automaton) + state_count * AUTOMATON_CLASSES * sizeof(uint16_t);
}

unsigned automaton_look_up_class(const struct automaton *a, uint32_t cp);

static inline unsigned
automaton_class(const struct automaton *a, uint32_t cp)
{
	return cp < AUTOMATON_LISTED_CHARS ? a->classes[cp] : automaton_look_up_class(a, cp);
}

static inline size_t
automaton_next(const struct automaton *a, size_t state, size_t class)
{
	return a->moves[state][class] / 2;
}

static inline bool
automaton_ends(const struct automaton *a, size_t state, size_t class)
{
	return a->moves[state][class] % 2;
}

/* The rest, in automaton_traits.c, is what the moves show. */

/* Whether each character of a text is read a bounded number of times, by all attempts together. */
bool automaton_is_linear(const struct automaton *a);

/* The sorts of cut that no match crosses or looks across. */
unsigned automaton_keeps(const struct automaton *a);

/* Those of them at which a match always starts or ends. */
unsigned automaton_splits(const struct automaton *a);

/* Whether it matches only white space: every space, or only a space that more of it follows. */
enum space_matching { SPACES_NOT, SPACES_RUNS, SPACES_ALL };
enum space_matching automaton_spaces(const struct automaton *a);

#endif
