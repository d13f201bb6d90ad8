/* Files that are no UTF-8 text, known by their first bytes. */
#ifndef BASE_MAGIC_H
#define BASE_MAGIC_H

#include "base/error.h"
#include "base/span.h"

/* No signature is longer. */
#define MAGIC_BYTES 10

/* Fail, with the format's name and a remedy, if the bytes open a binary file. */
int magic_refuse_binary(struct span opening, struct error *err);

/* The encoding whose byte order mark opens the bytes, such as "utf-16le"; or NULL. */
const char *magic_encoding(struct span opening);

/* Whether the bytes that follow could change that answer. */
bool magic_mark_is_incomplete(struct span opening);

#endif
