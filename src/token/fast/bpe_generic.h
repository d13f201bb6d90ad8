/* The passes of bpe_batch.h that merge, which each kernel compiles. */
#include "token/fast/bpe_batch.h"

/* A pass that is a function of its own has all the registers to itself. */
#define PASS NOINLINE KERNEL

#define ROW_LANES 8
#define LANE_MASK ((1U << BATCH_LANE_BITS) - 1)
#define NO_PRIORITY (UINT32_MAX << BATCH_LANE_BITS)

typedef uint32_t batch_row __attribute__((vector_size(ROW_LANES * sizeof(uint32_t))));

/* Give some lanes the value of their pair with the next, and return how many precede a cut. */
static PASS size_t
pair_neighbours(struct bpe_batch *b, const uint32_t *ids, size_t count)
{
	const struct pair_table table = b->tables->neighbours;

#pragma GCC unroll 4
	for (size_t i = 0; i < count; i++)
		prefetch_far(b->homes[i] = pair_table_slot(&table, pair_of(ids[i], ids[i + 1])));
#pragma GCC unroll 4
	for (size_t i = 0; i < count; i++) {
		uint64_t value = *b->homes[i] ^ pair_of(ids[i], ids[i + 1]) << PAIR_VALUE_BITS;

		b->priorities[i] = (uint32_t)(value < BPE_CUT ? value : BPE_CUT);
	}
	while (count > 0 && b->priorities[count - 1] != BPE_CUT)
		count--;
	return count;
}

/* Make those values priorities, link the lanes, and list the runs of two or more between cuts. */
static PASS size_t
list_runs(struct bpe_batch *b, size_t count)
{
	uint16_t *first = b->firsts, *last = b->lasts;
	lanes numbers = lanes_counting();
	uint64_t carry = 0;

	for (size_t at = 0; at < count; at += BLOCK) {
		uint64_t joined = 0;

#pragma GCC unroll 16
		for (size_t i = 0; i < BLOCK; i += LANES, numbers += LANES) {
			lanes values = lanes_load(b->priorities + at + i);

			joined |= (uint64_t)lanes_bits(values - BPE_CUT) << i;
			lanes_store(b->priorities + at + i, values << BATCH_LANE_BITS | numbers);
		}
		joined &= live_bits(count - at);

		uint64_t follows = previous(joined, &carry);

		first = list_bits(first, joined & ~follows, at);
		last = list_bits(last, follows & ~joined, at);
	}
	for (size_t at = 0; at < count; at += 16)
		for (uint16_t i = 0; i < 16; i++) {
			b->next[at + i] = (uint16_t)((uint16_t)at + i + 1);
			b->previous[at + i] = (uint16_t)((uint16_t)at + i - 1);
		}
	b->previous[0] = (uint16_t)count;
	count = (size_t)(first - b->firsts);
	for (size_t i = 0; i < count; i += LANES)
		lanes_store(
		    b->runs + i, lanes_widen(b->lasts + i) << 16 | lanes_widen(b->firsts + i));
	return count;
}

/* The least priority of lanes [first, last).  Two rows, masked if they overlap, cover most runs. */
static inline KERNEL uint32_t
least_in_run(const uint32_t *priorities, size_t first, size_t last)
{
	static const uint32_t masks[2 * ROW_LANES] = {
	    [ROW_LANES] = ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U};
	size_t width = min_size(last - first, ROW_LANES);
	batch_row rows[2], mask;

	memcpy(&mask, masks + ROW_LANES - width, sizeof(mask));
	memcpy(&rows[0], priorities + first, sizeof(mask));
	memcpy(&rows[1], priorities + last - width, sizeof(mask));
	rows[0] |= mask;
	rows[1] |= mask;
	return least_of_rows((const uint32_t *)&rows[0], (const uint32_t *)&rows[1]);
}

