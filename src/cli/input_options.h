/* From the options to a description of the input. */
#ifndef CLI_INPUT_OPTIONS_H
#define CLI_INPUT_OPTIONS_H

#include "cli/options.h"
#include "input/format.h"

/* Fill a spec that is zero but for reads_ids.  With no file named, the operands become "-". */
int input_from_options(struct input_spec *spec, struct options *o, struct error *err);

#endif
