/* From the options to a description of the output. */
#include "cli/setup.h"

#include <assert.h>

#include "base/env.h"
#include "base/file.h"
#include "cli/destination.h"

/* The options that add a field.  A field that is `theirs` exists only with one of them. */
static const struct {
	enum option_id option;
	const char *field;
	bool theirs;
} additions[] = {
    {OPT_OFFSETS, "offsets", false},
    {OPT_OVERLAP, "record", false},
    {OPT_OVERLAP, "window", false},
    {OPT_REJECTS, "record", false},
    {OPT_LABEL, "labels", true},
    {OPT_SPANS, "labels", true},
    {OPT_LM_LABELS, "labels", true},
    {OPT_TARGET, "labels", true},
    {OPT_ANSWER, "start", true},
    {OPT_ANSWER, "end", true},
};

static int
choose_fields(struct fields *fields, const struct options *o, struct error *err)
{
	static const char *const defaults[] = {"ids", "mask", "segments"};
	size_t chosen[FIELDS_MAX], count;
	struct fields added = {0};

	if (option_fields(o, field_name_at, chosen, &count, err) < 0)
		return -1;
	for (size_t i = 0; i < (count > 0 ? count : COUNT_OF(defaults)); i++)
		fields_add(fields, count > 0 ? field_name_at(chosen[i]) : defaults[i]);
	for (size_t i = 0; i < COUNT_OF(additions); i++)
		if (option_is_set(o, additions[i].option) &&
		    !(additions[i].option == OPT_REJECTS && option_is_set(o, OPT_PACK))) {
			fields_add(fields, additions[i].field);
			fields_add(&added, additions[i].field);
		}
	for (size_t i = 0; i < COUNT_OF(additions); i++)
		if (additions[i].theirs && fields_have(fields, additions[i].field) &&
		    !fields_have(&added, additions[i].field))
			return option_error(o, OPT_FIELDS, err, "names %s, which needs --%s%s",
			    additions[i].field, option_table[additions[i].option].name,
			    additions[i].option == OPT_LABEL ?
				", --spans, --lm-labels or --target" :
				"");
	if (option_is_set(o, OPT_LM_LABELS) || option_is_set(o, OPT_TARGET))
		fields_replace(
		    fields, option_is_set(o, OPT_TARGET) ? &field_target : &field_lm_labels);
	return 0;
}

static int
check_packable(const struct output_spec *out, const struct options *o, struct error *err)
{
	if (out->format->needs_texts)
		return option_error(o, OPT_PACK, err, "has no place in -f %s", out->format->name);
	for (size_t i = 0; i < out->fields.count; i++)
		if (!out->fields.list[i]->packable)
			return option_error(o, OPT_PACK, err,
			    "mixes records in a row, so there is no field %s",
			    out->fields.list[i]->name);
	if (fields_have(&out->fields, "positions") && option_holds(o, OPT_PACK, "framed"))
		return option_error(o, OPT_FIELDS, err,
		    "names positions, which needs --pack=stream or --pack=whole");
	return 0;
}

static int
check_rewindable(const char *format, const struct options *o, struct error *err)
{
	struct outfile out;
	int rc = outfile_choose(&out, option_text(o, OPT_OUTPUT), err);

	if (rc == 0 && !outfile_can_rewind(&out))
		rc = error_usage(err,
		    "-f %s needs -o and a regular file, since its header is written last", format);
	outfile_free(&out);
	return rc;
}

/* A folder of that name may lie beside the two files. */
static int
check_prefix(const char *format, const struct options *o, struct error *err)
{
	struct outfile out;
	int rc = outfile_choose(&out, option_text(o, OPT_OUTPUT), err);

	if (rc == 0 &&
	    (destination_folder(o) != NULL ||
		(out.kind != OUTFILE_REPLACED &&
		    !(out.kind == OUTFILE_DIRECT && file_is_directory(out.name)))))
		rc = error_usage(
		    err, "-f %s needs -o PREFIX, for the files PREFIX.bin and PREFIX.idx", format);
	outfile_free(&out);
	return rc;
}

static int
check_rectangular(const struct output_spec *out, const struct options *o, struct error *err)
{
	const char *format = out->format->name;

	if (!option_is_set(o, OPT_MAX_LENGTH))
		return error_usage(
		    err, "-f %s needs -n, since all its rows have one length", format);
	if (option_is_set(o, OPT_NO_PAD))
		return option_error(
		    o, OPT_NO_PAD, err, "makes ragged rows, which -f %s cannot store", format);
	if (option_is_set(o, OPT_KEEP) || option_is_set(o, OPT_WITH_FILENAME))
		return option_error(o, option_is_set(o, OPT_KEEP) ? OPT_KEEP : OPT_WITH_FILENAME,
		    err, "copies text, which -f %s cannot store; add record to -F for indexes",
		    format);
	for (size_t i = 0; i < out->fields.count; i++)
		if (out->fields.list[i]->type == FIELD_STRINGS ||
		    out->fields.list[i]->type == FIELD_RUN_LENGTHS)
			return option_error(o, OPT_FIELDS, err,
			    "names %s, which -f %s cannot store", out->fields.list[i]->name,
			    format);
	return 0;
}

