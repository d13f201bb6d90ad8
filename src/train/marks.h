/* Marks that are part of a script's spelling, so that stripping them as accents destroys words. */
#ifndef TRAIN_MARKS_H
#define TRAIN_MARKS_H

#include "base/error.h"
#include "base/span.h"

/* A zeroed one is empty. */
struct mark_count {
	uint64_t marks, bytes;
};

void marks_count(struct mark_count *count, struct span text);

/* Fail if the corpus has more of them than a few quoted words would bring. */
int marks_check(struct mark_count count, struct error *err);

#endif
