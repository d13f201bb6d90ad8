/* --rejects: a JSON line for each bad record. */
#ifndef PIPELINE_REJECTS_H
#define PIPELINE_REJECTS_H

#include "input/reader.h"

/* Append the line for the reader's record to the batch's rejects. `err` says what is wrong. */
int rejects_add(struct batch *b, const struct reader *r, struct error *err);

#endif
