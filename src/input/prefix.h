/* The text of --prefix: {COL} is a column's value, and {{ and }} are braces. */
#ifndef INPUT_PREFIX_H
#define INPUT_PREFIX_H

#include "base/span.h"

enum prefix_part { PREFIX_END, PREFIX_TEXT, PREFIX_COLUMN, PREFIX_STRAY_BRACE };

/* Take the next part from *rest, and set *part to its text or its column's name. */
enum prefix_part prefix_next(struct span *rest, struct span *part);

#endif
