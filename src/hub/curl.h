/* One download, by running curl. */
#ifndef HUB_CURL_H
#define HUB_CURL_H

#include "base/buf.h"

#define HEADER_BYTES 256

struct download {
	const char *url, *path;
	struct span token; /* perhaps empty; it and the URL reach curl through a pipe */
	void (*tell)(struct span notes); /* of a long wait, before it starts */

	/* Of the last response, after any redirects.  A header that did not come is empty. */
	unsigned status;
	char error_code[HEADER_BYTES], error_message[HEADER_BYTES], retry_after[HEADER_BYTES];
	char rate_limit[HEADER_BYTES];
	char other_host[HEADER_BYTES]; /* that sent it, if a redirect led away from the URL's own */
	bool dropped;                  /* the connection failed in a way that may pass */
	char commit[HEADER_BYTES];     /* from any of the responses */
};

/*
 * Fails if no complete response came.  Any HTTP status counts as one.  A 408, a
 * 429, a 5xx and a dropped connection are tried again, a few times.  Neither the
 * error nor a header that is kept has the user or password of any URL.
 */
int curl_download(struct download *d, struct error *err);

#endif
