/*
 * The candidate pieces for a vocabulary, and where they occur in the corpus's
 * distinct words.  Each place in a word stores the longest candidate that starts
 * there.  Each candidate stores its parent: itself without its last character.
 *
 *	word		k	i	t	e
 *	longest		kite	##ite	##te	##e
 *	its parent	kit	##it	##t
 *
 * Following parents lists every candidate at a place, so greedy matching under
 * any choice of candidates needs no text and no search.
 */
#ifndef TRAIN_LATTICE_H
#define TRAIN_LATTICE_H

#include "token/encoder.h"
#include "train/word_counts.h"

/* In characters.  A longer piece is seldom worth its entry. */
#define LATTICE_PIECE_MAX 48

struct candidate {
	uint64_t count;
	uint32_t parent; /* an earlier candidate; itself for a single character */
	uint32_t place;  /* one where it occurs */
	uint8_t length;
	bool first; /* it starts words, and is spelled differently for that */
	bool known; /* to the model that is being extended */
};

struct lattice {
	/*
	 * If a model is being extended: an index of its entries, which are candidates however rare.
	 */
	const struct trie *base;

	/* Word w has the places [starts[w], starts[w + 1]). */
	uint32_t *starts;
	uint64_t *counts;
	size_t word_count;
	uint32_t *chars, *longest;

	struct candidate *candidates; /* shorter ones first */
	size_t candidate_count, candidate_cap;
};

/*
 * Fill a lattice that is zeroed but for `base` with the words, every character, and each longer
 * string seen `min_count` times, or more often if there would be too many.
 */
int lattice_build(struct lattice *l, const struct word_counts *words, const struct wordpiece *r,
    uint64_t min_count, struct error *err);

/* Append a candidate as the vocabulary spells it. */
void lattice_spell(
    const struct lattice *l, size_t candidate, const struct wordpiece *r, struct buf *out);

/* The same for one character. */
void lattice_spell_char(uint32_t cp, bool first, const struct wordpiece *r, struct buf *out);

void lattice_free(struct lattice *l);

#endif
