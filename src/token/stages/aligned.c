#include "token/stages/aligned.h"

#include <stdlib.h>

#include "base/bits.h"

int
aligned_copy(struct aligned_text *a, const struct aligned_text *from, size_t start, size_t end)
{
	if (start == end)
		return 0;
	if (aligned_reserve(a, end - start) < 0)
		return -1;
	copy_sixteens(a->text.data + a->text.len, from->text.data + start, end - start);
	if (a->has_sources)
		memcpy(a->sources + a->text.len, from->sources + start,
		    (end - start) * sizeof(*a->sources));
	a->text.len += end - start;
	return 0;
}

void
aligned_free(struct aligned_text *a)
{
	buf_free(&a->text);
	free(a->sources);
}
