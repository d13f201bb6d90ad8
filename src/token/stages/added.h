/* Finding added tokens in a text. */
#ifndef TOKEN_STAGES_ADDED_H
#define TOKEN_STAGES_ADDED_H

#include "token/model/added.h"
#include "token/stages/normalize/normalizer.h"

/* Build the matchers, and give v the spelling of each token. */
int added_finish(struct added *a, const struct steps *n, struct vocab *v, struct error *err);

/* The sorts of cut that the normalized tokens allow, given their open endings. */
unsigned added_cuts(const struct added *a, const struct vocab *v);

/* Set the first three members, and the next three for a cell with typed parts.  Zero the rest. */
struct added_search {
	const struct added *added;
	const struct added_matcher *matcher;
	struct span text;

	const struct cell *cell;
	size_t origin;               /* where in its text this one starts, or came from */
	const struct range *sources; /* of each byte, if this text is normalized */

	size_t cursor, done;
};

/* The ordinary text up to the next match, and that match unless id is -1. */
struct added_step {
	struct range before, match;
	int32_t id;
};

/* Matches are leftmost and longest.  The step with id -1 is the last. */
struct added_step added_next(struct added_search *s);

/* Whether the rest of the text may still have a match. */
static inline bool
added_may_match(const struct added_search *s)
{
	return (s->matcher->active || s->cell != NULL) && s->cursor < s->text.len;
}

/* A pattern that the text has at the cursor, and its token's number.  For none, len is 0. */
struct added_spelling {
	size_t len;
	int32_t index;
};

struct added_spelling added_longest(const struct added_search *s);

/* One turn of added_next: move the cursor on, and fill *step if a token matches where it was. */
bool added_match(struct added_search *s, struct added_spelling longest, struct added_step *step);

#endif
