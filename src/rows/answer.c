#include "rows/answer.h"

#include "rows/number.h"
#include "rows/position.h"

static int
locate(const struct record *r, enum unit unit, struct range *bytes, struct error *err)
{
	const struct cell *position = &r->cells[COLUMN_ANSWER][0];
	struct span text = r->texts[r->text_count - 1].text,
		    answer = r->cells[COLUMN_ANSWER][1].text;
	int64_t start;

	if (position->is_list || r->cells[COLUMN_ANSWER][1].is_list)
		return error_set(err,
		    "--answer takes single values; choose one of a list, as in answers.text.0");
	if (!number_read_whole(position->text, &start) || start < 0)
		return error_set(err, "the answer's position \"%.*s\" is not a whole number from 0",
		    SPAN_SHOWN(position->text));

	struct position place = {text, unit};

	/* A position past the text's end is left to the fuller message below. */
	if (position_seek(&place, (uint64_t)start, "the answer", err) < 0 &&
	    place.units > (uint64_t)start)
		return -1;

	size_t at = place.byte;
	struct span found = {text.data + at, min_size(answer.len, text.len - at)};

	if (!span_equal(found, answer))
		return error_set(err,
		    "the answer \"%.*s\" is not at %s %.*s, where the text has \"%.*s\"",
		    SPAN_SHOWN(answer), unit == UNIT_CHAR ? "character" : "position",
		    SPAN_SHOWN(position->text), SPAN_SHOWN(found));
	*bytes = (struct range){(uint32_t)at, (uint32_t)(at + answer.len)};
	return 0;
}

int
answer_find(struct answer *a, const struct record *r, enum unit unit, const struct tokens *tokens,
    struct error *err)
{
	struct range bytes;

	*a = (struct answer){r->cells[COLUMN_ANSWER][1].kind != CELL_NULL &&
	    r->cells[COLUMN_ANSWER][1].text.len > 0};
	if (!a->given)
		return 0;
	if (locate(r, unit, &bytes, err) < 0)
		return -1;
	for (size_t i = 0; i < tokens->count && tokens->offsets[i].start < bytes.end; i++) {
		if (tokens->offsets[i].end <= bytes.start)
			continue;
		if (a->tokens.count == 0)
			a->tokens.first = i;
		a->tokens.count = i + 1 - a->tokens.first;
	}
	return 0;
}

bool
answer_place(const struct answer *a, struct row *row)
{
	int32_t last_text = (int32_t)row->record->text_count - 1;
	size_t place = 0;

	row->start = row->end = row->parts[0].padding ? row->parts[0].slice.count : 0;
	for (size_t i = 0; i < row->part_count && a->tokens.count > 0; i++) {
		struct slice slice = row->parts[i].slice;

		if (row->parts[i].text == last_text && a->tokens.first >= slice.first &&
		    a->tokens.first + a->tokens.count <= slice.first + slice.count) {
			row->start = place + a->tokens.first - slice.first;
			row->end = row->start + a->tokens.count - 1;
			return true;
		}
		place += slice.count;
	}
	return false;
}
