#include "hub/url.h"

#include <stdio.h>

static struct span
after_scheme(struct span url)
{
	struct span rest = span_from(url, min_size(span_find(url, ':'), span_find(url, '/')));

	if (span_skip(&rest, "://"))
		return rest;
	span_skip(&url, "//");
	return url;
}

struct span
url_userinfo(struct span url)
{
	struct span rest = after_scheme(url);

	return span_slice(rest, 0, span_through_last(rest, '@'));
}

bool
url_has_host(struct span url)
{
	return after_scheme(url).len < url.len;
}

struct span
url_host(struct span url)
{
	struct span host = after_scheme(url);

	for (const char *end = "/?#"; *end != '\0'; end++)
		host.len = span_find(host, *end);
	return span_from(host, span_through_last(host, '@'));
}

size_t
url_show(struct span url, char *shown, size_t size)
{
	struct span hidden = url_userinfo(url);
	size_t start = (size_t)(hidden.data - url.data);
	struct span rest = span_from(url, start + hidden.len);

	(void)snprintf(shown, size, "%.*s%.*s", (int)start, url.data, (int)rest.len, rest.data);
	return strlen(shown);
}

/* In http://ann:12/34@host curl would look up the host ann, and then name it and its port. */
int
url_check_endpoint(const char *variable, const char *url, struct error *err)
{
	struct span userinfo = url_userinfo(span_of(url));

	if (span_has(userinfo, '/') || span_has(userinfo, '?') || span_has(userinfo, '#'))
		return error_usage(err,
		    "%s has a /, ? or # before an @; in a password write those as %%2F, %%3F and %%23, and in a path write @ as %%40",
		    variable);
	return 0;
}
