/* A text to tokenize, and then its tokens. */
#ifndef TOKEN_STAGES_ENCODING_H
#define TOKEN_STAGES_ENCODING_H

#include "token/model/added.h"
#include "token/stages/tokens.h"

/* A raw added token of a text. */
struct added_place {
	struct range bytes;
	uint32_t token; /* its index */
};

struct encoding {
	/* Each item of a list is tokenized alone, and counts as one word. */
	const struct cell *cell;
	size_t limit; /* the work may stop anywhere after so many tokens; the encoder may lift it */

	/*
	 * The text is whole lines, and each is a text with that limit.  This is only for a batch
	 * of one, without offsets, and if encoder_takes_lines.
	 */
	bool is_lines;

	struct tokens tokens; /* they lie in the batch's store, from `first` on */
	size_t first;
	const char *problem; /* why the model refuses the text, or NULL */

	/* With DETAIL_PLACES: some or all of its raw added tokens, in order. */
	const struct added_place *places;
	size_t first_place, place_count;

	/* Line n's tokens lie between the places line_ends[n] and [n + 1]; line_ends[0] is -1. */
	size_t line_count;
	const uint32_t *line_ends;
};

/* Clearing only these, and not the whole struct, saves a twentieth of the time on short records. */
static inline void
encoding_init(struct encoding *e, const struct cell *cell, size_t limit)
{
	e->cell = cell;
	e->limit = limit;
	e->is_lines = false;
	e->first = e->tokens.count = 0;
	e->tokens.word_count = 0;
	e->problem = NULL;
}

/* The cell, if its typed regions are matched otherwise than its data; else NULL. */
static inline const struct cell *
guarded_cell(const struct added *added, const struct cell *cell)
{
	return cell->region_count > 0 && added->split_special ? cell : NULL;
}

#endif
