#include "rows/packer.h"

#include <stdlib.h>

#define STEP 4096

void
packer_stream_record(const struct framing *f, const struct tokens *tokens, struct sink *out)
{
	const struct template *template = f->shape.template;
	const struct template_slot *closing = &template->slots[template->count - 1];
	int32_t marked = ~closing->id;

	if (tokens->count > 0 && closing->text < 0)
		buf_add(&out->buf, (struct span){(const char *)&marked, sizeof(marked)});
	for (size_t at = 0; at < tokens->count && sink_flush_if_full(out) == 0; at += STEP)
		buf_add(&out->buf,
		    (struct span){(const char *)(tokens->ids + at),
			min_size(tokens->count - at, STEP) * sizeof(int32_t)});
}

void
packer_init(struct packer *p, const struct framing *f, const struct model *m)
{
	p->framing = f;
	p->row.model = m;
	p->row.texts = &p->text;
}

int
packer_fill(struct packer *p, struct span *stream, const struct row **row)
{
	struct tokens *t = &p->text.tokens;
	const int32_t *ids = (const void *)stream->data;
	size_t left = stream->len / sizeof(*ids);

	/* Each record brings a token to go before it, but the first needs none. */
	if (!p->begun && left > 0 && *ids < 0) {
		ids++;
		left--;
	}
	p->begun |= stream->len > 0;

	size_t count = min_size(left, p->framing->room - t->count);

	if (tokens_reserve(t, count) < 0 || ARRAY_RESERVE(p->special, p->special_cap, t->cap) < 0)
		return -1;
	for (size_t i = 0, to = t->count; i < count; i++, to++) {
		int32_t special = ids[i] < 0;

		p->special[to] = special;
		t->ids[to] = ids[i] ^ -special;
	}
	t->count += count;
	*stream = (struct span){(const char *)(ids + count), (left - count) * sizeof(*ids)};
	*row = t->count == p->framing->room ? packer_flush(p) : NULL;
	return 0;
}

const struct row *
packer_flush(struct packer *p)
{
	struct slice all = {0, p->text.tokens.count};

	if (all.count == 0)
		return NULL;
	p->text.tokens.count = 0;
	p->row.special = p->special;
	row_frame(&p->row, &p->framing->shape, &all);
	return &p->row;
}

void
packer_free(struct packer *p)
{
	tokens_free(&p->text.tokens);
	free(p->special);
}
