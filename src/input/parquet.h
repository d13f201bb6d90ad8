/* The query with which duckdb turns the Parquet file on its standard input into JSON Lines. */
#ifndef INPUT_PARQUET_H
#define INPUT_PARQUET_H

#include "input/format.h"

/* Append the query for the spec's columns, and return it; or NULL for want of memory. */
const char *parquet_query(const struct input_spec *spec, struct buf *out);

#endif
