/* The passes of bpe_batch.h, which each kernel compiles. */
#include "base/counters.h"
#include "token/fast/bpe_batch.h"

typedef uint32_t batch_row __attribute__((vector_size(BATCH_ROW * sizeof(uint32_t))));
typedef uint16_t batch_links __attribute__((vector_size(BATCH_ROW * sizeof(uint16_t))));

/* Lay out a row of bytes.  A table gives the priority of each two. */
static inline KERNEL void
lay_out_bytes(struct bpe_batch *b, const char *bytes, size_t row)
{
	const uint32_t *pairs = b->tables->byte_pairs;
	const int32_t *ids = b->tables->byte_ids;

#pragma GCC unroll 8
	for (size_t i = 0; i < BATCH_ROW; i++) {
		size_t two = load16(bytes + i);

		b->ids[row + i] = ids[two & 0xff];
		b->priorities[row + i] = pairs[two] + (uint32_t)(row + i);
	}
}

/* Lay out a row of characters.  rank_pairs gives their priorities later. */
static inline KERNEL void
lay_out_symbols(struct bpe_batch *b, const int32_t *symbols, size_t row, uint64_t *pairs)
{
#pragma GCC unroll 8
	for (size_t i = 0; i < BATCH_ROW; i++) {
		b->ids[row + i] = symbols[i];
		b->priorities[row + i] = BPE_NO_PRIORITY;
		pairs[i] = bpe_key(symbols[i], symbols[i + 1]) << BPE_RANK_BITS | (row + i);
	}
}

/*
 * Lay a word out from lane `base` on, and count its pairs that need a
 * rank.  This spills into the next row.
 */
static inline KERNEL struct batch_extent
lay_out(struct bpe_batch *b, const struct batch_word *word, size_t base, size_t *pairs)
{
	const char *bytes = b->queue->text.text.data + word->queued->bytes.start;
	const batch_row dead = (batch_row){0} + BATCH_DEAD, none = ~(batch_row){0};
	size_t end = base + word->count, row = base;

	for (; row <= end; row += BATCH_ROW) {
		batch_links numbers = (batch_links){0, 1, 2, 3, 4, 5, 6, 7} + (uint16_t)row;
		batch_links next = numbers + 1, earlier = numbers - 1;

		if (b->takes_bytes)
			lay_out_bytes(b, bytes + row - base, row);
		else
			lay_out_symbols(b, b->symbols + word->first_symbol + row - base, row,
			    b->pairs + *pairs + row - base);
		memcpy(b->next + row, &next, sizeof(next));
		memcpy(b->previous + row, &earlier, sizeof(earlier));
	}
	memcpy(b->ids + end, &dead, sizeof(dead));
	memcpy(b->priorities + end, &none, sizeof(none));
	b->priorities[end - 1] = BPE_NO_PRIORITY;
	*pairs += b->takes_bytes ? 0 : word->count - 1U;
	return (struct batch_extent){(uint16_t)base, (uint16_t)(row - BATCH_ROW)};
}

/* Choose each word's next merge, and return how many words have one. */
static KERNEL size_t
pick_merges(struct bpe_batch *b, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++)
		b->picks[i] = least_of_rows(
		    b->priorities + b->busy[i].first, b->priorities + b->busy[i].last);
	for (size_t i = 0; i < count; i += LANES) {
		lanes picks = lanes_load(b->picks + i);
		unsigned merging = lanes_nonzero(~picks >> BPE_LANE_BITS) & lanes_live(count - i);

		lanes_append(b->picks + kept, picks, merging);
		lanes_append((uint32_t *)b->busy + kept, lanes_load(b->busy + i), merging);
		kept += lanes_count(merging);
	}
	return kept;
}

/* Make the merges, and return how many new pairs of neighbours there are. */
static KERNEL size_t
join_symbols(struct bpe_batch *b, size_t count)
{
	const int32_t *results = b->tables->results;
	size_t pairs = 0;

	for (size_t i = 0; i < count; i++)
		__builtin_prefetch(&results[b->picks[i] >> BPE_LANE_BITS]);
	for (size_t i = 0; i < count; i++) {
		size_t at = b->picks[i] % BATCH_LANES, left = b->previous[at], gone = b->next[at],
		       right = b->next[gone];
		int32_t id = results[b->picks[i] >> BPE_LANE_BITS], left_id = b->ids[left],
			right_id = b->ids[right];

		b->ids[at] = id;
		b->ids[gone] = BATCH_DEAD;
		b->next[at] = (uint16_t)right;
		b->previous[right] = (uint16_t)at;
		b->priorities[gone] = b->priorities[at] = b->priorities[left] = BPE_NO_PRIORITY;
		b->pairs[pairs] = bpe_key(id, right_id) << BPE_RANK_BITS | at;
		pairs += right_id != BATCH_DEAD;
		b->pairs[pairs] = bpe_key(left_id, id) << BPE_RANK_BITS | left;
		pairs += left_id != BATCH_DEAD;
	}
	return pairs;
}

