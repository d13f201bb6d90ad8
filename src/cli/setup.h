/*
 * From the options to what a command works with.  Each part has its own file:
 * input_options.c, output_options.c, model_options.c, chat_options.c and row_options.c.
 */
#ifndef CLI_SETUP_H
#define CLI_SETUP_H

#include "chat/chat.h"
#include "cli/options.h"
#include "input/format.h"
#include "load/builder.h"
#include "output/writer.h"
#include "rows/framer.h"

/* Fill a spec that is zero but for reads_ids.  With no file named, the operands become "-". */
int input_from_options(struct input_spec *spec, struct options *o, struct error *err);

/* Fill in encode's format, fields and kept columns, and check that they suit. */
int output_from_options(struct output_spec *out, const struct options *o,
    const struct input_spec *in, struct error *err);

/* Set the kept columns' names, none of which may be one of the output's own keys. */
int output_kept_names(struct kept_names *kept, const struct options *o, const struct input_spec *in,
    const char *const *keys, size_t key_count, struct error *err);

int output_for_chunks(struct output_spec *out, const struct options *o, const struct input_spec *in,
    struct error *err);

/* Put the options over what the builder's files said. */
int model_apply_options(struct model_builder *b, const struct options *o, struct error *err);

/* Takes a zeroed struct.  Call loaded_model_free even after a failure. */
int model_from_options(struct loaded_model *l, struct options *o, struct error *err);

/* As the user gave it, or NULL. */
const char *model_name(const struct options *o);

/* Call if the text came as lists of words. */
void model_note_word_lists(const struct model *m);

/* With --chat, load the template and give it to the spec.  Call chat_free even after a failure. */
int chat_from_options(struct chat *c, const struct options *o, const struct loaded_model *l,
    struct input_spec *spec, struct error *err);

/* Whether rows have labels to learn, or show what those would be. */
bool option_marks_turns(const struct options *o);

/* Fill a zeroed framing with all that needs no model. */
int framing_from_options(
    struct framing *f, const struct options *o, const struct input_spec *spec, struct error *err);

/* Then fit it to the model. */
int framing_fit_model(struct framing *f, const struct options *o, const struct loaded_model *l,
    const struct input_spec *spec, struct error *err);

/* Set *room to what -n leaves beside the template's tokens, which must be `least` or more. */
int room_from_options(const struct options *o, const struct template *t, size_t least, size_t *room,
    struct error *err);

/* The unit of offsets: that of --offsets, else the configuration's. */
enum unit option_unit(const struct options *o);

/* For a command that always gives offsets: refuse an --offsets that names no unit. */
int option_check_unit(const struct options *o, struct error *err);

#endif
