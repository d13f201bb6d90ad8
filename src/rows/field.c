#include "rows/field.h"

#include <assert.h>

static struct values
same_for_all(const struct part *part, int32_t value)
{
	return (struct values){NULL, value, part->slice.count};
}

static struct values
slice_of(const struct part *part, const int32_t *items)
{
	return (struct values){items + part->slice.first, 0, part->slice.count};
}

static bool
is_listed(const struct row *row, const struct part *part, enum packed_list list)
{
	return part->text != ROW_NONE && row->packed[list] != NULL;
}

static struct values
ids(const struct row *row, const struct part *part)
{
	return part->text == ROW_NONE ? same_for_all(part, part->id) :
					slice_of(part, row->texts[part->text].tokens.ids);
}

static struct values
mask(const struct row *row, const struct part *part)
{
	(void)row;
	return same_for_all(part, !part->padding);
}

static struct values
segments(const struct row *row, const struct part *part)
{
	return is_listed(row, part, PACKED_SEGMENTS) ?
	    slice_of(part, row->packed[PACKED_SEGMENTS]) :
	    same_for_all(part, part->segment);
}

static struct values
words(const struct row *row, const struct part *part)
{
	return part->text == ROW_NONE ? same_for_all(part, ROW_NONE) :
					slice_of(part, row->texts[part->text].tokens.words);
}

static struct values
sequences(const struct row *row, const struct part *part)
{
	(void)row;
	return same_for_all(part, part->text);
}

static struct values
special(const struct row *row, const struct part *part)
{
	return is_listed(row, part, PACKED_SPECIAL) ? slice_of(part, row->packed[PACKED_SPECIAL]) :
						      same_for_all(part, part->text == ROW_NONE);
}

static struct values
positions(const struct row *row, const struct part *part)
{
	if (part->padding)
		return same_for_all(part, 0);
	if (is_listed(row, part, PACKED_POSITIONS))
		return slice_of(part, row->packed[PACKED_POSITIONS]);
	return (struct values){row->counting + row_position(row, part), 0, part->slice.count};
}

static struct values
lm_labels(const struct row *row, const struct part *part)
{
	if (is_listed(row, part, PACKED_LABELS))
		return slice_of(part, row->packed[PACKED_LABELS]);
	if (part->text != ROW_NONE)
		return slice_of(part, row->texts[part->text].lm_labels);
	return same_for_all(part,
	    part->padding || part < row_first_text(row) || row->lacks_end ||
		    row_position(row, part) == 0 ?
		ROW_NO_LABEL :
		part->id);
}

static struct values
token_labels(const struct row *row, const struct part *part)
{
	return part->text == ROW_NONE ? same_for_all(part, ROW_NO_LABEL) :
					slice_of(part, row->token_labels);
}

#define MEMBER(name) .member = offsetof(struct row, name)

static const struct field table[] = {
    {"ids", "input_ids", FIELD_INTEGERS, .packable = true, .values = ids},
    {"mask", "attention_mask", FIELD_FLAGS, .packable = true, .values = mask},
    {"segments", "token_type_ids", FIELD_INTEGERS, .packable = true, .values = segments},
    {"tokens", "tokens", FIELD_STRINGS, .packable = true},
    {"words", "word_ids", FIELD_INDEXES, .detailed = true, .values = words},
    {"sequences", "sequence_ids", FIELD_INDEXES, .values = sequences},
    {"special", "special_tokens_mask", FIELD_FLAGS, .packable = true, .values = special},
    {"pieces", "word_lengths", FIELD_RUN_LENGTHS, .detailed = true, .values = words},
    {"positions", "position_ids", FIELD_INTEGERS, .packable = true, .values = positions},
    {"length", "length", FIELD_INTEGER, .packable = true, MEMBER(length)},
    {"offsets", "offset_mapping", FIELD_RANGES, .detailed = true},
    {"record", "record", FIELD_INTEGER, MEMBER(record_index)},
    {"window", "window", FIELD_INTEGER, MEMBER(window)},
    {"labels", "labels", FIELD_INTEGER, MEMBER(label_number)},
    {"start", "start_positions", FIELD_INTEGER, .detailed = true, MEMBER(start)},
    {"end", "end_positions", FIELD_INTEGER, .detailed = true, MEMBER(end)},
};
_Static_assert(COUNT_OF(table) <= FIELDS_MAX, "a row can show every field");

static const struct field float_label = {"labels", "labels", FIELD_FLOAT},
			  label_set = {"labels", "labels", FIELD_VECTOR},
			  word_labels = {"labels", "labels", FIELD_INTEGERS, .detailed = true,
			      .values = token_labels},
			  float_word_labels = {"labels", "labels", FIELD_FLOATS, .detailed = true,
			      .values = token_labels};

const struct field field_lm_labels = {
    "labels", "labels", FIELD_INTEGERS, .packable = true, .values = lm_labels};
const struct field field_target = {
    "labels", "labels", FIELD_INTEGERS, .of_target = true, .values = ids};

const struct field chunk_fields[CHUNK_FIELDS] = {
    {"record", "record", FIELD_INTEGER, MEMBER(record_index)},
    {"chunk", "chunk", FIELD_INTEGER, MEMBER(window)},
    {"start", "start", FIELD_INTEGER, MEMBER(start)}, {"end", "end", FIELD_INTEGER, MEMBER(end)},
    {"length", "length", FIELD_INTEGER, MEMBER(length)}, {"text", "text", FIELD_TEXT}};

size_t
values_run_length(struct values v, size_t first)
{
	size_t next = first + 1;

	while (next < v.count && values_at(v, next) == values_at(v, first))
		next++;
	return next - first;
}

const char *
field_name_at(size_t i)
{
	return i < COUNT_OF(table) ? table[i].name : NULL;
}

bool
fields_have(const struct fields *f, const char *name)
{
	for (size_t i = 0; i < f->count; i++)
		if (strcmp(f->list[i]->name, name) == 0)
			return true;
	return false;
}

static const struct field *
field_named(const char *name)
{
	const struct field *field = table;

	for (; strcmp(field->name, name) != 0; field++)
		assert(field + 1 < table + COUNT_OF(table));
	return field;
}

void
fields_add(struct fields *f, const char *name)
{
	if (!fields_have(f, name))
		f->list[f->count++] = field_named(name);
}

void
fields_replace(struct fields *f, const struct field *field)
{
	for (size_t i = 0; i < f->count; i++)
		if (strcmp(f->list[i]->name, field->name) == 0)
			f->list[i] = field;
}

void
fields_fit_labels(struct fields *f, const struct label_spec *labels)
{
	if (labels->set_size > 0)
		fields_replace(f, &label_set);
	else if (labels->per_word)
		fields_replace(f, labels->floats ? &float_word_labels : &word_labels);
	else
		fields_replace(f, labels->floats ? &float_label : field_named("labels"));
}

void
fields_keys(const struct fields *f, const char *keys[FIELDS_MAX])
{
	for (size_t i = 0; i < f->count; i++)
		keys[i] = f->list[i]->key;
}
