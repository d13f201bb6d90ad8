#include "output/writer.h"

#include "output/array.h"
#include "output/pretty.h"
#include "output/text.h"

int
writer_init(struct writer *w, const struct output_spec *spec)
{
	bool json = spec->format == OUTPUT_JSON;

	w->spec = spec;
	if (spec->format == OUTPUT_NPY || spec->format == OUTPUT_BIN) {
		w->write = array_write_row;
		return 0;
	}
	w->write = spec->format == OUTPUT_PRETTY ? pretty_write_row : text_write_row;
	return numerals_init(&w->numerals, json ? ',' : ' ');
}

bool
writer_may_overflow(const struct output_spec *spec)
{
	return (spec->format == OUTPUT_NPY || spec->format == OUTPUT_BIN) &&
	    (spec->dtype == DTYPE_UINT16 || fields_have(&spec->fields, FIELD_LABELS) ||
		fields_have(&spec->fields, FIELD_RECORD));
}

int
writer_check_ids(const struct writer *w, const struct tokens *tokens, struct error *err)
{
	if (w->write != array_write_row || w->spec->dtype != DTYPE_UINT16 ||
	    !fields_have(&w->spec->fields, FIELD_IDS))
		return 0;
	for (size_t i = 0; i < tokens->count; i++)
		if (tokens->ids[i] > UINT16_MAX)
			return array_does_not_fit(w, FIELD_IDS, tokens->ids[i], err);
	return 0;
}

void
writer_free(struct writer *w)
{
	numerals_free(&w->numerals);
}
