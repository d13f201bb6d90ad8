/* What must be known of a regular expression's text, or changed in it, before it is compiled. */
#ifndef TOKEN_MODEL_REGEX_SOURCE_H
#define TOKEN_MODEL_REGEX_SOURCE_H

#include "base/buf.h"

/* A zeroed one is empty. */
struct regex_source {
	struct buf portable;  /* it means in any Oniguruma what it means in Hugging Face's */
	struct buf metered;   /* the same, with a callout after each repeat */
	bool uses_properties; /* such as \p, \w and POSIX classes, which depend on Unicode's data */
	uint32_t
	    *spelled; /* the characters beyond ASCII that it names, alone or as a range's end */
	size_t spelled_count, spelled_cap;
};

/* The text need not be a valid expression.  Fails only for want of memory. */
int regex_source_read(struct regex_source *s, struct span text);

/* Whether the expression may tell two characters apart by more than their properties. */
bool regex_source_separates(const struct regex_source *s, uint32_t a, uint32_t b);

void regex_source_free(struct regex_source *s);

#endif
