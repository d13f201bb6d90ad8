#include "token/reference.h"

struct reference
reference_for(const struct model *m)
{
	return (struct reference){{m, &m->pretokenizer}, {m}};
}

static int
encode_stretch(struct reference *r, struct span text, struct range stretch, struct tokens *out)
{
	struct stream_word word;
	size_t stretch_first = out->count;
	int rc = word_stream_open(&r->stream, text, stretch, out->detailed);

	while (rc >= 0 && (rc = word_stream_next(&r->stream, &word)) > 0) {
		struct span letters = stream_word_text(&word);
		size_t first = out->count;

		if ((word.added_id >= 0 ? tokens_push(out, word.added_id, 0, letters.len) :
					  subword_split(&r->subword, letters, out)) < 0)
			return -1;
		stream_word_end(&word, first, out);
	}
	tokens_shift(out, stretch_first, stretch.start);
	return rc;
}

int
reference_encode(struct reference *r, struct span text, struct tokens *out)
{
	const struct added *added = &r->stream.model->added;
	struct added_search search = {added, &added->raw, text, r->stream.cell};

	for (;;) {
		struct added_step step = added_next(&search);

		if (encode_stretch(r, text, step.before, out) < 0)
			return -1;
		if (step.id < 0)
			return 0;
		if (tokens_push_word(out, step.id, step.match.start, step.match.end) < 0)
			return -1;
	}
}

int
reference_encode_cell(struct reference *r, const struct cell *cell, struct tokens *out)
{
	r->stream.cell = guarded_cell(&r->stream.model->added, cell);
	if (!cell->is_list)
		return reference_encode(r, cell->text, out);
	for (size_t item = 0; item < cell->item_count; item++) {
		size_t first = out->count;

		if (reference_encode(r, cell_item(cell, item), out) < 0)
			return -1;
		tokens_shift(out, first, cell->items[item].start);
		tokens_set_word(out, first, (int32_t)item);
	}
	out->word_count = (int32_t)cell->item_count;
	return 0;
}

void
reference_free(struct reference *r)
{
	word_stream_free(&r->stream);
	subword_state_free(&r->subword);
}
