#include "token/aligned.h"

#include <stdlib.h>

#include "base/utf8.h"

int
aligned_add(struct aligned_text *a, uint32_t cp, struct range source)
{
	size_t at = a->text.len;

	if (aligned_reserve(a, UTF8_BYTES_MAX) < 0)
		return -1;
	a->text.len += utf8_put(a->text.data + at, cp);
	while (a->has_sources && at < a->text.len)
		a->sources[at++] = source;
	return 0;
}

void
aligned_free(struct aligned_text *a)
{
	buf_free(&a->text);
	free(a->sources);
}
