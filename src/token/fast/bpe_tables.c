#include "token/fast/bpe_tables.h"

#include <stdlib.h>

#include "token/stages/pretokenize/byte_level.h"

#define FILTER_BITS_PER_MERGE 7
#define BYTE_PAIRS ((size_t)1 << 16)

bool
bpe_tables_find_bytes(struct bpe_tables *t, const struct vocab *v)
{
	for (unsigned byte = 0; byte < COUNT_OF(t->byte_ids); byte++) {
		char text[UTF8_BYTES_MAX];

		t->byte_ids[byte] =
		    vocab_find(v, (struct span){text, utf8_put(text, BYTE_LEVEL_CHAR(byte))});
		if (t->byte_ids[byte] < 0 && utf8_uses_byte(byte))
			return false;
	}
	return true;
}

static int
list_byte_pairs(struct bpe_tables *t, const struct model *m)
{
	const struct bpe *b = &m->subword.bpe;
	uint16_t *bytes = calloc(m->vocab.id_limit, sizeof(*bytes)); /* by id, plus one */

	if (bytes == NULL)
		return -1;
	for (size_t i = 0; i < BYTE_PAIRS; i++)
		t->byte_pairs[i] = BPE_NO_PRIORITY;
	for (unsigned byte = 0; byte < COUNT_OF(t->byte_ids); byte++)
		if (t->byte_ids[byte] >= 0)
			bytes[t->byte_ids[byte]] = (uint16_t)(byte + 1);
	for (uint32_t rank = 0; rank < b->merge_count; rank++) {
		unsigned left = bytes[b->merges[rank].left], right = bytes[b->merges[rank].right];

		if (left * right != 0)
			t->byte_pairs[(left - 1) | (right - 1) << 8] = rank << BPE_LANE_BITS;
	}
	free(bytes);
	return 0;
}

int
bpe_tables_build(struct bpe_tables *t, const struct model *m, bool takes_bytes)
{
	const struct bpe *b = &m->subword.bpe;
	size_t words = 1, pairs = takes_bytes ? BYTE_PAIRS : 0;

	for (t->filter_shift = 64 - 6; 64 * words < FILTER_BITS_PER_MERGE * b->merge_count;
	     words *= 2)
		t->filter_shift--;
	t->filter = pages_alloc(&t->memory,
	    words * sizeof(*t->filter) + (pairs + b->merge_count) * sizeof(*t->results));
	if (t->filter == NULL)
		return -1;
	t->byte_pairs = (void *)(t->filter + words);
	t->results = (void *)(t->byte_pairs + pairs);
	for (size_t rank = 0; rank < b->merge_count; rank++) {
		uint64_t bit = bpe_filter_bit(
		    t->filter_shift, bpe_key(b->merges[rank].left, b->merges[rank].right));

		t->filter[bit / 64] |= UINT64_C(1) << bit % 64;
		t->results[rank] = b->merges[rank].result;
	}
	return takes_bytes ? list_byte_pairs(t, m) : 0;
}

void
bpe_tables_open_filter(struct bpe_tables *t)
{
	t->filter_shift = 64 - 6;
	t->filter[0] = UINT64_MAX;
}
