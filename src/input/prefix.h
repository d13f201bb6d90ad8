/* The text of --prefix: {COL} is a column's value, and {{ and }} are braces. */
#ifndef INPUT_PREFIX_H
#define INPUT_PREFIX_H

#include "base/buf.h"

enum prefix_part { PREFIX_END, PREFIX_TEXT, PREFIX_COLUMN, PREFIX_STRAY_BRACE };

/* Take the next part from *rest, and set *part to its text or its column's name. */
enum prefix_part prefix_next(struct span *rest, struct span *part);

/* Append what was typed, with a NUL for each column. */
void prefix_add_typed(struct buf *out, struct span prefix);

#endif
