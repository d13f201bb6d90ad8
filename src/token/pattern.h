/* What Replace and Split look for: a string, or a regular expression. */
#ifndef TOKEN_PATTERN_H
#define TOKEN_PATTERN_H

#include "base/buf.h"

#define PATTERN_GPT2 \
	"'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+"

/* A published expression, and what has been shown of it.  Only the same bytes are taken for it. */
struct known_pattern {
	const char *source;
	unsigned keeps;  /* the sorts of cut that no match crosses or looks across */
	unsigned splits; /* those of them at which a match always starts or ends */

	/* The first match from `at` on, or an empty range. */
	struct range (*find)(struct span text, size_t at);
};

/* A zeroed one can be freed. */
struct pattern {
	struct buf source;
	bool is_regex;
	const struct known_pattern *known; /* or NULL */
};

/* Call once `source` and `is_regex` are set. */
int pattern_compile(struct pattern *p, struct error *err);

/* The ith of the table, or NULL past the last. */
const struct known_pattern *pattern_known_at(size_t i);

/* Whether it is this string, and no expression. */
static inline bool
pattern_is(const struct pattern *p, const char *string)
{
	return !p->is_regex && span_is(buf_span(&p->source), string);
}

/* The sorts of cut that no match crosses or looks across. */
unsigned pattern_keeps(const struct pattern *p);

/* A walk over the matches in a text.  Set the first two members, and zero the rest. */
struct matches {
	const struct pattern *pattern;
	struct span text;
	size_t at;
};

/* Return 1 with the next match, or 0. */
int matches_next(struct matches *m, struct range *match);

void pattern_free(struct pattern *p);

#endif
