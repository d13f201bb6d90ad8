/* Which separator a CSV file has, if its first row could be split by several. */
#ifndef INPUT_SEPARATOR_H
#define INPUT_SEPARATOR_H

#include "input/format.h"

/* Whether a space follows each of them in the row, as it does in a sentence. */
bool separator_is_punctuation(char separator, struct span row);

/*
 * Narrow the string `rivals` to the one separator that gives the rows below as many cells as
 * the first.  Return 1, or 0 if more rows must arrive, or -1 if they leave it in doubt.
 */
int separator_choose(
    const struct layout *l, const struct head_row *first, char *rivals, struct error *err);

#endif
