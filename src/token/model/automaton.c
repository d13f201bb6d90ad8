#include "token/model/automaton.h"

#include <stdlib.h>

#include "token/model/char_set.h"
#include "token/model/expression.h"
#include "token/model/unicode.h"

/* Instructions that the construction may follow.  Published expressions need a tenth of this. */
#define STEPS_MAX 2000000

struct construction {
	struct expression expression;
	struct automaton *automaton;
	uint64_t sets_of[AUTOMATON_CLASSES]; /* a bit for each set that has the class */

	/* A state is a list of places in the program, of 16 bits each. */
	struct strset states;
	uint16_t list[EXPRESSION_LENGTH_MAX], stack[2 * EXPRESSION_LENGTH_MAX + 1];
	size_t count;
	size_t steps, seen_at[EXPRESSION_LENGTH_MAX];
};

unsigned
automaton_look_up_class(const struct automaton *a, uint32_t cp)
{
	uint32_t edge = (a->uses_stand_ins ? unicode_stand_in(cp) : cp) << 8 | UINT8_MAX;
	const uint32_t *range = a->edges;

	for (size_t count = a->edge_count; count > 1; count -= count / 2)
		range += range[count / 2] <= edge ? count / 2 : 0;
	return *range & UINT8_MAX;
}

/* Give a class to the characters [first, end), which are in the same sets. */
static bool
add_range(struct construction *c, uint32_t first, uint32_t end, uint64_t sets)
{
	struct automaton *a = c->automaton;
	size_t class = AUTOMATON_END + 1;

	while (class < a->class_count && c->sets_of[class] != sets)
		class ++;
	if (class == AUTOMATON_CLASSES || a->edge_count == AUTOMATON_EDGES_MAX)
		return false;
	a->class_count = max_size(a->class_count, class + 1);
	c->sets_of[class] = sets;
	if (first < AUTOMATON_LISTED_CHARS)
		memset(
		    a->classes + first, (int)class, min_size(end, AUTOMATON_LISTED_CHARS) - first);
	if (end > AUTOMATON_LISTED_CHARS)
		a->edges[a->edge_count++] = first << 8 | (uint32_t) class;
	while (first < end && unicode_is_space(first))
		first++;
	a->visible |= (uint64_t)(first < end) << class;
	return true;
}

/* Walk the edges of all the sets together. */
static bool
list_classes(struct construction *c)
{
	struct automaton *a = c->automaton;
	const uint32_t *edges[EXPRESSION_SETS_MAX];
	size_t left[EXPRESSION_SETS_MAX], count = c->expression.sets.count;
	uint64_t sets = 0;

	for (size_t i = 0; i < count; i++)
		edges[i] = char_set_edges(strset_get(&c->expression.sets, i), &left[i]);
	for (uint32_t first = 0, end; first < CHAR_SET_END; first = end) {
		end = CHAR_SET_END;
		for (size_t i = 0; i < count; i++) {
			if (left[i] > 0 && *edges[i] == first) {
				sets ^= UINT64_C(1) << i;
				edges[i]++;
				left[i]--;
			}
			end = left[i] > 0 && *edges[i] < end ? *edges[i] : end;
		}
		if (!add_range(c, first, end, sets))
			return false;
	}
	a->uses_stand_ins = c->expression.uses_properties;
	for (uint32_t cp = 0;
	     a->uses_stand_ins && (cp = unicode_next_recent(cp + 1)) < AUTOMATON_LISTED_CHARS;)
		a->classes[cp] = a->classes[unicode_stand_in(cp)];
	return true;
}

/*
 * Follow the program from one place, before a character that is in `sets`, and list the places
 * that take it.  Say if a match is reached, since backtracking would then try nothing further.
 */
static bool
follow(struct construction *c, uint16_t place, uint64_t sets, size_t round)
{
	size_t depth = 0;

	for (c->stack[depth++] = place; depth > 0; c->steps++) {
		uint16_t at = c->stack[--depth], next = at + 1;
		struct instruction i = c->expression.program[at];

		if (c->seen_at[at] == round)
			continue;
		c->seen_at[at] = round;
		if (i.op == OP_MATCH)
			return true;
		if (i.op == OP_FORK || i.op == OP_JUMP)
			c->stack[depth++] = (uint16_t)(at + i.operand);
		else if ((sets >> i.operand & 1) == (i.op == OP_FORBID))
			continue;
		if (i.op == OP_TAKE)
			c->list[c->count++] = next;
		else if (i.op != OP_JUMP)
			c->stack[depth++] = next;
	}
	return false;
}

/* Return the move from a state on a class, which may add a state; or -1 for want of memory. */
static int
find_move(struct construction *c, size_t state, size_t class)
{
	struct span places = strset_get(&c->states, state);
	bool ends = false;

	c->count = 0;
	for (size_t at = 0; at < places.len && !ends; at += sizeof(uint16_t)) {
		uint16_t place;

		memcpy(&place, places.data + at, sizeof(place));
		ends = follow(c, place, c->sets_of[class], state * AUTOMATON_CLASSES + class);
	}

	int32_t next = strset_add(
	    &c->states, (struct span){(const char *)c->list, c->count * sizeof(*c->list)});

	return next < 0 ? -1 : 2 * next + ends;
}

/* These two return as expression_compile does. */
static int
list_moves(struct construction *c)
{
	struct automaton *a = c->automaton;

	/* The dead state has no place, and the start has place 0. */
	if (strset_add(&c->states, span_of("")) < 0 ||
	    strset_add(&c->states, (struct span){"\0", 2}) < 0)
		return -1;
	for (a->state_count = AUTOMATON_START; a->state_count < c->states.count; a->state_count++) {
		if (a->state_count == AUTOMATON_STATES_MAX || c->steps > STEPS_MAX)
			return 0;
		for (size_t class = 0; class < a->class_count; class ++) {
			int move = find_move(c, a->state_count, class);

			if (move < 0)
				return -1;
			if (a->state_count == AUTOMATON_START && move % 2 == 1)
				return 0;
			a->moves[a->state_count][class] = (uint16_t)move;
		}
	}
	return 1;
}

static int
construct(struct construction *c, struct pages *memory, struct span source)
{
	int rc = expression_compile(&c->expression, source);

	if (rc <= 0)
		return rc;
	if ((c->automaton = pages_alloc_sparse(memory, automaton_size(AUTOMATON_STATES_MAX))) ==
	    NULL)
		return -1;
	rc = list_classes(c) ? list_moves(c) : 0;
	return rc > 0 ? automaton_is_linear(c->automaton) : rc;
}

int
automaton_build(const struct automaton **a, struct pages *memory, struct span source)
{
	struct construction *c = calloc(1, sizeof(*c));

	if (c == NULL)
		return -1;

	int rc = construct(c, memory, source);

	*a = rc > 0 ? c->automaton : NULL;
	if (rc <= 0)
		pages_free(memory);
	strset_free(&c->expression.sets);
	strset_free(&c->states);
	free(c);
	return rc < 0 ? -1 : 0;
}
