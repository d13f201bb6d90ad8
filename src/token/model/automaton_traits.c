/* What an automaton's moves show about its expression.  A set of classes is a mask of 64 bits. */
#include "token/model/automaton.h"

#include "token/model/cuts.h"

static uint64_t
all_classes(const struct automaton *a)
{
	return a->class_count < 64 ? (UINT64_C(1) << a->class_count) - 1 : UINT64_MAX;
}

static uint64_t
classes_of(const struct automaton *a, bool (*is_member)(char c))
{
	uint64_t classes = 0;

	for (int c = 0; c < 0x80; c++)
		classes |= (uint64_t)is_member((char)c) << a->classes[c];
	return classes;
}

/* Those of the ASCII letters, and of the letters that a normal form may compose from them. */
static uint64_t
latin_classes(const struct automaton *a)
{
	static const struct range blocks[] = {
	    {0xc0, 0xd7}, {0xd8, 0xf7}, {0xf8, 0x250}, {0x1e00, 0x1f00}};
	uint64_t classes = classes_of(a, ascii_is_letter);

	for (size_t i = 0; i < COUNT_OF(blocks); i++)
		for (uint32_t cp = blocks[i].start; cp < blocks[i].end; cp++)
			classes |= UINT64_C(1) << a->classes[cp];
	return classes;
}

/* The classes before which a match that has got to this state ends. */
static uint64_t
endings(const struct automaton *a, size_t state)
{
	uint64_t classes = 0;

	for (size_t class = 0; class < a->class_count; class ++)
		classes |= (uint64_t)automaton_ends(a, state, class) << class;
	return classes;
}

/* Whether an attempt on characters of these classes alone always matches as far as they go. */
static bool
takes_whole_runs(const struct automaton *a, uint64_t classes)
{
	bool is_listed[AUTOMATON_STATES_MAX] = {false};
	uint16_t states[AUTOMATON_STATES_MAX] = {AUTOMATON_START};

	for (size_t i = 0, count = 1; i < count; i++)
		for (size_t class = 0; class < a->class_count; class ++) {
			size_t next = automaton_next(a, states[i], class);

			if (!(classes >> class & 1) || is_listed[next])
				continue;
			if (next == AUTOMATON_DEAD || (endings(a, next) & classes) != classes)
				return false;
			is_listed[next] = true;
			states[count++] = (uint16_t)next;
		}
	return true;
}

/*
 * An attempt may read past the end of its match, and later attempts then read that again.  It can
 * go far only in a loop of moves on which no match ends.  So allow only such loops as stay in one
 * state: where a match is sure to end after them, or a later attempt takes their characters at
 * once.
 */
bool
automaton_is_linear(const struct automaton *a)
{
	uint16_t entries[AUTOMATON_STATES_MAX] = {0}, sorted[AUTOMATON_STATES_MAX];
	size_t count = 0;

	for (size_t state = AUTOMATON_START; state < a->state_count; state++) {
		uint64_t loop = 0;

		for (size_t class = 0; class < a->class_count; class ++)
			if (a->moves[state][class] == 2 * state)
				loop |= UINT64_C(1) << class;
			else if (!automaton_ends(a, state, class))
				entries[automaton_next(a, state, class)]++;
		if (loop != 0 && (loop | endings(a, state)) != all_classes(a) &&
		    !takes_whole_runs(a, loop))
			return false;
	}
	/* A topological sort leaves out the states of any longer loop. */
	for (size_t state = AUTOMATON_START; state < a->state_count; state++)
		if (entries[state] == 0)
			sorted[count++] = (uint16_t)state;
	for (size_t i = 0; i < count; i++)
		for (size_t class = 0; class < a->class_count; class ++) {
			size_t next = automaton_next(a, sorted[i], class);

			if (!automaton_ends(a, sorted[i], class) && next != AUTOMATON_DEAD &&
			    next != sorted[i] && --entries[next] == 0)
				sorted[count++] = (uint16_t)next;
		}
	return count == a->state_count - AUTOMATON_START;
}

