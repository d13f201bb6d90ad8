/* What the input says of a record's words: their heads, relations and entities. */
#ifndef WORDS_ANNOTATIONS_H
#define WORDS_ANNOTATIONS_H

#include "base/record.h"
#include "words/tree.h"

/* In the order of their columns' roles. */
enum annotation { ANNOTATION_HEAD, ANNOTATION_RELATION, ANNOTATION_ENTITY, ANNOTATION_COUNT };

struct entity_tag {
	const char *iob; /* as IOB2 has it: "B", "I" or "O" */
	struct span type;
};

/* One thread's, for the record in hand.  Zero it before use. */
struct annotations {
	struct tree tree;
	struct entity_tag *entities;
	struct span *values; /* of one column, for each word */
	size_t entity_cap, value_cap;
};

/* Relations are wanted only with heads. */
int annotations_read(struct annotations *a, const bool wanted[ANNOTATION_COUNT],
    const struct record *r, struct error *err);

void annotations_free(struct annotations *a);

#endif
