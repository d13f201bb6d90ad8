/* Python's way of printing a list, which is how pandas saves one in a CSV cell. */
#ifndef BASE_PYTHON_H
#define BASE_PYTHON_H

#include "base/buf.h"

/*
 * Append the text as JSON, which the caller checks.  JSON stays as it is.
 *
 *	[(0, 5, 'PER')]  ->  [[0, 5, "PER"]]		['a' 'b'], as NumPy has it  ->  ["a" ,"b"]
 *
 * None, NaN and the infinities become null.
 */
void python_to_json(struct buf *out, struct span text);

/* Append JSON as Python writes it, with null for NaN and the infinities.  Nothing else changes. */
void python_respell_numbers(struct buf *out, struct span json);

#endif
