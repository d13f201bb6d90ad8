/* The parts of a tokenizer.json around its model.  Each may be absent or null. */
#ifndef LOAD_COMPONENTS_H
#define LOAD_COMPONENTS_H

#include "load/jsonfile.h"

/* Any that wptok cannot reproduce exactly is refused by name. */
int components_normalizer(struct jsonfile *f, struct span value, struct error *err);
int components_post_processor(struct jsonfile *f, struct span value, struct error *err);

/* Format 2.0 moves parts of the pre-tokenizer into `piece_normalizer` and the model's `byte_level`.
 */
int components_pre_tokenizer(struct jsonfile *f, struct span value, struct span piece_normalizer,
    bool byte_level, struct error *err);

/* An unknown decoder stops only decoding, so it is recorded and not refused. */
int components_decoder(struct jsonfile *f, struct span value, struct error *err);

/* The rest is for the readers of those parts. */

struct component_reader {
	const char *type;
	int (*read)(struct jsonfile *f, struct span value, int argument, struct error *err);
	int argument;
};

struct component_kind {
	const char *name, *steps_key;
	const struct component_reader *readers; /* the last has no type */
};

bool component_is(struct span value, const char *type);

/* A Sequence of one step is that step, and one of none is nothing. */
struct span component_unwrap(const struct component_kind *kind, struct span value);

/* Call the reader of a component, or of each in a Sequence. */
int component_read(
    struct jsonfile *f, const struct component_kind *kind, struct span value, struct error *err);

/* Read Metaspace's mark, and when it is put in front. */
int component_metaspace(
    struct jsonfile *f, struct span value, struct pretokenizer_step *step, struct error *err);

/* The regular expression of a Split or a Replace, as JSON; or absent. */
struct span component_expression(struct span value);

#endif
