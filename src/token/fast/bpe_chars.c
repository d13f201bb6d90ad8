/* What each character starts as, in a word that BPE is to merge. */
#include <stdlib.h>

#include "token/fast/bpe_makers.h"

/* For each id, the makers that have it on one side, by rank. */
struct sides {
	uint32_t *starts; /* by id, in `list` */
	struct side {
		uint32_t rank;
		uint64_t partners; /* the other part's bits, with those of earlier makers */
	} * list;
};

static int
list_sides(const struct bpe_builder *b, struct sides *s, bool as_left)
{
	size_t ids = b->tables->id_count;

	s->starts = calloc(ids + 2, sizeof(*s->starts));
	s->list = calloc(b->made_count + 1, sizeof(*s->list));
	if (s->starts == NULL || s->list == NULL)
		return -1;
	for (size_t i = 0; i < b->made_count; i++)
		s->starts[(as_left ? b->tokens[b->made[i]].left : b->tokens[b->made[i]].right) +
		    2]++;
	for (size_t id = 0; id < ids; id++)
		s->starts[id + 2] += s->starts[id + 1];
	for (size_t i = 0; i < b->made_count; i++) {
		const struct bpe_token *t = &b->tokens[b->made[i]];

		s->list[s->starts[(as_left ? t->left : t->right) + 1]++] = (struct side){
		    t->rank, as_left ? b->tokens[t->right].as_after : b->tokens[t->left].as_before};
	}
	for (size_t id = 0; id < ids; id++)
		for (size_t at = s->starts[id] + 1; at < s->starts[id + 1]; at++)
			s->list[at].partners |= s->list[at - 1].partners;
	return 0;
}

/* The bits of the neighbours that an id may merge with, by some rank. */
static uint64_t
partners(const struct sides *s, uint32_t id, uint32_t rank)
{
	size_t low = s->starts[id], high = s->starts[id + 1];

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (s->list[middle].rank <= rank)
			low = middle + 1;
		else
			high = middle;
	}
	return low > s->starts[id] ? s->list[low - 1].partners : 0;
}

/*
 * A character's own merges may be made ahead of their turn if no merge across either of its ends
 * could come before the last of them.  Until then one of them is always waiting, with a rank of at
 * most `highest`.  So note each neighbour that the symbol at an end, at any stage, has such an
 * early merge with.  Beside any other, the remaining merges are the same and in the same order.
 */
static void
merge_alone(const struct bpe_builder *b, const struct sides sides[2], struct bpe_char *c,
    struct span bytes, struct trial *t)
{
	trial_of_bytes(b, t, bytes);
	for (uint32_t highest = 0, rank = 0; rank != BPE_NO_RANK;) {
		uint32_t first = t->ids[0], last = t->ids[t->count - 1];

		rank = trial_step(b, t);
		if (t->count == bytes.len)
			break;
		highest = rank != BPE_NO_RANK && rank > highest ? rank : highest;
		c->before |= partners(&sides[0], first, highest);
		c->after |= partners(&sides[1], last, highest);
	}
	if (t->count > COUNT_OF(c->ids))
		c->after = UINT64_MAX;
	else
		memcpy(c->ids, t->ids, (c->count = (uint8_t)t->count) * sizeof(*c->ids));
}

static bool
is_surrogate(uint32_t cp)
{
	return cp >= 0xd800 && cp < 0xe000;
}

static int
list_from_bytes(struct bpe_builder *b)
{
	struct bpe_char *chars = b->tables->chars;
	struct sides sides[2] = {0};
	struct trial t = {0};
	int rc = list_sides(b, &sides[0], false) < 0 ? -1 : list_sides(b, &sides[1], true);

	for (uint32_t cp = 0; rc == 0 && cp < BPE_LISTED_CHARS; cp++) {
		char bytes[1 + UTF8_BYTES_MAX] = " ";
		size_t len = utf8_put(bytes + 1, cp);

		if (!is_surrogate(cp))
			merge_alone(b, sides, &chars[cp], (struct span){bytes + 1, len}, &t);
		if (!is_surrogate(cp) && cp >= 0x80)
			merge_alone(b, sides, &chars[BPE_LISTED_CHARS + cp],
			    (struct span){bytes, 1 + len}, &t);
	}
	chars[BPE_UNLISTED].after = UINT64_MAX;
	for (size_t byte = 0; byte <= UINT8_MAX; byte++)
		if (b->plan->byte_ids[byte] >= 0)
			b->tokens[b->plan->byte_ids[byte]].is_first = true;
	for (size_t i = 0; i < COUNT_OF(sides); i++) {
		free(sides[i].starts);
		free(sides[i].list);
	}
	return rc;
}

/* The sentencepiece library joins characters by their text, even those that are no piece alone. */
static void
leave_out_strays(struct bpe_builder *b)
{
	const struct model *m = b->model;

	for (size_t id = 0; id < m->vocab.indexed; id++) {
		enum piece_type type = (enum piece_type)m->subword.sentencepiece.types.data[id];
		struct span piece = vocab_entry_text(&m->vocab, id);

		for (size_t at = 0, next = 0;
		     (type == PIECE_NORMAL || type == PIECE_USER_DEFINED) && at < piece.len;
		     at = next) {
			uint32_t cp = utf8_next(piece.data, &next);

			if (cp < BPE_LISTED_CHARS &&
			    bpe_char_id(m, span_slice(piece, at, next)) < 0)
				b->tables->chars[cp].count = 0;
		}
	}
}

static void
list_from_ids(struct bpe_builder *b)
{
	const struct byte_fallback *fallback = &b->model->subword.fallback;

	for (uint32_t cp = 0; cp < BPE_LISTED_CHARS; cp++) {
		struct bpe_char *c = &b->tables->chars[cp];
		char bytes[UTF8_BYTES_MAX];
		struct span text = {bytes, utf8_put(bytes, cp)};
		int32_t id = bpe_char_id(b->model, text);

		if (id >= 0)
			c->ids[c->count++] = (uint32_t)id;
		else if (!is_surrogate(cp) && byte_fallback_applies(fallback, text))
			for (; c->count < text.len; c->count++)
				c->ids[c->count] =
				    (uint32_t)fallback->ids[(uint8_t)bytes[c->count]];
	}
	if (b->model->subword.kind == &subword_sentencepiece_bpe)
		leave_out_strays(b);
}

int
bpe_list_chars(struct bpe_builder *b)
{
	struct bpe_tables *t = b->tables;

	t->char_count = (size_t)BPE_LISTED_CHARS << b->takes_bytes;
	if ((t->chars = pages_alloc(&t->char_memory, t->char_count * sizeof(*t->chars))) == NULL)
		return -1;
	if (!b->takes_bytes)
		list_from_ids(b);
	else if (list_from_bytes(b) < 0)
		return -1;
	for (const struct bpe_char *c = t->chars; c < t->chars + t->char_count; c++)
		for (size_t i = 0; i < c->count; i++)
			b->tokens[c->ids[i]].is_first = true;
	return 0;
}
