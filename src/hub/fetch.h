/* Downloading a model's tokenizer files. */
#ifndef HUB_FETCH_H
#define HUB_FETCH_H

#include "base/buf.h"

/*
 * Store all of the files in the folder, or none.  The name is valid.  Only in
 * wptok's own folder may the files of an earlier download be removed.
 * `tell` gets lines for the user, since some cannot wait for the end.
 */
int hub_fetch(const char *name, const char *revision, const char *folder, bool own_folder,
    void (*tell)(struct span notes), struct error *err);

#endif
