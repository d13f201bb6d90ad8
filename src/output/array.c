#include "output/array.h"

#include <inttypes.h>

const struct dtype_def array_dtypes[] = {{"int32", "<i4", 4, INT32_MIN, INT32_MAX},
    {"int64", "<i8", 8, INT64_MIN, INT64_MAX}, {"uint16", "<u2", 2, 0, UINT16_MAX}};

int
array_does_not_fit(const struct writer *w, enum field field, int64_t value, struct error *err)
{
	return error_set(err, "the value %" PRId64 " in %s does not fit --dtype %s", value,
	    field_names[field], array_dtypes[w->spec->dtype].name);
}

/* Each store is eight bytes wide, and the next one overwrites its excess. */
static inline void
put_number(struct buf *out, uint64_t value, size_t size)
{
	char *to = buf_room(out, size);

	if (to != NULL) {
		store64(to, value);
		out->len += size;
	}
}

static void
put_float(struct buf *out, float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	put_number(out, bits, sizeof(bits));
}

/* If they are stored narrower than they are, return all the bits that the values have. */
static inline uint32_t
store_values(char *to, struct values values, size_t size)
{
	uint32_t bits = 0;

	if (values.items != NULL && size == sizeof(*values.items) && little_endian(1) == 1) {
		memcpy(to, values.items, values.count * size);
	} else if (values.items == NULL && values.same == 0) {
		memset(to, 0, values.count * size);
	} else {
		for (size_t i = 0; i < values.count; i++) {
			store64(to + i * size, (uint64_t)values_at(values, i));
			bits |= (uint32_t)values_at(values, i);
		}
	}
	return bits;
}

static inline int
put_values(const struct writer *w, enum field field, struct values values, struct sink *out,
    struct error *err)
{
	size_t size = array_dtypes[w->spec->dtype].size;

	for (size_t at = 0; at < values.count; at += WRITER_STEP) {
		struct values step = {values.items != NULL ? values.items + at : NULL, values.same,
		    min_size(values.count - at, WRITER_STEP)};
		char *to = sink_room(out, step.count * size);

		if (to == NULL)
			return error_memory(err);
		if (store_values(to, step, size) > UINT16_MAX && w->spec->dtype == DTYPE_UINT16) {
			while (step.items != NULL && (uint32_t)*step.items <= UINT16_MAX)
				step.items++;
			return array_does_not_fit(
			    w, field, step.items != NULL ? *step.items : step.same, err);
		}
		out->buf.len += step.count * size;
	}
	return 0;
}

static int
put_offsets(const struct writer *w, const struct row *row, const struct part *part,
    struct sink *out, struct error *err)
{
	struct range room[WRITER_STEP];

	for (size_t at = 0; at < part->slice.count; at += WRITER_STEP) {
		size_t count = min_size(part->slice.count - at, WRITER_STEP);
		struct values flat = {
		    (const void *)row_offsets(row, part, at, count, room), 0, 2 * count};

		if (put_values(w, FIELD_OFFSETS, flat, out, err) < 0)
			return -1;
	}
	return 0;
}

static int
put_part(const struct writer *w, const struct row *row, const struct part *part, enum field field,
    struct sink *out, struct error *err)
{
	if (field == FIELD_OFFSETS)
		return put_offsets(w, row, part, out, err);

	struct values values = row_values(row, part, field);

	if (field != FIELD_LABELS || !w->spec->labels->floats)
		return put_values(w, field, values, out, err);
	for (size_t i = 0; i < values.count && sink_flush_if_full(out) == 0; i++) {
		int32_t word = values_at(values, i);

		put_float(&out->buf, word == ROW_NO_LABEL ? (float)word : row->labels[word].real);
	}
	return 0;
}

static int
put_field(const struct writer *w, const struct row *row, enum field field, struct sink *out,
    struct error *err)
{
	const struct dtype_def *dtype = &array_dtypes[w->spec->dtype];
	int64_t value;

	if (!row_scalar(row, field, &value)) {
		for (size_t i = 0; i < row->part_count; i++)
			if (put_part(w, row, &row->parts[i], field, out, err) < 0)
				return -1;
	} else if (field == FIELD_LABELS && w->spec->labels->floats) {
		put_float(&out->buf, row->labels[0].real);
	} else if (value < dtype->min || value > dtype->max) {
		return array_does_not_fit(w, field, value, err);
	} else {
		put_number(&out->buf, (uint64_t)value, dtype->size);
	}
	return 0;
}

int
array_write_row(struct writer *w, const struct row *row, struct sink *out, struct error *err)
{
	for (size_t i = 0; i < w->spec->fields.count; i++)
		if (put_field(w, row, w->spec->fields.list[i], out, err) < 0)
			return -1;
	return sink_flush_if_full(out) < 0 ? error_memory(err) : 0;
}
