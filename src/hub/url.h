/* The parts of a URL that a message may show, which leave out its user and password. */
#ifndef HUB_URL_H
#define HUB_URL_H

#include "base/error.h"
#include "base/span.h"

/* The part from after the scheme, if there is one, through the last @.  It may be empty. */
struct span url_userinfo(struct span url);

/* Whether a redirect's target names a host, and not just a path. */
bool url_has_host(struct span url);

/* The host, with its port. */
struct span url_host(struct span url);

/* Copy the URL without that part, as a string of at most size - 1 bytes, and return its length. */
size_t url_show(struct span url, char *shown, size_t size);

/* Refuse the URL in a variable if curl would take a part of its password for the host. */
int url_check_endpoint(const char *variable, const char *url, struct error *err);

#endif
