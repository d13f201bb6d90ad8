/* Answers to questions, as places in a row. */
#ifndef ROWS_ANSWER_H
#define ROWS_ANSWER_H

#include "rows/row.h"

struct answer {
	bool given;
	struct slice tokens; /* the last text's tokens that the answer touches, if any */
};

/* Check the record's answer against its last text, and find its tokens. */
int answer_find(struct answer *a, const struct record *r, enum unit unit,
    const struct tokens *tokens, struct error *err);

/* Set the row's start and end, and say whether it holds the whole answer. */
bool answer_place(const struct answer *a, struct row *row);

#endif
