/* The wanted columns by name, so that a wide table costs no more than its width. */
#ifndef INPUT_COLUMNS_H
#define INPUT_COLUMNS_H

#include "base/strset.h"

/* A longer name matches only its exact spelling. */
#define COLUMN_FOLDED_MAX 256

/* A name without its case, normal form and outer spaces. */
struct folded_name {
	int32_t letters[COLUMN_FOLDED_MAX];
};

/* A column that a name stands for.  Several may share the name. */
struct column_match {
	size_t column;
	struct span path; /* what follows the name, as "text.0" follows "answers" */
	uint32_t next;    /* index plus one, or 0 */
};

/* A zeroed one is empty. */
struct column_index {
	struct strset names;
	uint32_t *first; /* for each name, like `next` */
	struct column_match *matches;
	size_t name_cap, match_count, match_cap;
};

/* Return the bytes that names share if they match.  They may lie in *room. */
struct span column_fold(struct span name, struct folded_name *room);

/* Whether two names are the same but for case, normal form and outer spaces. */
bool column_names_match(struct span a, struct span b);

/* A column's index from 0, if it is given as a number from 1. */
bool column_number(struct span column, size_t *index);

/* Fails only for want of memory. */
int column_index_add(struct column_index *x, struct span name, size_t column, struct span path);

/* The first match for a name, and the one after it; NULL if there is none. */
const struct column_match *column_index_find(const struct column_index *x, struct span name);
const struct column_match *column_index_next(
    const struct column_index *x, const struct column_match *m);

void column_index_free(struct column_index *x);

#endif
