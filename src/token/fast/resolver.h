/*
 * The keys that the hot loop did not find in their home slot.  Each is looked
 * for in the rest of the cache, and failing that is computed and stored.
 */
#ifndef TOKEN_RESOLVER_H
#define TOKEN_RESOLVER_H

#include "base/counters.h"
#include "token/fast/shortcuts.h"

/* The parts of an encoder that a key may need. */
struct resolver {
	const struct kernel *kernel;
	struct shortcuts *shortcuts;
	struct cache cache;
	struct reference reference;
	struct span stretch; /* the text up to the next raw added token; keys index this */
	size_t limit;        /* a long key may be left once there are this many tokens */
};

/*
 * Append the tokens of a key.  Set *end to where it ends, which is later than
 * the query says if the text after it was needed too.  Return 0; -1 for want of
 * memory; or RESOLVER_NEEDS_WHOLE if this stretch cannot be cut into keys.
 */
#define RESOLVER_NEEDS_WHOLE 1
int resolver_run(struct resolver *r, const struct cache_query *q, size_t *end, struct tokens *out);

/* The same for the first key of a stretch, if the model sees its start.  Take it off the stretch.
 */
int resolver_run_first(struct resolver *r, struct range *stretch, struct tokens *out);

#endif