static int
keep_only_field(struct output_spec *out, const struct options *o, struct error *err)
{
	static const enum option_id refused[] = {OPT_FIELDS, OPT_OFFSETS, OPT_KEEP,
	    OPT_WITH_FILENAME, OPT_LABEL, OPT_SPANS, OPT_ANSWER, OPT_LM_LABELS, OPT_TARGET};
	const struct output_format *format = out->format;
	bool names_it = format->binary && option_is(o, OPT_FIELDS, format->only_field);

	for (size_t i = 0; i < COUNT_OF(refused); i++)
		if (option_is_insisted(o, refused[i], OPT_FORMAT) &&
		    !(refused[i] == OPT_FIELDS && names_it) &&
		    !(refused[i] == OPT_LM_LABELS && !format->binary))
			return option_error(
			    o, refused[i], err, "has no place in -f %s", format->name);
	out->fields.count = 0;
	fields_add(&out->fields, format->only_field);
	return 0;
}

static int
check_format(struct output_spec *out, const struct options *o, struct error *err)
{
	const struct output_format *format = out->format;

	if (option_is_insisted(o, OPT_PRINT_HEADER, OPT_FORMAT) && format != &output_tsv)
		return option_error(o, OPT_PRINT_HEADER, err, "is for -f tsv");
	if (option_is_insisted(o, OPT_DTYPE, OPT_FORMAT) && !format->binary)
		return option_error(o, OPT_DTYPE, err, "is for -f npy and -f bin, and for arrow");
	if (option_is_insisted(o, OPT_DTYPE, OPT_FORMAT) && format->choose_dtype != NULL)
		return option_error(o, OPT_DTYPE, err,
		    "has no place in -f %s, where the vocabulary's size decides", format->name);
	if ((format->finish_index != NULL && check_prefix(format->name, o, err) < 0) ||
	    (format->head_is_rewritten && check_rewindable(format->name, o, err) < 0) ||
	    (format->rectangular && check_rectangular(out, o, err) < 0) ||
	    (format->only_field != NULL && keep_only_field(out, o, err) < 0))
		return -1;
	if (format->binary && destination_is_terminal(o))
		return error_usage(
		    err, "-f %s is not for a terminal; use -o or a pipe", format->name);
	return option_is_set(o, OPT_PACK) ? check_packable(out, o, err) : 0;
}

int
output_kept_names(struct kept_names *kept, const struct options *o, const struct input_spec *in,
    const char *const *keys, size_t key_count, struct error *err)
{
	struct strset seen = {0};
	int rc = 0;

	*kept = (struct kept_names){in->columns + in->counts[COLUMN_TEXT], in->counts[COLUMN_KEPT],
	    in->with_file, in->types, in->all};
	assert(key_count <= 64);
	for (size_t k = 0; in->all != NULL && k < key_count; k++)
		if (strset_add(&in->all->replaced, span_of(keys[k])) < 0)
			return error_memory(err);
	for (size_t i = 0; i < kept->count && rc == 0; i++)
		if (strset_add(&seen, kept->names[i]) < 0)
			rc = error_memory(err);
		else if (seen.count == i)
			rc = option_error(
			    o, OPT_KEEP, err, "names %.*s twice", SPAN_SHOWN(kept->names[i]));
	if (rc == 0 && in->with_file && strset_find(&seen, span_of("file")) >= 0)
		rc = option_error(o, OPT_KEEP, err,
		    "names file, which -H adds too; give that column by its number");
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
	const char *keys[FIELDS_MAX];

	out->format = output_format_at(option_number(o, OPT_FORMAT, 0));
	out->dtype = output_dtype_at(option_number(o, OPT_DTYPE, 0));
	/* A packed row has no one text for an unknown word to be shown from. */
	out->keep_unknown = option_is_set(o, OPT_KEEP_UNKNOWN) && !option_is_set(o, OPT_PACK);
	out->print_header = option_is_set(o, OPT_PRINT_HEADER);
	out->colour = out->format == &output_pretty && destination_is_terminal(o) &&
	    env_get("NO_COLOR") == NULL;
	if (choose_fields(&out->fields, o, err) < 0 || check_format(out, o, err) < 0)
		return -1;
	fields_keys(&out->fields, keys);
	return output_kept_names(&out->kept, o, in, keys, out->fields.count, err);
}

int
output_for_chunks(struct output_spec *out, const struct options *o, const struct input_spec *in,
    struct error *err)
{
	const struct output_format *asked = output_format_at(option_number(o, OPT_FORMAT, 0));
	const char *keys[FIELDS_MAX];

	if (option_is_typed(o, OPT_FORMAT) && !asked->holds_chunks)
		return option_error(o, OPT_FORMAT, err, "takes only json or arrow here");
	*out = (struct output_spec){asked->holds_chunks ? asked : &output_json, output_dtype_at(0)};
	for (; out->fields.count < CHUNK_FIELDS; out->fields.count++)
		out->fields.list[out->fields.count] = &chunk_fields[out->fields.count];
	fields_keys(&out->fields, keys);
	return check_format(out, o, err) < 0 ?
	    -1 :
	    output_kept_names(&out->kept, o, in, keys, CHUNK_FIELDS, err);
}
