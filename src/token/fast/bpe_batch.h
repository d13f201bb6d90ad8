/*
 * BPE for many words at once, from whole characters, and between the vocabulary's own cuts.
 * Each symbol has a lane, and a dead lane, ".", goes before each word.
 *
 *	"你好吗，ok"
 *	lay out	what each character merges to alone		. 你 好 吗 . ， o k
 *	pair	each two neighbours: their priority, or a cut	| 你 好 | 吗 | | ， o k |
 *	merge	in the runs of two or more between cuts		. 你好 . 吗 . ， ok .
 *	pack	drop the dead lanes				你好 吗 ， ok
 *
 * One run's merges wait for each other, and for memory.  So each round makes one merge in every
 * run, without a branch, in passes that each prefetch what the next will read.
 *
 * A key that needs neither stage before it is laid out as it stands, while an automaton finds its
 * words.  Any other comes as words, from keys.c.  The passes are in bpe_layout_generic.h and
 * bpe_generic.h, and bpe_tables.h says why they are exact.
 */
#ifndef TOKEN_FAST_BPE_BATCH_H
#define TOKEN_FAST_BPE_BATCH_H

#include "token/fast/engine.h"

/* Each byte of a chunk may be a word, with a dead lane before it. */
#define BATCH_LANES ((size_t)2 * ENGINE_ROOM)
_Static_assert(BATCH_LANES <= UINT16_MAX, "two bytes hold a lane's number");

/* So many lanes are merged together.  A priority has a merge's order above its lane among them. */
#define BATCH_WINDOW 2048
#define BATCH_LANE_BITS 12
#define BATCH_ROOM (BATCH_WINDOW + 128)

/* A longer word, or a longer run, is left to the stage's heap. */
#define BATCH_WORD_BYTES 16384
#define BATCH_RUN_MAX 256

/* One thread's lists. */
struct bpe_batch {
	const struct bpe_tables *tables;
	const int32_t *byte_ids; /* NULL if the model takes characters */

	/*
	 * For a window.
	 * A run has its last lane above its first, and a pair is above its left lane.
	 */
	uint32_t priorities[BATCH_ROOM];
	uint16_t next[BATCH_ROOM], previous[BATCH_ROOM];
	uint16_t firsts[BATCH_ROOM], lasts[BATCH_ROOM];
	uint32_t runs[BATCH_ROOM], picks[BATCH_ROOM];
	uint64_t pairs[BATCH_ROOM];
	const uint64_t *homes[BATCH_ROOM];

	uint32_t ids[BATCH_LANES + ENGINE_SLACK];

	/*
	 * The keys or words that have been laid out.
	 * An end is first of lanes, and then of tokens.
	 */
	size_t count;
	uint16_t keys[ENGINE_ROOM], ends[ENGINE_ROOM];

	/* For ignore_merges: each word's start and each key's end, as a lane above a byte. */
	uint32_t edges[2 * ENGINE_ROOM];
	size_t edge_count;

	uint32_t live[BATCH_LANES /
	    4]; /* for each vector: how many tokens precede it, above its own bits */
};

/* A word of more than twice as many bytes is merged in windows of so many characters. */
#define BPE_WINDOW_CHARS ((size_t)1024)

/* As in struct subword_splitter.  The first is in bpe_word.c, and needs no tables. */
int bpe_split_word(struct keys *k, struct span word, struct tokens *out);
int bpe_split_queue(struct keys *k, struct word_queue *queue);
int bpe_split_misses(struct engine *e);
bool bpe_takes_misses(const struct engine *e);

/*
 * For ignore_merges: set *id to the entry that is the word, or to -1.
 * Fails only for want of memory.
 */
int bpe_find_whole(struct keys *k, struct span word, int32_t *id);

#endif
