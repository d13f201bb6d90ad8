/* The parts of a tokenizer.json around its model.  Each may be absent or null. */
#ifndef LOAD_COMPONENTS_H
#define LOAD_COMPONENTS_H

#include "load/jsonfile.h"

/* Any that wptok cannot reproduce exactly is refused by name. */
int components_normalizer(struct jsonfile *f, struct span value, struct error *err);
int components_post_processor(struct jsonfile *f, struct span value, struct error *err);

/*
 * Format 2.0 moves parts of the pre-tokenizer into `piece_normalizer` and the model's `byte_level`.
 */
int components_pre_tokenizer(struct jsonfile *f, struct span value, struct span piece_normalizer,
    bool byte_level, struct error *err);

/* An unknown decoder stops only decoding, so it is recorded and not refused. */
int components_decoder(struct jsonfile *f, struct span value, struct error *err);

/* The rest is for the readers of those parts. */

typedef int component_reader(struct jsonfile *f, struct span value, struct error *err);

bool component_is(struct span value, const char *type);

/* Call the reader for a component, or for each in a Sequence. */
int component_read(struct jsonfile *f, const struct stage *stage, struct span value,
    component_reader *read, struct error *err);

#endif
