/* A vocabulary with one entry on each line. */
#ifndef LOAD_VOCAB_TXT_H
#define LOAD_VOCAB_TXT_H

#include "load/builder.h"

/* Add the entries to d's vocabulary.  Errors name b->source. */
int vocab_txt_parse(struct model_builder *b, struct span text, struct error *err);

#endif
