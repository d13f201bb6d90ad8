/*
 * BPE for many words at once.  One word's merges wait for each other, and for
 * memory.  So each round makes one merge in every word, without a branch, in
 * passes that each prefetch what the next will read.
 *
 *	lanes	l   o   w   e   r   .   .   .		a row of eight; "." is dead
 *	pick	the least priority, here that of e and r
 *	join	l   o   w   er  .   .   .   .		which makes the new pair w and er
 *	rank	filter the new pairs and look them up, for their priorities
 *
 * The passes are in bpe_generic.h.
 */
#ifndef TOKEN_FAST_BPE_BATCH_H
#define TOKEN_FAST_BPE_BATCH_H

#include "token/fast/keys.h"

/* A priority has a merge's rank in its high bits and its lane in the low.  The least goes first. */
#define BATCH_LANES (1 << BPE_LANE_BITS)
#define BATCH_DEAD ((1 << BPE_ID_BITS) - 1)

/* A word takes a lane for each symbol, and at least one more. */
#define BATCH_ROW 8
#define BATCH_ROWS (BATCH_LANES / BATCH_ROW)
#define BATCH_WORD_BYTES 255
#define BATCH_SIZES (BATCH_WORD_BYTES / BATCH_ROW + 1)

struct batch_word {
	struct queued_word *queued;
	uint16_t count;        /* of its symbols */
	uint16_t first_symbol; /* in the batch's list, unless they are its bytes */
};

/* The first lanes of a word's first row and of its last. */
struct batch_extent {
	uint16_t first, last;
};

struct bpe_batch {
	const struct bpe *bpe;
	const struct bpe_tables *tables;
	struct word_queue *queue; /* whose tokens have room */
	bool takes_bytes;

	/* Queued words, grouped by length so that the merge loop's branch is predictable. */
	struct batch_word words[BATCH_ROWS];
	size_t count, rows;
	uint32_t sizes_used, size_counts[BATCH_SIZES];
	uint16_t by_size[BATCH_SIZES][BATCH_ROWS];
	int32_t symbols[BATCH_LANES + BATCH_WORD_BYTES + BATCH_ROW];
	uint8_t symbol_starts[BATCH_LANES + BATCH_WORD_BYTES + BATCH_ROW];
	size_t symbol_count;

	/* The first row is dead, and so are the lanes past each word's end. */
	int32_t ids[BATCH_LANES + 2 * BATCH_ROW];
	uint32_t priorities[BATCH_LANES + 2 * BATCH_ROW];
	uint16_t next[BATCH_LANES], previous[BATCH_LANES];

	/*
	 * What one pass hands to the next.  A pair has its key in the high bits, and its left lane
	 * in the low.
	 */
	struct batch_extent busy[BATCH_ROWS + 16];
	uint32_t picks[BATCH_ROWS + 16];
	uint64_t pairs[BATCH_LANES];
	const struct bpe_bucket *homes[BATCH_LANES];
};

/* A word of more than twice as many bytes is merged in windows of so many characters. */
#define BPE_WINDOW_CHARS ((size_t)1024)

/* As in struct subword_splitter.  The first, in bpe_word.c, serves SentencePiece's BPE too. */
int bpe_split_word(struct keys *k, struct span word, struct tokens *out);
int bpe_split_queue(struct keys *k, struct word_queue *queue);

#endif
