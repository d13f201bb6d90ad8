/* The ids of one row, as wptok or Python prints them, or as -f bin stores them. */
#ifndef INPUT_IDS_H
#define INPUT_IDS_H

#include "input/format.h"
#include "token/model/vocab.h"
#include "token/stages/tokens.h"

/* Replace `out` with the ids, which the vocabulary must have.  A label of -100 is passed over. */
int ids_read(const struct input_spec *spec, const struct vocab *v, struct span row,
    struct tokens *out, struct error *err);

#endif
