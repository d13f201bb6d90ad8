/* The programs through which compressed files and Parquet are read, from their standard input. */
#ifndef INPUT_UNPACKER_H
#define INPUT_UNPACKER_H

#include "base/buf.h"

#define UNPACKER_ARGS_MAX 8

struct input_spec;

struct unpacker {
	const char *extension;
	const char *argv[UNPACKER_ARGS_MAX];
	const char *warning; /* if it says this, it has skipped some data, whatever its status */
	bool is_parquet;     /* so its last argument is parquet_query's, and it prints JSON Lines */
};

/* Rid the environment of whatever would change these programs' results. */
int unpackers_prepare(struct error *err);

/* The one that a file's extension calls for, or NULL. */
const struct unpacker *unpacker_of_path(const char *path);

/* Append the query for the spec's columns, and return it; or NULL for want of memory. */
const char *parquet_query(const struct input_spec *spec, struct buf *out);

/* Whether a path ends so, in any case. */
bool path_has_extension(struct span path, const char *extension);

#endif