/*
 * Whether every attempt that has taken a `left` character treats a `right` one as the text's end.
 */
static bool
stops_between(const struct automaton *a, uint64_t left, uint64_t right)
{
	for (size_t state = AUTOMATON_START; state < a->state_count; state++)
		for (uint64_t l = left; l != 0; l &= l - 1) {
			const uint16_t *moves =
			    a->moves[automaton_next(a, state, (size_t)__builtin_ctzll(l))];

			for (uint64_t r = right; r != 0; r &= r - 1)
				if (moves[__builtin_ctzll(r)] != moves[AUTOMATON_END])
					return false;
		}
	return true;
}

/* Whether each of these characters is part of a match, whatever surrounds it. */
static bool
always_matches(const struct automaton *a, uint64_t classes)
{
	for (; classes != 0; classes &= classes - 1)
		if (endings(
			a, automaton_next(a, AUTOMATON_START, (size_t)__builtin_ctzll(classes))) !=
		    all_classes(a))
			return false;
	return true;
}

/* Whether an attempt that starts at a space takes the Latin letter after it, and then matches. */
static bool
matches_space_and_letter(const struct automaton *a)
{
	size_t spaced = automaton_next(a, AUTOMATON_START, a->classes[' ']);

	for (uint64_t l = latin_classes(a); l != 0; l &= l - 1)
		if (endings(a, automaton_next(a, spaced, (size_t)__builtin_ctzll(l))) !=
		    all_classes(a))
			return false;
	return true;
}

/* Whether no match has a space, and none starts at a Latin letter. */
static bool
ignores_space_and_letter(const struct automaton *a)
{
	for (size_t state = AUTOMATON_START; state < a->state_count; state++)
		if (automaton_next(a, state, a->classes[' ']) != AUTOMATON_DEAD)
			return false;
	for (uint64_t l = latin_classes(a); l != 0; l &= l - 1)
		if (automaton_next(a, AUTOMATON_START, (size_t)__builtin_ctzll(l)) !=
		    AUTOMATON_DEAD)
			return false;
	return true;
}

static unsigned
find_cuts(const struct automaton *a, bool must_split)
{
	uint64_t letters = classes_of(a, ascii_is_alphanumeric),
		 symbols = classes_of(a, cut_is_symbol);
	const struct {
		enum cut_sort sort;
		uint64_t left, right;
	} places[] = {{CUT_BEFORE_SPACE, a->visible, UINT64_C(1) << a->classes[' ']},
	    {CUT_BEFORE_MARK, a->visible, UINT64_C(1) << a->classes[CUT_MARK]},
	    {CUT_AFTER_LETTER, letters, symbols}, {CUT_BEFORE_LETTER, symbols, letters}};
	unsigned sorts = 0;

	for (size_t i = 0; i < COUNT_OF(places); i++)
		if (stops_between(a, places[i].left, places[i].right) &&
		    (!must_split || always_matches(a, places[i].left) ||
			always_matches(a, places[i].right)))
			sorts |= places[i].sort;
	if (stops_between(a, places->left, places->right) &&
	    (matches_space_and_letter(a) || (!must_split && ignores_space_and_letter(a))))
		sorts |= CUT_BEFORE_WORD;
	return sorts;
}

unsigned
automaton_keeps(const struct automaton *a)
{
	return find_cuts(a, false);
}

unsigned
automaton_splits(const struct automaton *a)
{
	return find_cuts(a, true);
}

enum space_matching
automaton_spaces(const struct automaton *a)
{
	uint64_t space_ends = endings(a, automaton_next(a, AUTOMATON_START, a->classes[' ']));

	for (size_t state = AUTOMATON_START; state < a->state_count; state++)
		for (uint64_t v = a->visible; v != 0; v &= v - 1)
			if (a->moves[state][__builtin_ctzll(v)] != a->moves[state][AUTOMATON_END])
				return SPACES_NOT;
	if (space_ends == all_classes(a))
		return SPACES_ALL;
	return space_ends >> AUTOMATON_END & 1 ? SPACES_NOT : SPACES_RUNS;
}
