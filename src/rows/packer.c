#include "rows/packer.h"

#include <assert.h>
#include <stdlib.h>

void
packing_init(struct packing *p, struct framing *records)
{
	static const struct template text_alone = {{{.text = 0}}, 1};
	const struct template *t = records->input.shape.template;
	struct template_slot closing = t->slots[t->count - 1];

	p->shape = records->input.shape;
	p->room = records->input.room;
	p->frame = *t;
	if (p->mode != PACK_FRAMED) {
		p->shape.template = &text_alone;
		p->room += p->mode == PACK_WHOLE ? template_special_count(t) : 0;
	} else if (closing.text == ROW_NONE) {
		/* The closing token goes before each record, and the very first is dropped. */
		p->frame = (struct template){{closing, {.text = 0}}, 2};
	} else {
		p->frame = text_alone;
	}
	while (p->frame.slots[p->opening].text == ROW_NONE)
		p->opening++;
	records->input.shape.padded_length = 0;
	records->input.shape.pad_left = false;
	records->is_packed = true;
	if (p->mode != PACK_WHOLE)
		records->input.room = NO_LIMIT;
}

/* Label the batch's tokens from `start` on, which are those of the record in its frame. */
static void
add_labels(struct packer *p, const struct row *record, struct slice text, size_t start)
{
	size_t at = start, text_end = start + p->packing->opening + text.count;
	const int32_t *labels =
	    record->texts->lm_labels != NULL ? record->texts->lm_labels : record->texts->tokens.ids;

	for (; at < start + p->packing->opening; at++)
		p->labels[at] = ROW_NO_LABEL;
	memcpy(p->labels + at, labels + text.first, text.count * sizeof(*labels));
	for (at = text_end; at < p->batch.count; at++)
		p->labels[at] = record->lacks_end ? ROW_NO_LABEL : p->batch.ids[at];
}

int
packer_add(struct packer *p, const struct row *record)
{
	const struct packing *how = p->packing;
	const struct part *text = row_first_text(record);
	struct tokens *t = &p->batch;
	size_t start = t->count;

	if (text->slice.count == 0)
		return 0;
	/* A failure must leave the earlier records whole, since they are still written. */
	if (tokens_reserve(t, text->slice.count + how->frame.count) < 0 ||
	    ARRAY_RESERVE(p->records, p->record_cap, p->record_count + 1) < 0 ||
	    (how->wanted[PACKED_LABELS] && ARRAY_RESERVE(p->labels, p->label_cap, t->cap) < 0))
		return -1;
	for (size_t i = 0; i < how->opening; i++)
		t->ids[t->count++] = how->frame.slots[i].id;
	memcpy(t->ids + t->count, record->texts->tokens.ids + text->slice.first,
	    text->slice.count * sizeof(*t->ids));
	t->count += text->slice.count;
	for (size_t i = how->opening + 1; i < how->frame.count; i++)
		t->ids[t->count++] = how->frame.slots[i].id;
	p->records[p->record_count++] = (struct packed_record){start, t->count};
	if (how->wanted[PACKED_LABELS])
		add_labels(p, record, text->slice, start);
	return 0;
}

/* The record that has this token of the batch. */
static const struct packed_record *
record_at(const struct packer *p, size_t token)
{
	const struct packed_record *r = p->records;

	assert(token < p->batch.count);
	for (size_t count = p->record_count; count > 1; count -= count / 2)
		r += r[count / 2].start <= token ? count / 2 : 0;
	return r;
}

/* The end of the row that starts at the batch's token `start` and has room for `room` tokens. */
static size_t
row_end(const struct packer *p, size_t start, size_t room)
{
	if (p->batch.count - start <= room)
		return p->batch.count;
	return p->packing->mode == PACK_WHOLE ? record_at(p, start + room)->start : start + room;
}

/* The slot of the frame that a record's token fills. */
static const struct template_slot *
slot_at(const struct packing *how, const struct packed_record *r, size_t token)
{
	size_t from_start = token - r->start, to_end = r->end - token;

	return &how->frame.slots[to_end < how->frame.count - how->opening ?
		how->frame.count - to_end :
		min_size(from_start, how->opening)];
}

/*
 * Fill the row's lists from `at` on, for the batch's tokens [start, end), which are one record's.
 */
