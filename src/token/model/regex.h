/*
 * Regular expressions, from Oniguruma, which Hugging Face uses too.
 *
 * The installed library may know an older Unicode.  So where an expression asks
 * for properties, it sees an old stand-in for each newer character.
 */
#ifndef TOKEN_MODEL_REGEX_H
#define TOKEN_MODEL_REGEX_H

#include "base/buf.h"

struct regex;

/* One thread's state.  Zero it before use. */
struct regex_state {
	struct buf copy;
	struct span text; /* being searched: the caller's, or the copy with stand-ins */
	void *region, *limits;
	uint64_t steps_left;
	const void *attempt,
	    *furthest;       /* in the text: where the current one began, and has got to */
	const char *problem; /* set if an expression cannot be run on the text */
};

/*
 * Return a compiled expression, which threads may share; or NULL with the error filled in.
 * One that is known to be valid and to take linear time is compiled only when it is first used.
 */
struct regex *regex_new(struct span source, bool is_linear, struct error *err);

/* Start to count the steps that searches take, and allow what suits a text of this size. */
void regex_allow(struct regex_state *s, size_t bytes);

/* Make this the text to search.  These two fail for want of memory, or with a problem. */
int regex_open(struct regex *r, struct regex_state *s, struct span text);

/* Return 1 with the first match that starts at or after `at`, or 0. */
int regex_find(const struct regex *r, struct regex_state *s, size_t at, struct range *match);

/*
 * Append the edges of a property such as "Lu", as char_set.h has them.  Return false if there is
 * no such property, or if it differs inside a class and outside.
 */
bool regex_list_property(struct span name, struct buf *set);

const char *regex_version(void);

void regex_free(struct regex *r);
void regex_state_free(struct regex_state *s);

#endif
