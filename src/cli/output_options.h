/* From the options to a description of the output. */
#ifndef CLI_OUTPUT_OPTIONS_H
#define CLI_OUTPUT_OPTIONS_H

#include "cli/options.h"
#include "input/format.h"
#include "output/writer.h"

/* Fill in encode's format, fields and kept columns, and check that they suit. */
int output_from_options(struct output_spec *out, const struct options *o,
    const struct input_spec *in, struct error *err);

/* Set the kept columns' names, none of which may be one of the output's own keys. */
int output_kept_names(struct kept_names *kept, const struct options *o, const struct input_spec *in,
    const char *const *keys, size_t key_count, struct error *err);

int output_for_chunks(struct output_spec *out, const struct options *o, const struct input_spec *in,
    struct error *err);

#endif
