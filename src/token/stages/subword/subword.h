/* The third stage: one word to the pieces that tile it. */
#ifndef TOKEN_STAGES_SUBWORD_H
#define TOKEN_STAGES_SUBWORD_H

#include "token/model/byte_fallback.h"
#include "token/model/model.h"
#include "token/stages/subword/bpe.h"

/* Unigram's best tiling of a word up to some byte. */
struct tiling {
	double score;
	uint64_t piece; /* the last piece: its id in the high half, and its start in the low */
};

/* One thread's state.  Zero it and set `model` before use. */
struct subword_state {
	const struct model *model;
	const char *problem; /* why a word was refused, if it was */

	struct bpe_state bpe;
	struct tiling *tilings;
	size_t tiling_cap;
	size_t reach;           /* the furthest end that SentencePiece has given a tiling */
	uint32_t *left_lengths; /* by id: how an unused piece was last merged */

	/* SentencePiece's Unigram goes on from the sum before its text, and leaves the next one. */
	float sum_before, sum_after;
};

extern const struct subword_kind subword_wordpiece, subword_whole_words, subword_bpe,
    subword_unigram;

/* BPE as transformers converts it from a .model file, but with that file's words. */
extern const struct subword_kind subword_converted_bpe;

/* The sentencepiece library's, which no tokenizer.json can state. */
extern const struct subword_kind subword_sentencepiece_unigram, subword_sentencepiece_bpe;

/* Build a trie of the model's user-defined pieces. */
int sentencepiece_list_user_defined(const struct model *m, struct trie *t, struct error *err);

/* The ith kind that a tokenizer.json can name, or NULL past the last. */
const struct subword_kind *subword_kind_at(size_t i);

/* For a kind's build_index: fill the model's `crossings`.  Fails only for want of memory. */
int subword_list_crossings(struct model *m);

/* The subword model's parts of model_index and model_finish. */
int subword_index(struct model *m, struct error *err);
int subword_finish(struct model *m, struct error *err);

/*
 * Append the tokens of a word, which is not empty, with offsets into that word.
 * A failure without a problem is for want of memory.
 */
int subword_split(struct subword_state *state, struct span word, struct tokens *out);

/* For a kind that numbers its own words: number the tokens of `text`, from `first` on. */
void subword_number_words(struct span text, size_t first, struct tokens *out);

/*
 * Append word[start..end), which has no piece: as bytes that share its offsets,
 * or else as the unknown token.  Fails only for want of memory.
 */
int subword_add_unknown(
    const struct model *m, struct span word, size_t start, size_t end, struct tokens *out);

/* Whether a word is unknown for its length alone. */
bool wordpiece_too_long(const struct wordpiece *w, struct span word);

/*
 * Return the length of the longest first or later piece that starts `rest`, and set its id; or 0.
 */
typedef size_t wordpiece_finder(const void *pieces, bool is_first, struct span rest, int32_t *id);

/* WordPiece, for a caller that finds the pieces in its own way. */
int wordpiece_split(const struct model *m, struct span word, wordpiece_finder *find,
    const void *pieces, struct tokens *out);

void subword_state_free(struct subword_state *state);

#endif
