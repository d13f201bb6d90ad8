/*
 * What a language model is to learn of a conversation.  A token belongs to the turn that it ends
 *in.
 *
 *	<start> assistant \n  Hi  <end> \n	a turn, as the template's loop wrote it
 *	<start> assistant \n			the generation prompt, which the model is given
 *	-100    -100      -100 Hi <end> \n
 */
#ifndef ROWS_TURNS_H
#define ROWS_TURNS_H

#include "rows/row.h"

/* Write a label for each token, whose offsets must not be trimmed. */
void turns_fill_labels(const struct turns *turns, const struct model *m, struct span text,
    const struct tokens *t, int32_t *labels);

#endif
