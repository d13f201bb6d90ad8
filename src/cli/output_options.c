#include "cli/output_options.h"

#include "pipeline/outfile.h"

/* The options that add a field.  A field marked as theirs exists only with them. */
static const struct {
	enum option_id option;
	enum field field;
	bool theirs;
} additions[] = {{OPT_OFFSETS, FIELD_OFFSETS, false}, {OPT_OVERLAP, FIELD_RECORD, false},
    {OPT_OVERLAP, FIELD_WINDOW, false}, {OPT_LABEL, FIELD_LABELS, true},
    {OPT_ANSWER, FIELD_START, true}, {OPT_ANSWER, FIELD_END, true}};

static int
choose_fields(
    struct fields *fields, const struct options *o, const char *fallback, struct error *err)
{
	size_t chosen[FIELD_COUNT], count;

	if (option_fields(o, field_names, FIELD_COUNT, fallback, chosen, &count, err) < 0)
		return -1;
	for (size_t i = 0; i < count; i++)
		fields_add(fields, (enum field)chosen[i]);
	for (size_t i = 0; i < COUNT_OF(additions); i++)
		if (option_is_set(o, additions[i].option))
			fields_add(fields, additions[i].field);
		else if (additions[i].theirs && fields_have(fields, additions[i].field))
			return option_error(o, OPT_FIELDS, err, "names %s, which needs --%s",
			    field_names[additions[i].field],
			    option_table[additions[i].option].name);
	return 0;
}

static int
check_packable(const struct fields *fields, const struct options *o, struct error *err)
{
	for (size_t i = 0; i < fields->count; i++) {
		enum field f = fields->list[i];

		if (f > FIELD_TOKENS && f != FIELD_SPECIAL && f != FIELD_LENGTH)
			return option_error(o, OPT_PACK, err,
			    "mixes records in a row, so there is no field %s", field_names[f]);
	}
	return 0;
}

static int
check_npy(const struct fields *fields, const struct options *o, struct error *err)
{
	struct outfile out;
	int rc = outfile_choose(&out, option_text(o, OPT_OUTPUT), err);
	bool rewinds = rc == 0 && outfile_can_rewind(&out);

	outfile_free(&out);
	if (rc < 0)
		return -1;
	if (!rewinds)
		return error_usage(
		    err, "-f npy needs -o and a regular file, since its header is written last");
	if (!option_is_set(o, OPT_MAX_LENGTH))
		return error_usage(err, "-f npy needs -n, since all its rows have one length");
	if (option_is_set(o, OPT_NO_PAD))
		return option_error(
		    o, OPT_NO_PAD, err, "makes ragged rows, which -f npy cannot store");
	if (option_is_set(o, OPT_KEEP))
		return option_error(o, OPT_KEEP, err,
		    "copies text, which -f npy cannot store; add record to -F for indexes");
	if (fields_have(fields, FIELD_TOKENS) || fields_have(fields, FIELD_PIECES))
		return option_error(o, OPT_FIELDS, err, "names %s, which -f npy cannot store",
		    fields_have(fields, FIELD_TOKENS) ? "tokens" : "pieces");
	return 0;
}

/* For a format that has no fields of its choosing. */
static int
check_fieldless(const struct options *o, struct error *err)
{
	static const enum option_id refused[] = {
	    OPT_FIELDS, OPT_OFFSETS, OPT_KEEP, OPT_LABEL, OPT_ANSWER};

	for (size_t i = 0; i < COUNT_OF(refused); i++)
		if (option_is_typed(o, refused[i]) &&
		    !(refused[i] == OPT_FIELDS && option_is(o, OPT_FIELDS, "ids") &&
			option_is(o, OPT_FORMAT, "bin")))
			return option_error(o, refused[i], err, "has no place in -f %s",
			    option_text(o, OPT_FORMAT));
	return 0;
}

static int
check_format(struct output_spec *out, const struct options *o, struct error *err)
{
	bool numeric = out->format == OUTPUT_NPY || out->format == OUTPUT_BIN;

	if (option_is_typed(o, OPT_PRINT_HEADER) && out->format != OUTPUT_TSV)
		return option_error(o, OPT_PRINT_HEADER, err, "is for -f tsv");
	if (option_is_typed(o, OPT_DTYPE) && !numeric)
		return option_error(o, OPT_DTYPE, err, "is for -f npy and -f bin");
	if (out->format == OUTPUT_NPY)
		return check_npy(&out->fields, o, err);
	if (out->format == OUTPUT_TSV || out->format == OUTPUT_JSON)
		return 0;
	if (out->format == OUTPUT_PRETTY && option_is_set(o, OPT_PACK))
		return option_error(o, OPT_PACK, err, "has no place in -f pretty");
	/* Marking pieces takes their words and offsets. */
	out->fields = (struct fields){{out->format == OUTPUT_BIN ? FIELD_IDS : FIELD_WORDS}, 1};
	return check_fieldless(o, err);
}

int
output_kept_names(struct kept_names *kept, const struct options *o, const struct input_spec *in,
    const char *const *keys, size_t key_count, struct error *err)
{
	struct strset seen = {0};
	int rc = 0;

	*kept = (struct kept_names){in->columns + in->text_count, in->kept_count};
	for (size_t i = 0; i < kept->count && rc == 0; i++)
		if (strset_add(&seen, kept->names[i]) < 0)
			rc = error_memory(err);
		else if (seen.count == i)
			rc = option_error(
			    o, OPT_KEEP, err, "names %.*s twice", SPAN_SHOWN(kept->names[i]));
	for (size_t k = 0; k < key_count && rc == 0; k++)
		if (strset_find(&seen, span_of(keys[k])) >= 0)
			rc = option_error(o, OPT_KEEP, err,
			    "names %s, which is also a key of the output", keys[k]);
	strset_free(&seen);
	return rc;
}

int
output_from_options(struct output_spec *out, const struct options *o, const struct input_spec *in,
    struct error *err)
{
	const char *keys[FIELD_COUNT];

	out->format = (enum output_format)option_number(o, OPT_FORMAT, OUTPUT_TSV);
	out->dtype = (enum dtype)option_number(o, OPT_DTYPE, DTYPE_INT32);
	out->keep_unknown = option_is_set(o, OPT_KEEP_UNKNOWN);
	if (choose_fields(&out->fields, o, "ids,mask,segments", err) < 0 ||
	    check_format(out, o, err) < 0 ||
	    (option_is_set(o, OPT_PACK) && check_packable(&out->fields, o, err) < 0))
		return -1;
	fields_keys(&out->fields, keys);
	return output_kept_names(&out->kept, o, in, keys, out->fields.count, err);
}
