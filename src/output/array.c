#include "output/array.h"

#include <assert.h>

#include "base/counters.h"

static void
put_float(struct buf *out, float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	buf_add_binary(out, bits, sizeof(bits));
}

/* If they are stored narrower than they are, return all the bits that the values have. */
static inline uint32_t
store_values(char *to, struct values v, size_t size)
{
	uint32_t bits = 0;

	if (v.items != NULL && size == sizeof(*v.items) && little_endian(1) == 1) {
		memcpy(to, v.items, v.count * size);
	} else if (v.items == NULL && v.same == 0 && v.count > 1) {
		memset(to, 0, v.count * size);
	} else {
		for (size_t i = 0; i < v.count; i++) {
			store64(to + i * size, (uint64_t)values_at(v, i));
			bits |= (uint32_t)values_at(v, i);
		}
	}
	return bits;
}

/* Report the first value that an unsigned dtype cannot hold, if there is one. */
static int
check_values(
    const struct dtype *dtype, const struct field *field, struct values v, struct error *err)
{
	for (size_t i = 0; i < v.count; i++)
		if (values_at(v, i) < 0 || values_at(v, i) > dtype->max)
			return writer_overflow(dtype, field->name, values_at(v, i), err);
	return 0;
}

int
array_write_values(const struct dtype *dtype, const struct field *field, struct values v,
    struct sink *out, struct error *err)
{
	size_t size = dtype->size;

	for (size_t at = 0; at < v.count; at += WRITER_STEP) {
		struct values step = {v.items != NULL ? v.items + at : NULL, v.same,
		    min_size(v.count - at, WRITER_STEP)};
		char *to = sink_room(out, step.count * size);

		if (to == NULL)
			return error_memory(err);

		bool may_overflow =
		    store_values(to, step, size) > UINT16_MAX || size == sizeof(uint32_t);

		if (dtype->min == 0 && may_overflow && check_values(dtype, field, step, err) < 0)
			return -1;
		out->buf.len += step.count * size;
	}
	return 0;
}

static int
put_ranges(const struct dtype *dtype, const struct row *row, const struct part *part,
    const struct field *field, struct sink *out, struct error *err)
{
	struct range room[WRITER_STEP];

	for (size_t at = 0; at < part->slice.count; at += WRITER_STEP) {
		size_t count = min_size(part->slice.count - at, WRITER_STEP);
		struct values flat = {
		    (const void *)row_offsets(row, part, at, count, room), 0, 2 * count};

		if (array_write_values(dtype, field, flat, out, err) < 0)
			return -1;
	}
	return 0;
}

static void
put_floats(const struct row *row, struct values v, struct sink *out)
{
	for (size_t i = 0; i < v.count && sink_flush_if_full(out) == 0; i++) {
		int32_t label = values_at(v, i);

		put_float(
		    &out->buf, label == ROW_NO_LABEL ? (float)label : row->labels[label].real);
	}
}

static int
put_integer(const struct dtype *dtype, const struct field *field, int64_t value, struct buf *out,
    struct error *err)
{
	if (value < dtype->min || value > dtype->max)
		return writer_overflow(dtype, field->name, value, err);
	buf_add_binary(out, (uint64_t)value, dtype->size);
	return 0;
}

/* A short row of int32, which is the usual one, needs one check for room and none for range. */
static inline int
put_short_row(const struct row *row, const struct field *field, struct sink *out, struct error *err)
{
	char *to = sink_room(out, WRITER_STEP * sizeof(int32_t));

	if (to == NULL)
		return error_memory(err);
	for (const struct part *part = row->parts; part < row->parts + row->part_count; part++) {
		struct values v = field->values(row, part);

		if (v.count == 1)
			store64(to, (uint64_t)values_at(v, 0));
		else
			store_values(to, v, sizeof(int32_t));
		to += v.count * sizeof(int32_t);
	}
	counters_add(COUNTER_SHORT_ROWS, 1);
	buf_end_at(&out->buf, to);
	return 0;
}

int
array_write_field(const struct dtype *dtype, const struct row *row, const struct field *field,
    struct sink *out, struct error *err)
{
	row = field_row(field, row);

	const struct part *part = row->parts, *end = part + row->part_count;
	int rc = 0;

	switch (field->type) {
	case FIELD_INTEGER:
		return put_integer(dtype, field, field_integer(field, row), &out->buf, err);
	case FIELD_FLOAT:
		put_float(&out->buf, row->labels[0].real);
		break;
	case FIELD_TEXT:
		buf_add(&out->buf, row->texts[0].text);
		break;
	case FIELD_VECTOR:
		for (size_t i = 0; i < row->label_count; i++)
			put_float(&out->buf, row->labels[i].real);
		break;
	case FIELD_INTEGERS:
	case FIELD_FLAGS:
	case FIELD_INDEXES:
		if (dtype->min == INT32_MIN && row->padded_length <= WRITER_STEP)
			return put_short_row(row, field, out, err);
		for (; part < end && rc == 0; part++)
			rc = array_write_values(dtype, field, field->values(row, part), out, err);
		break;
	case FIELD_FLOATS:
		for (; part < end; part++)
			put_floats(row, field->values(row, part), out);
		break;
	case FIELD_RANGES:
		for (; part < end && rc == 0; part++)
			rc = put_ranges(dtype, row, part, field, out, err);
		break;
	case FIELD_STRINGS:
	case FIELD_RUN_LENGTHS:
		assert(!"the options refuse these for an array");
	}
	return rc;
}

int
array_write_row(struct writer *w, const struct row *row, struct sink *out, struct error *err)
{
	for (size_t i = 0; i < w->spec->fields.count; i++)
		if (array_write_field(w->spec->dtype, row, w->spec->fields.list[i], out, err) < 0)
			return -1;
	return sink_flush_if_full(out) < 0 ? error_memory(err) : 0;
}

const struct output_format output_bin = {
    "bin", .only_field = "ids", .binary = true, .row = array_write_row};
