/* From the options to a model that is ready for use. */
#ifndef CLI_MODEL_OPTIONS_H
#define CLI_MODEL_OPTIONS_H

#include "cli/options.h"
#include "load/builder.h"

/* Put the options over what the builder's files said. */
int model_apply_options(struct model_builder *b, const struct options *o, struct error *err);

/* Takes a zeroed struct.  Call loaded_model_free even after a failure. */
int model_from_options(struct loaded_model *l, struct options *o, struct error *err);

/* As the user gave it, or NULL. */
const char *model_name(const struct options *o);

/* Call if the text came as lists of words. */
void model_note_word_lists(const struct model *m);

#endif
