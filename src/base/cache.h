/*
 * A folder of images, each of which saves a later run some work.  No failure here is an error:
 * an entry that is absent, stale, damaged or someone else's is just not found.
 *
 * An entry is a checksum, its key, and the image.  It is written under another name and then
 * renamed, so that it never changes while some run has it mapped.
 */
#ifndef BASE_CACHE_H
#define BASE_CACHE_H

#include "base/image.h"

/* Each belongs to one build of the program.  With an empty name, nothing is cached. */
struct cache_key {
	struct buf name;  /* of what is cached; a new entry replaces any of the same name */
	struct buf stamp; /* of all that it was made from */
};

/* A mapped entry, whose pages are copied if they are written to.  A zeroed one can be closed. */
struct cache_entry {
	void *start;
	size_t size;
};

/* If the key has a sound entry, map it and start to read its image. */
bool cache_find(const struct cache_key *key, struct cache_entry *entry, struct image *im);

/* Whether an entry could be stored.  This makes the folder if need be. */
bool cache_is_writable(const struct cache_key *key);

/* Start to write a zeroed image; and when it is complete, store and free it. */
void cache_begin(const struct cache_key *key, struct image *im);
void cache_store(const struct cache_key *key, struct image *im);

void cache_close(struct cache_entry *entry);
void cache_key_free(struct cache_key *key);

#endif
