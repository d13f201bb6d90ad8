#include "rows/row.h"

void
row_frame(struct row *row, const struct row_shape *shape, const struct slice *slices)
{
	const struct template *template = shape->template;
	struct part *part = row->parts + shape->pad_left;

	row->length = 0;
	for (size_t i = 0; i < template->count; i++, part++) {
		const struct template_slot *slot = &template->slots[i];

		*part = (struct part){slot->text, slot->id, slot->segment, false,
		    slot->text == ROW_NONE ? (struct slice){0, 1} : slices[slot->text]};
		row->length += part->slice.count;
	}
	row->part_count = template->count;
	row->padded_length = max_size(row->length, shape->padded_length);
	if (shape->padded_length > 0) {
		row->parts[shape->pad_left ? 0 : template->count] =
		    (struct part){ROW_NONE, shape->pad_id, shape->pad_segment, true,
			{0, shape->padded_length - row->length}};
		row->part_count++;
	}
}

size_t
row_position(const struct row *row, const struct part *part)
{
	size_t position = 0;

	for (const struct part *earlier = row->parts; earlier < part; earlier++)
		position += earlier->padding ? 0 : earlier->slice.count;
	return position;
}

void
row_count_up(int32_t *to, size_t count)
{
	int32_t numbers __attribute__((vector_size(ROW_SLACK * sizeof(*to)))) = {0, 1, 2, 3};

	for (size_t i = 0; i < count; i += ROW_SLACK, numbers += ROW_SLACK)
		memcpy(to + i, &numbers, sizeof(numbers));
}

const struct range *
row_offsets(
    const struct row *row, const struct part *part, size_t from, size_t count, struct range *room)
{
	if (part->text == ROW_NONE)
		return memset(room, 0, count * sizeof(*room));

	const struct row_text *text = &row->texts[part->text];

	return units_convert(
	    &text->units, text->tokens.offsets + part->slice.first + from, count, room);
}
