/* Asking the hub for one model's files, as huggingface_hub does. */
#ifndef HUB_CLIENT_H
#define HUB_CLIENT_H

#include "hub/curl.h"

/* Zero it and set the first three members before use.  The name is valid. */
struct hub_client {
	const char *name, *revision;
	void (*tell)(struct span notes);
	char commit[HEADER_BYTES]; /* once the hub has named it, every request asks for this */
	struct buf token, url;
	struct buf listing; /* of the model's files, if that had to be asked for */
};

/* Find the token, and fail if the hub must not be asked. */
int hub_client_start(struct hub_client *c, struct error *err);

/*
 * Store a file, from the name's subfolder if it has one, at `path` and return 1;
 * return 0 if the model has no such file; or -1.
 */
int hub_client_get(struct hub_client *c, const char *file, const char *path, struct error *err);

void hub_client_free(struct hub_client *c);

#endif
