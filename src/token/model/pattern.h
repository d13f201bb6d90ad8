/* What Replace and Split look for: a string, or a regular expression. */
#ifndef TOKEN_MODEL_PATTERN_H
#define TOKEN_MODEL_PATTERN_H

#include "base/image.h"
#include "token/model/automaton.h"
#include "token/model/regex.h"

struct matches;

/* A zeroed one can be freed. */
struct pattern {
	struct buf source;
	bool is_regex;
	struct regex *regex;               /* NULL for a string that is not empty */
	const struct automaton *automaton; /* of an expression that has one; else NULL */
	struct pages memory;

	/* Return 1 with the next match, perhaps empty; 0 after the last; or -1 like regex_find. */
	int (*next)(struct matches *m, struct range *match);
};

/* Copy and compile the source, into a zeroed pattern. */
int pattern_init(struct pattern *p, struct span source, bool is_regex, struct error *err);

/* Whether it is this string, and no expression. */
static inline bool
pattern_is(const struct pattern *p, const char *string)
{
	return !p->is_regex && span_is(buf_span(&p->source), string);
}

/* The sorts of cut that no match crosses or looks across. */
unsigned pattern_keeps(const struct pattern *p);

/* A walk over the matches in a text.  Set the first three members, and zero the rest. */
struct matches {
	const struct pattern *pattern;
	struct span text;
	struct regex_state *state;
	size_t at;
	bool begun;
};

static inline int
matches_next(struct matches *m, struct range *match)
{
	return m->pattern->next(m, match);
}

/* What a pattern points to.  The struct itself must be in the image already. */
void pattern_image(struct image *im, struct pattern *p);

void pattern_free(struct pattern *p);

#endif