/* Choose each run's next merge, and return how many runs have one. */
static PASS size_t
pick_merges(struct bpe_batch *b, uint32_t *ids, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		size_t first = (uint16_t)b->runs[i], last = b->runs[i] >> 16;

		if (likely(last - first <= 2 * (size_t)ROW_LANES)) {
			b->picks[i] = least_in_run(b->priorities, first, last);
		} else if (last - first <= BATCH_RUN_MAX) {
			b->picks[i] =
			    least_of_rows(b->priorities + first, b->priorities + last - ROW_LANES);
		} else {
			b->picks[i] = NO_PRIORITY;
			ids[first] = BPE_UNSURE;
		}
	}
	for (size_t i = 0; i < count; i += LANES) {
		lanes picks = lanes_load(b->picks + i);
		unsigned merging = lanes_nonzero(~picks >> BATCH_LANE_BITS) & lanes_live(count - i);

		lanes_append(b->picks + kept, picks, merging);
		lanes_append(b->runs + kept, lanes_load(b->runs + i), merging);
		kept += lanes_count(merging);
	}
	return kept;
}

/* Make the merges, and return how many new pairs there are within runs. */
static PASS size_t
join_symbols(struct bpe_batch *b, uint32_t *ids, size_t count)
{
	const uint32_t *results = b->tables->results;
	uint64_t *pair = b->pairs;

	for (size_t i = 0; i < count; i++) {
		size_t at = b->picks[i] & LANE_MASK, left = b->previous[at], gone = b->next[at],
		       right = b->next[gone];
		uint32_t id = b->picks[i] >> BATCH_LANE_BITS, run = b->runs[i];

		if (results != NULL)
			id = results[id];
		*pair = pair_of(id, ids[right]) << PAIR_VALUE_BITS | at;
		pair += right <= run >> 16;
		*pair = pair_of(ids[left], id) << PAIR_VALUE_BITS | left;
		pair += at != (uint16_t)run;
		ids[at] = id;
		ids[gone] = BPE_DEAD;
		b->next[at] = (uint16_t)right;
		b->previous[right] = (uint16_t)at;
		b->priorities[gone] = b->priorities[at] = b->priorities[left] = NO_PRIORITY;
	}
	return (size_t)(pair - b->pairs);
}

/* Give each new pair its priority. */
static PASS void
rank_pairs(struct bpe_batch *b, size_t count)
{
	const struct pair_table table = b->tables->makers;

	for (size_t i = 0; i < count; i++)
		prefetch_far(b->homes[i] = pair_table_slot(&table, b->pairs[i] >> PAIR_VALUE_BITS));
	for (size_t i = 0; i < count; i++) {
		uint64_t lane = b->pairs[i] & LANE_MASK, value = *b->homes[i] ^ b->pairs[i] ^ lane;

		b->priorities[lane] =
		    (uint32_t)((value < BPE_NO_MERGE ? value : BPE_NO_MERGE) << BATCH_LANE_BITS |
			lane);
	}
}

/*
 * Move the live lanes to `to`, and make the ends those of tokens.  Say whether any is BPE_UNSURE.
 */
static PASS bool
pack_lanes(struct bpe_batch *b, uint32_t *to)
{
	size_t count = b->ends[b->count - 1];
	uint32_t done = 0;
	lanes unsure = {0};

	for (size_t at = 0; at <= count; at += LANES) {
		lanes ids = lanes_load(b->ids + at);
		unsigned live = lanes_nonzero(ids ^ BPE_DEAD);

		unsure |= (lanes)(ids == BPE_UNSURE);
		b->live[at / LANES] = done << 16 | live;
		lanes_pack(to + done, ids, live);
		done += (uint32_t)lanes_count(live);
	}
	for (size_t i = 0; i < b->count; i++) {
		uint32_t live = b->live[b->ends[i] / LANES];

		b->ends[i] =
		    (uint16_t)((live >> 16) + lanes_count(live & ((1U << b->ends[i] % LANES) - 1)));
	}
	return lanes_bits(unsure) != 0;
}

static KERNEL bool
merge_lanes(struct bpe_batch *b, int32_t *to)
{
	size_t end = b->ends[b->count - 1];

	lanes_store(b->ids + end, lanes_of(BPE_DEAD));
	for (size_t at = 0, count; at < end; at += count) {
		uint32_t *ids = b->ids + at;

		/* A run that fills the window is far too long. */
		if (unlikely(
			(count = pair_neighbours(b, ids, min_size(end - at, BATCH_WINDOW))) == 0)) {
			ids[0] = BPE_UNSURE;
			count = BATCH_WINDOW;
			continue;
		}
		for (size_t runs = list_runs(b, count); (runs = pick_merges(b, ids, runs)) > 0;)
			rank_pairs(b, join_symbols(b, ids, runs));
	}
	return pack_lanes(b, (uint32_t *)to);
}
