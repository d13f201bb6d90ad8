/*
 * The tables that only a long input repays: the piece index, or BPE's.  They come from the cache if
 * they can, since building them takes about as long as loading the model.
 */
#ifndef TOKEN_FAST_TABLES_H
#define TOKEN_FAST_TABLES_H

#include "token/fast/keys.h"

struct table_kind {
	const char *name;

	/* Building repays itself within one run after so many bytes of text for each entry. */
	size_t bytes_per_entry;

	/* Return 1; 0 if the model proves not to suit them; or -1 for want of memory. */
	int (*build)(struct plan *p);
	void (*image)(struct image *im, struct plan *p);
};

/*
 * Count bytes toward the amount that repays the tables.  Past that, have the thread use the plan's
 * later splitter.  The first thread to get there makes them.  Fails only for want of memory.
 */
int tables_count(struct keys *k, size_t bytes);

#endif
