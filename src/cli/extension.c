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
    {".gz", NULL, "... | gzip >FILE"},
    {".zst", NULL, "... | zstd >FILE"},
    {".xz", NULL, "... | xz >FILE"},
    {".bz2", NULL, "... | bzip2 >FILE"},
    {".lz4", NULL, "... | lz4 >FILE"},
    {".zip", NULL, "... | zip FILE -"},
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
extension_of(struct span path)
{
	for (size_t i = 0; i < COUNT_OF(extensions); i++)
		if (path_has_extension(path, extensions[i].ending))
			return &extensions[i];
	return NULL;
}

static const struct extension *
extension_named(const struct options *o, enum option_id id)
{
	return option_is_set(o, id) ? extension_of(span_of(option_text(o, id))) : NULL;
}

/* For "rows.jsonl.gz", the extension of "rows.jsonl". */
static const struct extension *
inner_extension(struct span path, const struct extension *outer)
{
	return extension_of(span_slice(path, 0, path.len - strlen(outer->ending)));
}

static int
advise(const struct options *o, enum option_id id, const struct extension *e, struct error *err)
{
	const struct command_def *command = &command_table[o->command];
	const struct extension *inner = inner_extension(span_of(option_text(o, id)), e);
	bool is_pipe = e->remedy != NULL && span_starts(span_of(e->remedy), span_of("... |"));
	const char *format = is_pipe && id == OPT_OUTPUT && inner != NULL ? inner->format : NULL;
	bool can_write = format == NULL || span_is_listed(span_of(format), command->formats);

	option_format_error(o, id, err, "names a %s file, which wptok %s does not write; use ",
	    e->ending, command->name);
	if (format != NULL && can_write && strcmp(format, "npy") == 0)
		error_append(err, "a name that ends in .npy, and compress that afterwards");
	else if (e->remedy == NULL || !can_write || (!is_pipe && command->formats[0] == '\0'))
		error_append(err, "another name");
	else if (format != NULL && strcmp(format, "tsv") != 0)
		error_append(err, "wptok %s%s %s", strcmp(format, "json") == 0 ? "--" : "-f ",
		    format, e->remedy);
	else
		error_append(err, "%s%s", is_pipe ? "wptok " : "", e->remedy);
	return -1;
}

/* A FIFO or a device is not stored, so its name says nothing. */
static int
refuse(const struct options *o, enum option_id id, const struct extension *e, struct error *err)
{
	struct outfile out;
	int rc = outfile_choose(&out, option_text(o, id), err);

	if (rc == 0 && out.kind == OUTFILE_REPLACED)
		rc = advise(o, id, e, err);
	outfile_free(&out);
	return rc;
}

/* As a tokenizer.json, if the name says so. */
static bool
writes_model(const struct options *o)
{
	return option_is_set(o, OPT_EXPORT) || option_is_set(o, OPT_ADD) ||
	    (o->command == CMD_TRAIN && option_is_typed(o, OPT_VOCAB));
}

int
extension_choose_format(struct options *o, struct error *err)
{
	const struct extension *e = extension_named(o, OPT_REJECTS);
	struct setting format = o->settings[OPT_OUTPUT];

	if (e != NULL && e->remedy != NULL && refuse(o, OPT_REJECTS, e, err) < 0)
		return -1;
	if ((e = extension_named(o, OPT_OUTPUT)) == NULL || o->command == CMD_FETCH ||
	    option_is(o, OPT_FORMAT, "megatron"))
		return 0;
	if (e->format == NULL)
		return refuse(o, OPT_OUTPUT, e, err);
	if (option_is_set(o, OPT_FORMAT) || option_is_set(o, OPT_JSON) ||
	    option_is_set(o, OPT_RAW) || (writes_model(o) && strcmp(e->format, "json") == 0))
		return 0;
	if (!span_is_listed(span_of(e->format), command_table[o->command].formats))
		return refuse(o, OPT_OUTPUT, e, err);
	format.value = e->format;
	return options_set(o, OPT_FORMAT, format, err);
}