static void
fill_lists(const struct packer *p, struct packed_row *to, size_t at, const struct packed_record *r,
    size_t start, size_t end)
{
	int32_t *const *lists = to->lists;
	size_t count = end - start;

	for (size_t i = 0; lists[PACKED_SPECIAL] != NULL && i < count; i++)
		lists[PACKED_SPECIAL][at + i] = slot_at(p->packing, r, start + i)->text == ROW_NONE;
	for (size_t i = 0; lists[PACKED_SEGMENTS] != NULL && i < count; i++)
		lists[PACKED_SEGMENTS][at + i] = slot_at(p->packing, r, start + i)->segment;
	if (lists[PACKED_POSITIONS] != NULL)
		row_count_up(lists[PACKED_POSITIONS] + at, count);
	if (lists[PACKED_LABELS] == NULL)
		return;
	memcpy(lists[PACKED_LABELS] + at, p->labels + start, count * sizeof(*p->labels));
	lists[PACKED_LABELS][at] = ROW_NO_LABEL; /* nothing predicts position 0 */
}

/* Append tokens [start, end) of the batch to a row. */
static int
fill(const struct packer *p, struct packed_row *to, size_t start, size_t end)
{
	struct tokens *t = &to->text.tokens;

	if (start == end)
		return 0;
	if (tokens_reserve(t, end - start) < 0)
		return -1;
	for (size_t i = 0; i < PACKED_LISTS; i++)
		if (p->packing->wanted[i] &&
		    ARRAY_RESERVE(to->lists[i], to->caps[i], t->cap + ROW_SLACK) < 0)
			return -1;
	memcpy(t->ids + t->count, p->batch.ids + start, (end - start) * sizeof(*t->ids));
	for (const struct packed_record *r = record_at(p, start); start < end; r++) {
		size_t stop = min_size(r->end, end);

		fill_lists(p, to, t->count, r, start, stop);
		t->count += stop - start;
		start = stop;
	}
	return 0;
}

void
packer_take_rest(struct packer *p, struct pack_carry *carry)
{
	struct packed_row empty = p->filled;

	empty.text.tokens.count = 0;
	p->filled = carry->unfinished;
	p->is_filled = p->filled.text.tokens.count > 0;
	carry->unfinished = empty;
}

int
packer_exchange(struct packer *p, struct pack_carry *carry)
{
	size_t room = p->packing->room, count = p->batch.count;
	const struct tokens *unfinished = &carry->unfinished.text.tokens;

	assert(!p->is_filled && unfinished->count < room);
	if (count == 0)
		return 0;

	size_t start = p->packing->mode == PACK_FRAMED && !carry->begun ? p->packing->opening : 0;

	carry->begun = true;
	p->end = p->next = row_end(p, start, room - unfinished->count);
	if (fill(p, &carry->unfinished, start, p->next) < 0)
		return -1;
	if (p->next < count || unfinished->count == room)
		packer_take_rest(p, carry);
	while (count - p->end >= room)
		p->end = row_end(p, p->end, room);
	return fill(p, &carry->unfinished, p->end, count);
}

void
packer_clear(struct packer *p)
{
	p->batch.count = p->record_count = p->next = p->end = 0;
	p->is_filled = false;
}

int
packer_next(struct packer *p)
{
	size_t start = p->next;

	if (!p->is_filled && start == p->end) {
		packer_clear(p);
		return 0;
	}
	if (!p->is_filled) {
		p->next = row_end(p, start, p->packing->room);
		p->filled.text.tokens.count = 0;
		if (fill(p, &p->filled, start, p->next) < 0)
			return -1;
	}
	p->is_filled = false;
	p->row.texts = &p->filled.text;
	memcpy(p->row.packed, p->filled.lists, sizeof(p->row.packed));
	row_frame(&p->row, &p->packing->shape, &(struct slice){0, p->filled.text.tokens.count});
	return 1;
}

static void
packed_row_free(struct packed_row *row)
{
	tokens_free(&row->text.tokens);
	for (size_t i = 0; i < PACKED_LISTS; i++)
		free(row->lists[i]);
}

void
packer_free(struct packer *p)
{
	tokens_free(&p->batch);
	free(p->labels);
	free(p->records);
	packed_row_free(&p->filled);
}

void
pack_carry_free(struct pack_carry *carry)
{
	packed_row_free(&carry->unfinished);
}
