/* The types that --types gives to kept columns. */
#ifndef INPUT_TYPES_H
#define INPUT_TYPES_H

#include "base/record.h"

/* The name of a type, or NULL for TYPE_AS_READ and past the last. */
const char *type_name(enum cell_type type);

/*
 * Give a cell the type, or make it null.  Its JSON may then lie in `store`.
 * It is an error, which names the column, if the value is of another type.
 */
int type_apply(enum cell_type type, struct cell *cell, struct span column, struct buf *store,
    struct error *err);

#endif
