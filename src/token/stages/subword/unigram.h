/* The parts of the two Unigram models, for a caller that finds the pieces in its own way. */
#ifndef TOKEN_STAGES_UNIGRAM_H
#define TOKEN_STAGES_UNIGRAM_H

#include <math.h>

#include "token/stages/subword/subword.h"

#define NO_TILING ((struct tiling){-HUGE_VAL})

/* Return the better of `best` and the tiling that ends in this piece. */
static inline struct tiling
tiling_offer(struct tiling best, double before, size_t start, int32_t id, double score)
{
	uint64_t better = -(uint64_t)(before + score > best.score);

	best.piece ^= (best.piece ^ ((uint64_t)(uint32_t)id << 32 | start)) & better;
	best.score = before + score > best.score ? before + score : best.score;
	return best;
}

/* Make room in state->tilings for so many bytes of words.  Fails only for want of memory. */
int unigram_begin(struct subword_state *state, size_t bytes);

/* Append the pieces of the word's best tiling.  `best` has the best that ends at each byte. */
int unigram_emit(
    struct subword_state *state, struct tiling *best, struct span word, struct tokens *out);

/* The pieces that start at one place of a text, shortest first. */
struct piece_list {
	size_t count;
	struct {
		int32_t id;
		uint32_t len;
	} items[PIECE_BYTES_MAX + 1];
};

/* Append those that start `rest` to an empty list. */
typedef void piece_lister(const void *pieces, struct span rest, struct piece_list *found);

/*
 * Append the pieces of SentencePiece's best tiling.  Each has its length where HF's has its start.
 */
int sentencepiece_emit(
    const struct subword_state *state, struct tiling *best, struct span text, struct tokens *out);

/* Append the tokens of a text by SentencePiece's Unigram. */
int sentencepiece_tile(struct subword_state *state, struct span text, piece_lister *list,
    const void *pieces, struct tokens *out);

#endif
