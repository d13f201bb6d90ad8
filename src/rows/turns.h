/*
 * What a language model is to learn of a conversation.
 * A token belongs to the turn that it ends in.
 *
 *	<start> assistant \n  Hi  <end> \n	a turn, as the template's loop wrote it
 *	<start> assistant \n			the generation prompt, which the model is given
 *	-100    -100      -100 Hi <end> \n
 */
#ifndef ROWS_TURNS_H
#define ROWS_TURNS_H

#include "rows/row.h"

/*
 * Whether the places of a text's added tokens show where its turns are, so that it needs no
 * offsets.  Each turn must start at one, and end in one and perhaps white space.
 */
bool turns_are_placed(const struct turns *turns, const struct encoding *text);

/* Write a label for each token of such a text, or of one with offsets that are not trimmed. */
void turns_fill_labels(
    const struct turns *turns, const struct model *m, const struct encoding *text, int32_t *labels);

#endif
