/* Records that are legal, but look like data in another shape than the options say. */
#ifndef INPUT_LOOKS_H
#define INPUT_LOOKS_H

#include "input/reader.h"

/*
 * Fail if the reader's record looks so.  Only a run's first record is asked, since it shows
 * how the file was made, while an odd one further down is just data.
 */
int looks_check(const struct reader *r, struct error *err);

#endif
