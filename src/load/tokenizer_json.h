/* Hugging Face's tokenizer.json, and vocabularies that are JSON arrays. */
#ifndef LOAD_TOKENIZER_JSON_H
#define LOAD_TOKENIZER_JSON_H

#include "load/builder.h"

/* Fill the builder and index its vocabulary.  Errors name b->source. */
int tokenizer_json_parse(struct model_builder *b, struct span text, struct error *err);

/* The same for the vocab.json beside a merges.txt. */
int vocab_json_parse(struct model_builder *b, struct span text, struct error *err);

#endif
