/* Where the cache's entries lie, and how they are kept below a total size. */
#ifndef BASE_CACHE_FOLDER_H
#define BASE_CACHE_FOLDER_H

#include "base/buf.h"

/* What follows an entry's path while it is being written, for mkstemp. */
#define CACHE_UNFINISHED "-XXXXXX"

/* Set a zeroed buffer to the folder's path, or to that of an entry; NULL if there is no cache. */
char *cache_folder_path(struct buf *path);
char *cache_entry_path(struct buf *path, uint64_t number);

/* Make the folder, and say whether it can be written to. */
bool cache_folder_create(void);

/* Remove the entries that were used longest ago, until another of this size fits. */
bool cache_folder_make_room(size_t size);

#endif
