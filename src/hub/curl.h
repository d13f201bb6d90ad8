/* One download, by running curl. */
#ifndef HUB_CURL_H
#define HUB_CURL_H

#include "base/buf.h"

struct download {
	const char *url, *path;
	const char *token; /* or NULL; it reaches curl through a pipe, not its arguments */

	/* Of the last response, after any redirects. */
	unsigned status;
	char error_code[64]; /* the hub's X-Error-Code */
};

/* Fails if no complete response came.  Any HTTP status counts as one. */
int curl_download(struct download *d, struct error *err);

/* End the running download.  This is async-signal-safe. */
void curl_abort(void);

#endif
