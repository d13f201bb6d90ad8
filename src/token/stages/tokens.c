#include "token/stages/tokens.h"

#include <stdlib.h>

/* Beyond `cap`, for copy_sixteens. */
#define SLACK 4

int
tokens_grow(struct tokens *t, size_t more)
{
	size_t need = t->count + more + 1 + SLACK;
	size_t id_cap = t->cap, word_cap = t->cap, offset_cap = t->cap;

	if (ARRAY_RESERVE(t->ids, id_cap, need) < 0)
		return -1;
	if (t->detailed &&
	    (ARRAY_RESERVE(t->words, word_cap, need) < 0 ||
		ARRAY_RESERVE(t->offsets, offset_cap, need) < 0))
		return -1;
	t->cap = id_cap - SLACK;
	return 0;
}

void
tokens_shift(struct tokens *t, size_t first, size_t by)
{
	for (size_t i = first; t->detailed && i < t->count; i++) {
		t->offsets[i].start += (uint32_t)by;
		t->offsets[i].end += (uint32_t)by;
	}
}

void
tokens_copy_details(struct tokens *t, const struct tokens *from, size_t first, size_t count,
    int32_t word_shift, uint32_t byte_shift)
{
	int32_t *words = t->words + t->count;
	struct range *offsets = t->offsets + t->count;

	for (size_t at = 0; at < count; at += SLACK) {
		uint32_t w __attribute__((vector_size(SLACK * sizeof(*words))));
		uint32_t o __attribute__((vector_size(SLACK * sizeof(*offsets))));

		memcpy(&w, from->words + first + at, sizeof(w));
		memcpy(&o, from->offsets + first + at, sizeof(o));
		w += (uint32_t)word_shift;
		o += byte_shift;
		memcpy(words + at, &w, sizeof(w));
		memcpy(offsets + at, &o, sizeof(o));
	}
}

void
tokens_free(struct tokens *t)
{
	free(t->ids);
	free(t->words);
	free(t->offsets);
}
