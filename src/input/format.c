#include "input/format.h"

#include <stdlib.h>

#include "input/unpacker.h"

static const struct format *const formats[] = {&format_lines, &format_files, &format_tsv,
    &format_csv, &format_jsonl, &format_conll, &format_conllu, &format_bin};

const struct format *
format_at(size_t i)
{
	return i < COUNT_OF(formats) ? formats[i] : NULL;
}

const struct format *
format_of_path(const char *path)
{
	const struct unpacker *unpacker = unpacker_of_path(path);
	struct span name = span_of(path);

	if (unpacker != NULL && unpacker->is_parquet)
		return &format_jsonl;
	name.len -= unpacker != NULL ? strlen(unpacker->extension) : 0;
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		for (const char *const *known = formats[i]->extensions; *known != NULL; known++)
			if (path_has_extension(name, *known))
				return formats[i];
	return NULL;
}

void
format_describe_invalid(const struct layout *l, struct error *err)
{
	error_format(err, false,
	    "invalid %s; name the file's encoding with --encoding, or use --invalid replace",
	    l->encoding != NULL ? l->encoding : "UTF-8");
}

void
format_describe_too_long(const struct layout *l, struct span record, struct error *err)
{
	enum quoting quoting =
	    layout_quoting_at(l, span_slice(record, 0, min_size(record.len, l->spec->max_record)));

	error_format(err, false, "the record is longer than %zu bytes%s; see --max-record-bytes",
	    l->spec->max_record,
	    quoting == QUOTES_CSV || quoting == QUOTES_DETECTED ? ", or a quote is never closed" :
		l->format == &format_lines && !l->spec->nul_ends ?
								  ", or the lines end in CR alone" :
								  "");
	err->fatal = true;
}

int
format_bad_quotes(const struct layout *l, struct span row, const char *problem, struct error *err)
{
	if (memmem(row.data, row.len, "\\\"", 2) != NULL)
		return error_set(err,
		    "%s; a quote must be doubled, not escaped with a backslash, so in R write the table with "
		    "qmethod = \"double\"; or say how to read quotes with --quotes csv|none",
		    problem);
	if (l->quoting == QUOTES_DETECTED)
		return error_set(err,
		    "%s, but an earlier row had CSV's quoting; say how to read quotes with --quotes csv|none",
		    problem);
	return error_set(err,
	    "%s; a quote inside a quoted cell must be doubled, %sor use --quotes none", problem,
	    l->format == &format_csv ? "-d names the separator, " : "");
}

int
input_spec_index(struct input_spec *spec)
{
	for (size_t column = 0; column < spec->column_count; column++) {
		struct span name = spec->columns[column], none = span_from(name, name.len);
		struct folded_name room;

		if (column_index_add(&spec->exact, name, column, none) < 0 ||
		    column_index_add(&spec->folded, column_fold(name, &room), column, none) < 0)
			return -1;
		for (size_t dot = 0; dot + 1 < name.len; dot++)
			if (name.data[dot] == '.' &&
			    column_index_add(&spec->exact, span_slice(name, 0, dot), column,
				span_from(name, dot + 1)) < 0)
				return -1;
	}
	return 0;
}

void
input_spec_free(struct input_spec *spec)
{
	column_index_free(&spec->exact);
	column_index_free(&spec->folded);
	free(spec->columns);
	free(spec->types);
	if (spec->all != NULL)
		all_columns_free(spec->all);
	free(spec->all);
}

static int
by_cell(const void *a, const void *b)
{
	const struct layout_column *x = a, *y = b;

	return (x->cell > y->cell) - (x->cell < y->cell);
}

void
layout_sort_columns(struct layout *l)
{
	qsort(l->columns, l->spec->column_count, sizeof(l->columns[0]), by_cell);
}
