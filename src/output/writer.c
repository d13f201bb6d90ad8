#include "output/writer.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct output_format *const formats[] = {&output_tsv, &output_json, &output_npy,
    &output_bin, &output_arrow, &output_megatron, &output_pretty};

static const struct dtype dtypes[] = {
    {"int32", "<i4", 4, INT32_MIN, INT32_MAX},
    {"int64", "<i8", 8, INT64_MIN, INT64_MAX},
    {"uint16", "<u2", 2, 0, UINT16_MAX},
    {"uint32", "<u4", 4, 0, UINT32_MAX},
};

const struct output_format *
output_format_at(size_t i)
{
	return i < COUNT_OF(formats) ? formats[i] : NULL;
}

const struct dtype *
output_dtype_at(size_t i)
{
	return i < COUNT_OF(dtypes) ? &dtypes[i] : NULL;
}

void
output_fit_ids(struct output_spec *spec, size_t id_limit)
{
	spec->id_limit = id_limit;
	for (size_t i = 0; spec->format->choose_dtype != NULL && i < COUNT_OF(dtypes); i++)
		if (strcmp(dtypes[i].name, spec->format->choose_dtype(id_limit)) == 0)
			spec->dtype = &dtypes[i];
}

int
writer_init(struct writer *w, const struct output_spec *spec)
{
	w->spec = spec;
	if (spec->format->state_size > 0 &&
	    (w->state = calloc(1, spec->format->state_size)) == NULL)
		return -1;
	return spec->format->list_separator == '\0' ?
	    0 :
	    numerals_init(&w->numerals, spec->format->list_separator);
}

static bool
is_unsigned(const struct output_spec *spec)
{
	return spec->format->binary && spec->dtype->min == 0;
}

static bool
ids_may_overflow(const struct output_spec *spec)
{
	return is_unsigned(spec) && (int64_t)spec->id_limit - 1 > spec->dtype->max &&
	    fields_have(&spec->fields, "ids");
}

bool
writer_may_overflow(const struct output_spec *spec)
{
	for (size_t i = 0; i < spec->fields.count; i++) {
		const struct field *field = spec->fields.list[i];

		if ((spec->format->rectangular && field->type == FIELD_INTEGER) ||
		    (is_unsigned(spec) && strcmp(field->name, "ids") != 0))
			return true;
	}
	return ids_may_overflow(spec);
}

int
writer_check_ids(const struct writer *w, const struct row *row, struct error *err)
{
	if (likely(!ids_may_overflow(w->spec)))
		return 0;
	for (const struct part *part = row->parts; part < row->parts + row->part_count; part++)
		for (size_t i = 0; i < part->slice.count; i++)
			if (row_id(row, part, i) > w->spec->dtype->max)
				return writer_overflow(
				    w->spec->dtype, "ids", row_id(row, part, i), err);
	return 0;
}

int
writer_overflow(const struct dtype *dtype, const char *field, int64_t value, struct error *err)
{
	return error_set(
	    err, "the value %" PRId64 " in %s does not fit --dtype %s", value, field, dtype->name);
}

void
writer_free(struct writer *w)
{
	numerals_free(&w->numerals);
	if (w->state != NULL && w->spec->format->free_state != NULL)
		w->spec->format->free_state(w);
	free(w->state);
}
