#include "cli/extension.h"

#include "base/outfile.h"
#include "input/unpacker.h"

#define TO_PARQUET "wptok --json ... | duckdb -c \"COPY (FROM read_json('/dev/stdin')) TO 'FILE'\""

/* Those without a format hold something that wptok never writes. */
static const struct extension {
	const char *ending, *format, *remedy;
} extensions[] = {
    {".tsv", "tsv"},
    {".json", "json"},
    {".jsonl", "json"},
    {".ndjson", "json"},
    {".npy", "npy"},
    {".bin", "bin"},
    {".arrow", "arrow"},
    {".csv", "csv", "wptok --json ... | jq -r 'map(tostring) | @csv' >FILE"},
    {".gz", NULL, "wptok ... | gzip >FILE"},
    {".zst", NULL, "wptok ... | zstd >FILE"},
    {".xz", NULL, "wptok ... | xz >FILE"},
    {".bz2", NULL, "wptok ... | bzip2 >FILE"},
    {".lz4", NULL, "wptok ... | lz4 >FILE"},
    {".zip", NULL, "wptok ... | zip FILE -"},
    {".parquet", NULL, TO_PARQUET},
    {".feather", NULL, "a name that ends in .arrow, for an Arrow stream"},
    {".npz", NULL, "a name that ends in .npy, which holds several fields too"},
    {".xlsx", NULL, "a name that ends in .tsv, which spreadsheets open"},
    {".pt", NULL, "a name that ends in .npy, and torch.from_numpy"},
    {".safetensors", NULL, "a name that ends in .npy or .arrow"},
    {".pkl", NULL, "a name that ends in .npy or .arrow"},
    {".h5", NULL, "a name that ends in .npy or .arrow"},
};

static const struct extension *
extension_of(const char *path)
{
	for (size_t i = 0; path != NULL && i < COUNT_OF(extensions); i++)
		if (path_has_extension(span_of(path), extensions[i].ending))
			return &extensions[i];
	return NULL;
}

/* A FIFO or a device is not stored, so its name says nothing. */
static int
refuse(const struct options *o, enum option_id id, const struct extension *e, struct error *err)
{
	struct outfile out;
	int rc = outfile_choose(&out, option_text(o, id), err);

	if (rc == 0 && out.kind == OUTFILE_REPLACED)
		rc = option_error(o, id, err,
		    "names a %s file, which wptok%s%s does not write; use %s", e->ending,
		    e->remedy != NULL ? "" : " ",
		    e->remedy != NULL ? "" : command_table[o->command].name,
		    e->remedy != NULL ? e->remedy : "another name");
	outfile_free(&out);
	return rc;
}

int
extension_choose_format(struct options *o, struct error *err)
{
	const struct extension *e = extension_of(option_text(o, OPT_REJECTS));
	struct setting format = o->settings[OPT_OUTPUT];

	if (e != NULL && e->remedy != NULL && refuse(o, OPT_REJECTS, e, err) < 0)
		return -1;
	if ((e = extension_of(format.value)) == NULL || o->command == CMD_FETCH)
		return 0;
	if (e->format == NULL)
		return refuse(o, OPT_OUTPUT, e, err);
	if (option_is_set(o, OPT_FORMAT) || option_is_set(o, OPT_JSON) ||
	    option_is_set(o, OPT_RAW) ||
	    (option_is_set(o, OPT_EXPORT) && strcmp(e->format, "json") == 0))
		return 0;
	if (!span_is_listed(span_of(e->format), command_table[o->command].formats))
		return refuse(o, OPT_OUTPUT, e, err);
	format.value = e->format;
	return options_set(o, OPT_FORMAT, format, err);
}
