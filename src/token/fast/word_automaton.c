#include "token/fast/word_automaton.h"

#include "token/stages/normalize/normalizer.h"
#include "token/stages/pretokenize/pretokenizer.h"

/* A step is dead between two matches. */
#define BETWEEN AUTOMATON_DEAD

/*
 * Beside the state of an attempt that has one character, and cannot end there.  If a word starts
 * there in any case, the attempt may fail.  If the attempt before it has failed, it must fail too.
 */
#define MAY_FAIL 0x4000
#define MUST_FAIL 0x8000
_Static_assert(AUTOMATON_STATES_MAX <= MAY_FAIL, "the flags are above every state");

enum { START, REFUSED };

/* A state or a class of the whole: whether it is at white space, and that of each step. */
struct tuple {
	uint16_t is_spacing;
	uint16_t of[STEPS_MAX];
};

struct construction {
	const struct steps *steps;
	struct strset classes, states;
};

bool
word_automaton_suits(const struct steps *steps)
{
	for (const struct step *s = steps->list; s < steps->list + steps->count; s++)
		if (!step_is(s, "Split") || s->behavior != SPLIT_ISOLATED ||
		    s->pattern.automaton == NULL)
			return false;
	return true;
}

static int32_t
number_tuple(const struct construction *c, struct strset *set, const struct tuple *t)
{
	return strset_add(
	    set, (struct span){(const char *)t, (1 + c->steps->count) * sizeof(*t->of)});
}

static struct tuple
tuple_at(const struct strset *set, size_t number)
{
	struct span bytes = strset_get(set, number);
	struct tuple t = {0};

	memcpy(&t, bytes.data, bytes.len);
	return t;
}

static inline bool
is_gap(size_t state)
{
	return state == BETWEEN || state >= MAY_FAIL;
}

/* Whether a step's word may end before a character of this class. */
static bool
may_end(const struct automaton *a, size_t state, size_t class)
{
	return is_gap(state) || automaton_ends(a, state, class);
}

static bool
needs_more(const struct automaton *a, size_t state)
{
	for (size_t class = 0; class < a->class_count; class ++)
		if (may_end(a, state, class))
			return false;
	return true;
}

/* Move a step on by a character.  Return 1 if it starts a word; 0 if not; or -1 to refuse. */
static int
advance_step(const struct automaton *a, uint16_t *state, size_t class, bool starts)
{
	size_t from = *state, fresh = automaton_next(a, AUTOMATON_START, class);

	if (!starts &&
	    (*state = (uint16_t)automaton_next(a, from % MAY_FAIL, class)) != AUTOMATON_DEAD)
		return from & MUST_FAIL ? -1 : 0;
	/* To a later step, the start of a word is the end of its text. */
	if (!may_end(a, from, starts ? AUTOMATON_END : class))
		return -1;
	starts |= !is_gap(from);
	*state = (uint16_t)fresh;
	if (needs_more(a, fresh) && (starts || from != BETWEEN))
		*state |= starts ? MAY_FAIL : MUST_FAIL;
	return starts || !is_gap(*state);
}

static int
advance(const struct steps *steps, struct tuple *state, const struct tuple *class, int starts)
{
	for (size_t i = 0; i < steps->count && starts >= 0; i++)
		starts = advance_step(
		    steps->list[i].pattern.automaton, &state->of[i], class->of[i], starts > 0);
	state->is_spacing = class->is_spacing;
	return starts;
}

static int
list_classes(struct construction *c, uint8_t *classes)
{
	struct tuple class = {0};

	if (strset_add(&c->classes, span_of("")) != WORD_REFUSED)
		return -1;
	for (uint32_t cp = 0; cp < AUTOMATON_LISTED_CHARS; cp++) {
		class.is_spacing = normalizer_is_spacing(cp);
		for (size_t i = 0; i < c->steps->count; i++)
			class.of[i] = c->steps->list[i].pattern.automaton->classes[cp];

		int32_t number = number_tuple(c, &c->classes, &class);

		if (number < 0)
			return -1;
		classes[cp] = (uint8_t)(number < WORD_CLASSES ? number : WORD_REFUSED);
	}
	return 0;
}

/* A move to a state beyond the table refuses the text. */
static int
list_moves(struct construction *c, struct word_automaton *a, size_t from)
{
	const struct tuple state = tuple_at(&c->states, from);
	bool accepts = from > REFUSED && !state.is_spacing;

	for (size_t i = 0; i < c->steps->count; i++)
		accepts &= may_end(c->steps->list[i].pattern.automaton, state.of[i], AUTOMATON_END);
	a->accepts[2 * from] = a->accepts[2 * from + 1] = accepts;
	for (size_t i = 0; i < min_size(c->classes.count, WORD_CLASSES); i++) {
		struct tuple next = state, class = tuple_at(&c->classes, i);
		int starts = from == REFUSED || i == WORD_REFUSED ?
		    -1 :
		    advance(c->steps, &next, &class, from == START);
		int32_t to = starts < 0 ? REFUSED : number_tuple(c, &c->states, &next);

		if (to < 0)
			return -1;
		a->moves[i][2 * from] = a->moves[i][2 * from + 1] =
		    (uint8_t)(to < WORD_STATES / 2 ? 2 * to + (starts > 0) : 2 * REFUSED);
	}
	return 0;
}

int
word_automaton_build(
    struct word_automaton *a, const struct steps *steps, uint8_t classes[AUTOMATON_LISTED_CHARS])
{
	struct construction c = {steps};
	/* These two states are too short to be any tuple, and are read as zeros. */
	int rc = strset_add(&c.states, span_of("")) == START &&
		strset_add(&c.states, (struct span){"", 1}) == REFUSED ?
	    list_classes(&c, classes) :
	    -1;

	for (size_t from = 0; rc == 0 && from < min_size(c.states.count, WORD_STATES / 2); from++)
		rc = list_moves(&c, a, from);
	strset_free(&c.classes);
	strset_free(&c.states);
	return rc;
}
