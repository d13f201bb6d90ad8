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

/* SentencePiece's Unigram: begin, give the pieces at each character, and append the result. */
int sentencepiece_begin(struct subword_state *state, struct span text);
void sentencepiece_offer(
    struct subword_state *state, struct span text, size_t start, const struct piece_list *pieces);
int sentencepiece_emit(struct subword_state *state, struct span text, struct tokens *out);

#endif
