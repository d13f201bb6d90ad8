/* SentencePiece's .model files. */
#ifndef LOAD_SENTENCEPIECE_H
#define LOAD_SENTENCEPIECE_H

#include "load/classes.h"

/* Whether the bytes open as such a file does, and are no text. */
bool sentencepiece_is_model(struct span bytes);

/*
 * Fill the builder from the file, which is followed by BUF_SLACK readable bytes.  Its
 * normalizer follows any steps that are there.  A class, if there is one, may shift the ids.
 */
int sentencepiece_parse(struct model_builder *b, struct span file,
    const struct tokenizer_class *class, struct error *err);

#endif
