/* A NumPy file of format 1.0: a header that describes the rows, and then their numbers. */
#include <inttypes.h>

#include "output/array.h"

#define ALIGNMENT 64
#define ROW_COUNT_DIGITS 20

/* The magic string, the version, and a place for the length of the rest. */
static const char preamble[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, 0, 0};

struct column {
	const char *descr;
	size_t dimensions; /* 0, 1 for each token, or 2 for offsets */
	uint64_t bytes;
	size_t set_size; /* its length, if that is not the row's */
};

static size_t
dimensions(enum field_type type)
{
	switch (type) {
	case FIELD_INTEGER:
	case FIELD_FLOAT:
		return 0;
	case FIELD_RANGES:
		return 2;
	case FIELD_INTEGERS:
	case FIELD_FLAGS:
	case FIELD_INDEXES:
	case FIELD_FLOATS:
	case FIELD_VECTOR:
	case FIELD_TEXT:
	case FIELD_STRINGS:
	case FIELD_RUN_LENGTHS:
		break;
	}
	return 1;
}

static struct column
describe(const struct output_spec *spec, const struct field *field)
{
	struct column c = {spec->dtype->numpy_name, dimensions(field->type), spec->dtype->size};

	if (field_is_float(field)) {
		c.descr = "<f4";
		c.bytes = sizeof(float);
	}
	c.set_size = field->type == FIELD_VECTOR || field->of_target ? spec->set_size : 0;
	c.bytes *= c.dimensions == 0 ? 1 :
	    c.set_size > 0           ? c.set_size :
				       c.dimensions * spec->row_length;
	return c;
}

static void
add_dimensions(struct column c, size_t length, struct buf *out)
{
	if (c.dimensions > 0)
		buf_printf(out, c.dimensions == 1 ? "%zu," : "%zu, 2",
		    c.set_size > 0 ? c.set_size : length);
}

/* Append the descr, and return the size of a row. */
static uint64_t
add_descr(const struct output_spec *spec, size_t length, struct buf *out)
{
	const struct fields *fields = &spec->fields;
	uint64_t bytes = 0;

	for (size_t i = 0; i < fields->count; i++) {
		struct column c = describe(spec, fields->list[i]);

		bytes += c.bytes;
		if (fields->count == 1) {
			buf_printf(out, "'%s'", c.descr);
			continue;
		}
		buf_printf(
		    out, "%s('%s', '%s', (", i == 0 ? "[" : ", ", fields->list[i]->key, c.descr);
		add_dimensions(c, length, out);
		buf_add_string(out, i + 1 == fields->count ? "))]" : "))");
	}
	return bytes;
}

/* Spaces stand in for the digits that the row count lacks, so the size never changes. */
static void
write_header(const struct output_spec *spec, uint64_t body_bytes, struct buf *out)
{
	size_t length = spec->row_length;

	buf_add(out, (struct span){preamble, sizeof(preamble)});
	buf_add_string(out, "{'descr': ");

	uint64_t rows = body_bytes / max_size(add_descr(spec, length, out), 1);

	buf_add_string(out, ", 'fortran_order': False, 'shape': (");

	size_t digits = out->len;

	buf_printf(out, "%" PRIu64, rows);
	digits = out->len - digits;
	buf_add_string(out, ", ");
	if (spec->fields.count == 1)
		add_dimensions(describe(spec, spec->fields.list[0]), length, out);
	buf_printf(out, "), }%*s", (int)(ROW_COUNT_DIGITS - digits), "");
	buf_printf(out, "%*s\n", (int)(ALIGNMENT - 1 - out->len % ALIGNMENT), "");
	if (!out->failed) {
		out->data[sizeof(preamble) - 2] = (char)((out->len - sizeof(preamble)) % 256);
		out->data[sizeof(preamble) - 1] = (char)((out->len - sizeof(preamble)) / 256);
	}
}

const struct output_format output_npy = {"npy", .binary = true, .rectangular = true,
    .begin = write_header, .head_is_rewritten = true, .row = array_write_row};