/* Keep the pairs that may have a merge, and return how many.  Most have none. */
static inline KERNEL size_t
filter_pairs(struct bpe_batch *b, size_t count)
{
	const uint64_t *filter = b->tables->filter;
	unsigned shift = b->tables->filter_shift;
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		uint64_t pair = b->pairs[i], bit = bpe_filter_bit(shift, pair >> BPE_RANK_BITS);

		b->pairs[kept] = pair;
		kept += filter[bit / 64] >> bit % 64 & 1;
	}
	counters_add(COUNTER_FILTERED, count - kept);
	return kept;
}

/* Give each new pair its priority. */
static KERNEL void
rank_pairs(struct bpe_batch *b, size_t count)
{
	const struct bpe_table t = b->bpe->table;

	count = filter_pairs(b, count);
	for (size_t i = 0; i < count; i++)
		prefetch_far(b->homes[i] = bpe_home(&t, b->pairs[i] >> BPE_RANK_BITS));
	for (size_t i = 0; i < count; i++) {
		const struct bpe_bucket *home = b->homes[i];
		uint64_t key = b->pairs[i] >> BPE_RANK_BITS;
		uint32_t lane = b->pairs[i] % BATCH_LANES,
			 ways = find_in_row(home->tags, (uint32_t)key);
		uint32_t rank = home->values[__builtin_ctz(ways | 1 << (BPE_WAYS - 1))] ^
		    (uint32_t)(key >> 32 << BPE_RANK_BITS);
		uint32_t absent = opaque(-(uint32_t)(ways == 0));

		/* Another key has this tag, or the bucket may have spilled. */
		if (unlikely(((rank >> BPE_RANK_BITS & ~absent) |
				 (home->tags[BPE_WAYS - 1] & absent)) != 0))
			rank = bpe_rank(&t, key);
		else
			rank |= absent;
		b->priorities[lane] = rank << BPE_LANE_BITS | lane;
	}
}

/* Give the tokens of a word, from out->count on, the offsets of their lanes. */
static inline KERNEL void
collect_offsets(
    const struct bpe_batch *b, const struct batch_word *word, size_t base, struct tokens *out)
{
	const uint8_t *starts = b->symbol_starts + word->first_symbol;
	struct range *to = out->offsets + out->count;
	uint32_t start = 0;

	for (size_t at = b->next[base] - base; at < word->count; at = b->next[base + at] - base) {
		*to = (struct range){start, b->takes_bytes ? (uint32_t)at : starts[at]};
		start = to++->end;
	}
	*to = (struct range){start, word->queued->bytes.end - word->queued->bytes.start};
}

static inline KERNEL void
collect_tokens(
    const struct bpe_batch *b, const struct batch_word *word, size_t base, struct tokens *out)
{
	uint32_t *first = (uint32_t *)out->ids + out->count, *to = first;

	for (size_t at = 0; at < word->count; at += LANES) {
		lanes ids = lanes_load(b->ids + base + at);

		to = lanes_append(
		    to, ids, lanes_nonzero(ids ^ BATCH_DEAD) & lanes_live(word->count - at));
	}
	if (out->detailed)
		collect_offsets(b, word, base, out);
	word->queued->first = (uint32_t)out->count;
	word->queued->count = (uint32_t)(to - first);
	out->count += (size_t)(to - first);
}

static KERNEL void
merge_words(struct bpe_batch *b)
{
	struct batch_extent extents[BATCH_ROWS];
	uint16_t order[BATCH_ROWS];
	size_t count = 0, base = BATCH_ROW, pairs = 0;

	b->ids[BATCH_ROW - 1] = BATCH_DEAD;
	for (; b->sizes_used != 0; b->sizes_used &= b->sizes_used - 1) {
		size_t size = (size_t)__builtin_ctz(b->sizes_used);

		for (size_t i = 0; i < b->size_counts[size]; i++, count++) {
			order[count] = b->by_size[size][i];
			b->busy[count] = extents[count] =
			    lay_out(b, &b->words[order[count]], base, &pairs);
			base += (size + 1) * BATCH_ROW;
		}
		b->size_counts[size] = 0;
	}
	for (size_t busy = count; busy > 0; pairs = join_symbols(b, busy)) {
		rank_pairs(b, pairs);
		busy = pick_merges(b, busy);
	}
	for (size_t i = 0; i < count; i++)
		collect_tokens(b, &b->words[order[i]], extents[i].first, &b->queue->tokens);
}
