/*
 * Models by name.  `wptok fetch` stores OWNER/NAME in the folder
 * models--OWNER--NAME, which is also how Hugging Face's cache names it.  The
 * subfolder OWNER/NAME/SUB goes beside that, in models--OWNER--NAME--SUB.
 */
#ifndef HUB_NAMES_H
#define HUB_NAMES_H

#include "base/buf.h"

/*
 * Whether this is NAME, OWNER/NAME or OWNER/NAME/SUB..., with each part by the hub's
 * rules for a name.  It is then safe in a path or URL.
 */
bool names_is_valid(const char *name);

/* The first two parts of a name, and what follows their slash, which may be empty. */
struct span names_repository(const char *name);
struct span names_subfolder(const char *name);

/* Whether a model that is no existing path is to be taken as a name. */
bool names_is_name(const char *model);

/* Set `folder` to where `wptok fetch` stores a valid name. */
int names_store_folder(const char *name, struct buf *folder, struct error *err);

/*
 * Set `folder` to that of a name: one that was fetched, else one in the cache.  The name of one of
 * OpenAI's models stands for its encoding.
 * It is an error if a bare name fits two models, or the cache has only a part of the model.
 */
int names_find(const char *name, struct buf *folder, struct error *err);

/* Set `path` to where `hf auth login` leaves its token. */
int names_token_file(struct buf *path, struct error *err);

#endif
