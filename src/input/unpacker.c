#include "input/unpacker.h"

#include <strings.h>

static const struct unpacker unpackers[] = {
    {".gz", {"gzip", "-dc"}},
    {".zst", {"zstd", "-dc", "--long=31"}}, /* large dumps are made with such a window */
    {".xz", {"xz", "-dc"}},
    {".bz2", {"bzip2", "-dc"}},
    {".parquet",
	{"duckdb", "-init", "/dev/null", "-batch", "-c",
	    "COPY (FROM read_parquet('/dev/stdin')) TO '/dev/stdout' (FORMAT json)"},
	true},
};

bool
path_has_extension(struct span path, const char *extension)
{
	size_t len = strlen(extension);

	return path.len >= len && strncasecmp(path.data + path.len - len, extension, len) == 0;
}

const struct unpacker *
unpacker_of_path(const char *path)
{
	for (size_t i = 0; i < COUNT_OF(unpackers); i++)
		if (path_has_extension(span_of(path), unpackers[i].extension))
			return &unpackers[i];
	return NULL;
}
