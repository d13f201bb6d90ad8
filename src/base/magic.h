/* Files that are no UTF-8 text, known by their first bytes. */
#ifndef BASE_MAGIC_H
#define BASE_MAGIC_H

#include "base/error.h"
#include "base/span.h"

/* No signature is longer. */
#define MAGIC_BYTES 10

/* Fail, with the format's name and a remedy, if the bytes open a binary file. */
int magic_refuse_binary(struct span opening, struct error *err);

/* "utf-16" or "utf-32" if the bytes open with its byte order mark, else NULL. */
const char *magic_wide_encoding(struct span opening);

#endif
