/*
 * Models by name.  `wptok fetch` stores ORG/NAME in the folder
 * models--ORG--NAME, which is also how Hugging Face's cache names it.
 */
#ifndef HUB_NAMES_H
#define HUB_NAMES_H

#include "base/buf.h"

/* Whether this is NAME or ORG/NAME by the hub's rules.  It is then safe in a path or URL. */
bool names_is_valid(const char *name);

/* Whether a model that is no existing path is to be taken as a name. */
bool names_is_name(const char *model);

/* Set `folder` to where `wptok fetch` stores a valid name. */
int names_store_folder(const char *name, struct buf *folder, struct error *err);

/* Set `folder` to that of a valid name: one that was fetched, else one in the cache. */
int names_find(const char *name, struct buf *folder, struct buf *notes, struct error *err);

/* Set `path` to where `hf auth login` leaves its token. */
int names_token_file(struct buf *path, struct error *err);

#endif
