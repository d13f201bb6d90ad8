/* The programs through which compressed files and Parquet are read, from their standard input. */
#ifndef INPUT_UNPACKER_H
#define INPUT_UNPACKER_H

#include "base/span.h"

struct unpacker {
	const char *extension;
	const char *argv[8];
	bool is_parquet; /* so it prints JSON Lines; otherwise the extension before it gives the
		    format */
};

/* The one that a file's extension calls for, or NULL. */
const struct unpacker *unpacker_of_path(const char *path);

/* Whether a path ends so, in any case. */
bool path_has_extension(struct span path, const char *extension);

#endif
