/* Loading a model from the cache where it can be, and keeping it there where it was not. */
#ifndef LOAD_CACHED_H
#define LOAD_CACHED_H

#include "load/builder.h"

/*
 * As load_path, or with a NULL path, as load_builtin.  What is cached is the builder as the files
 * leave it, so every option takes effect, and every note is printed, as without the cache.
 */
int load_cached(struct model_builder *b, const char *path, struct error *err);

#endif
