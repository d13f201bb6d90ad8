/* From encode's options to the framing of its rows. */
#ifndef CLI_ROW_OPTIONS_H
#define CLI_ROW_OPTIONS_H

#include "cli/options.h"
#include "input/format.h"
#include "load/builder.h"
#include "rows/framer.h"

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

#endif
