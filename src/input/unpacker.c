#include "input/unpacker.h"

#include <stdlib.h>
#include <strings.h>

static const struct unpacker unpackers[] = {
    {".gz", {"gzip", "-dc"}},
    {".zst", {"zstd", "-dc", "--long=31"}}, /* large dumps are made with such a window */
    {".xz", {"xz", "-dc"}},
    {".bz2", {"bzip2", "-dc"}, .warning = "trailing garbage"},
    {".parquet", {"duckdb", "-init", "/dev/null", "-batch", "-bail", "-c"}, .is_parquet = true},
};

int
unpackers_prepare(struct error *err)
{
	static const char *const option_lists[] = {
	    "GZIP", "PIGZ", "XZ_DEFAULTS", "XZ_OPT", "BZIP", "BZIP2"};

	for (size_t i = 0; i < COUNT_OF(option_lists); i++)
		(void)unsetenv(option_lists[i]);
	/* DuckDB takes its time zone and its calendar from these. */
	return setenv("TZ", "UTC", 1) < 0 || setenv("LC_ALL", "C", 1) < 0 ? error_memory(err) : 0;
}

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
