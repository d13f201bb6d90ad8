/* A short string that a model owns, such as "##". */
#ifndef TOKEN_MODEL_MARKER_H
#define TOKEN_MODEL_MARKER_H

#include "base/span.h"

#define MARKER_BYTES_MAX 32

struct marker {
	char bytes[MARKER_BYTES_MAX];
	size_t len;
};

static inline struct span
marker_text(const struct marker *m)
{
	return (struct span){m->bytes, m->len};
}

/* False if the text is too long. */
static inline bool
marker_set(struct marker *m, struct span text)
{
	if (text.len > sizeof(m->bytes))
		return false;
	memcpy(m->bytes, text.data, text.len);
	m->len = text.len;
	return true;
}

#endif
