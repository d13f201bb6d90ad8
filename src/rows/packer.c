#include "rows/packer.h"

#include <assert.h>
#include <stdlib.h>

/* Append ids, with their marks; NULL stands for marks of 0. */
static int
append(const struct packer *p, struct packed_text *to, const int32_t *ids, const int32_t *special,
    size_t count)
{
	struct tokens *t = &to->text.tokens;

	if (count == 0)
		return 0;
	if (tokens_reserve(t, count) < 0 ||
	    (p->marks_special && ARRAY_RESERVE(to->special, to->special_cap, t->cap) < 0))
		return -1;
	memcpy(t->ids + t->count, ids, count * sizeof(*ids));
	for (size_t i = 0; p->marks_special && i < count; i++)
		to->special[t->count + i] = special != NULL ? special[i] : 0;
	t->count += count;
	return 0;
}

static int
append_from_batch(const struct packer *p, struct packed_text *to, size_t start, size_t end)
{
	const struct packed_text *from = &p->batch;

	return append(p, to, from->text.tokens.ids + start,
	    p->marks_special ? from->special + start : NULL, end - start);
}

/* The template's closing token goes between records, if it has one. */
static const struct template_slot *
separator(const struct packer *p)
{
	const struct template *t = p->framing->shape.template;

	return t->slots[t->count - 1].text < 0 ? &t->slots[t->count - 1] : NULL;
}

int
packer_add(struct packer *p, const struct tokens *record)
{
	static const int32_t marked = 1;

	if (record->count > 0 && separator(p) != NULL &&
	    append(p, &p->batch, &separator(p)->id, &marked, 1) < 0)
		return -1;
	return append(p, &p->batch, record->ids, NULL, record->count);
}

static void
swap(struct packed_text *a, struct packed_text *b)
{
	struct packed_text held = *a;

	*a = *b;
	*b = held;
}

int
packer_exchange(struct packer *p, struct pack_carry *carry)
{
	size_t room = p->framing->room, count = p->batch.text.tokens.count;
	const struct tokens *unfinished = &carry->unfinished.text.tokens;

	assert(p->first_row.text.tokens.count == 0 && unfinished->count < room);
	if (count == 0)
		return 0;

	/* Each record has brought a separator to go before it, but the very first needs none. */
	size_t start = !carry->begun && separator(p) != NULL;

	carry->begun = true;
	p->next = min_size(start + room - unfinished->count, count);
	p->end = count - (count - p->next) % room;
	if (append_from_batch(p, &carry->unfinished, start, p->next) < 0)
		return -1;
	if (unfinished->count == room)
		swap(&p->first_row, &carry->unfinished);
	return append_from_batch(p, &carry->unfinished, p->end, count);
}

void
packer_take_rest(struct packer *p, struct pack_carry *carry)
{
	swap(&p->first_row, &carry->unfinished);
}

const struct row *
packer_next(struct packer *p)
{
	struct packed_text *source = &p->first_row;
	struct slice slice = {0, source->text.tokens.count};

	source->text.tokens.count = 0;
	if (slice.count == 0 && p->next == p->end) {
		p->batch.text.tokens.count = p->next = p->end = 0;
		return NULL;
	}
	if (slice.count == 0) {
		source = &p->batch;
		slice = (struct slice){p->next, p->framing->room};
		p->next += slice.count;
	}
	p->row.model = p->model;
	p->row.texts = &source->text;
	p->row.special = source->special;
	row_frame(&p->row, &p->framing->shape, &slice);
	return &p->row;
}

static void
packed_text_free(struct packed_text *t)
{
	tokens_free(&t->text.tokens);
	free(t->special);
}

void
packer_free(struct packer *p)
{
	packed_text_free(&p->batch);
	packed_text_free(&p->first_row);
}

void
pack_carry_free(struct pack_carry *carry)
{
	packed_text_free(&carry->unfinished);
}
