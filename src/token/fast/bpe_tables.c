#include "token/fast/bpe_tables.h"

#include <stdlib.h>

#include "token/fast/bpe_makers.h"
#include "token/fast/tables.h"
#include "token/stages/pretokenize/byte_level.h"

/*
 * Trying an entry takes steps by the square of its length.
 * Real vocabularies need a tenth of this.
 */
#define TRIAL_STEPS_MAX ((uint64_t)1 << 29)

/* With a table of results, this order is that of BPE_UNSURE, and comes before every merge. */
#define FIRST_ORDER 0

bool
bpe_find_bytes(int32_t ids[256], const struct vocab *v)
{
	for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
		char text[UTF8_BYTES_MAX];

		ids[byte] =
		    vocab_find(v, (struct span){text, utf8_put(text, BYTE_LEVEL_CHAR(byte))});
		if (ids[byte] < 0 && utf8_uses_byte(byte))
			return false;
	}
	return true;
}

/* How an unused piece of SentencePiece's falls apart depends on the whole text. */
bool
bpe_tables_suit(const struct model *m)
{
	const struct subword *s = &m->subword;

	if (m->vocab.id_limit >= BPE_UNSURE ||
	    m->vocab.longest > (s->kind == &subword_bpe ? TRIAL_SYMBOLS_MAX : PIECE_BYTES_MAX))
		return false;
	if (s->kind == &subword_sentencepiece_bpe)
		return !span_has(buf_span(&s->sentencepiece.types), PIECE_UNUSED);
	return s->bpe.is_unmarked && !s->has_bytes_in_pieces;
}

static bool
is_too_slow_to_try(const struct vocab *v)
{
	uint64_t steps = 0;

	for (size_t i = 0; i < v->indexed; i++)
		steps += vocab_entry_text(v, i).len * vocab_entry_text(v, i).len;
	return steps > TRIAL_STEPS_MAX;
}

/* Where ids grow with ranks, a merge's result serves as its order, and saves a look-up. */
static int
list_results(struct bpe_builder *b)
{
	struct bpe_tables *t = b->tables;
	bool is_needed = b->model->subword.kind == &subword_sentencepiece_bpe;

	for (size_t i = 0; i < b->made_count; i++)
		is_needed |=
		    b->tokens[b->made[i]].is_unsure || (i > 0 && b->made[i] < b->made[i - 1]);
	if (!is_needed)
		return 0;
	t->order_count = FIRST_ORDER + 1 + b->made_count;
	if ((t->results = pages_alloc(&t->result_memory, t->order_count * sizeof(*t->results))) ==
	    NULL)
		return -1;
	t->results[FIRST_ORDER] = BPE_UNSURE;
	for (size_t i = 0; i < b->made_count; i++)
		t->results[FIRST_ORDER + 1 + i] =
		    b->tokens[b->made[i]].is_unsure ? BPE_UNSURE : b->made[i];
	return 0;
}

static uint32_t
order_of(const struct bpe_builder *b, size_t i)
{
	return b->tables->results != NULL ? FIRST_ORDER + 1 + (uint32_t)i : b->made[i];
}

/* The part at one end of a token's maker, or BPE_DEAD. */
static uint32_t
part_of(const struct bpe_builder *b, uint32_t id, bool left)
{
	const struct bpe_token *t = &b->tokens[id];

	return t->rank == BPE_NO_RANK ? BPE_DEAD : left ? t->left : t->right;
}

/*
 * The first merge to cross between two symbols joins a token that was made with the one at its
 * right end to a token that was made with the other at its left.  List all such neighbours.
 */
static int
list_neighbours(const struct bpe_builder *b, struct pair_list *list)
{
	for (size_t i = 0; i < b->made_count; i++) {
		const struct bpe_token *t = &b->tokens[b->made[i]];

		for (uint32_t l = t->left; l != BPE_DEAD; l = part_of(b, l, false))
			for (uint32_t r = t->right; b->tokens[l].is_first && r != BPE_DEAD;
			     r = part_of(b, r, true))
				if (b->tokens[r].is_first &&
				    pair_list_add(list, l, r,
					l == t->left && r == t->right ? order_of(b, i) :
									BPE_NO_MERGE) < 0)
					return -1;
	}
	return 0;
}

/*
 * A user-defined piece is found before any merge, so leave its first two characters to the stage.
 */
static int
list_user_defined(const struct bpe_builder *b, struct pair_list *list)
{
	const struct model *m = b->model;

	for (size_t id = 0; m->subword.kind == &subword_sentencepiece_bpe && id < m->vocab.indexed;
	     id++) {
		struct span piece = vocab_entry_text(&m->vocab, id);
		size_t second = utf8_advance(piece, 1), end = utf8_advance(piece, 2);

		if (m->subword.sentencepiece.types.data[id] != PIECE_USER_DEFINED || second == end)
			continue;

		int32_t left = bpe_char_id(m, span_slice(piece, 0, second)),
			right = bpe_char_id(m, span_slice(piece, second, end));

		if (left >= 0 && right >= 0 &&
		    pair_list_add(list, (uint32_t)left, (uint32_t)right, FIRST_ORDER) < 0)
			return -1;
	}
	return 0;
}

static int
list_makers(const struct bpe_builder *b, struct pair_list *list)
{
	for (size_t i = 0; i < b->made_count; i++) {
		const struct bpe_token *token = &b->tokens[b->made[i]];

		if (pair_list_add(list, token->left, token->right, order_of(b, i)) < 0)
			return -1;
	}
	return 0;
}

static int
fill(struct bpe_builder *b, struct pair_list *list)
{
	struct bpe_tables *t = b->tables;

	if ((t->lengths = pages_alloc(&t->length_memory, t->id_count * sizeof(*t->lengths))) ==
		NULL ||
	    bpe_find_makers(b) < 0 || bpe_list_chars(b) < 0 || bpe_classify_chars(b) < 0 ||
	    list_results(b) < 0 || list_neighbours(b, list) < 0 || list_user_defined(b, list) < 0)
		return -1;

	int rc = pair_table_build(&t->neighbours, list);

	return rc <= 0 ? rc : list_makers(b, list) < 0 ? -1 : pair_table_build(&t->makers, list);
}

static int
build(struct plan *p)
{
	struct bpe_builder b = {p, p->model, &p->bpe, p->takes[SHORTCUT_BYTES]};
	struct pair_list list = {0};
	struct pages memory = {0};

	if (is_too_slow_to_try(&p->model->vocab))
		return 0;
	p->bpe.id_count = p->model->vocab.id_limit;
	b.tokens = pages_alloc(&memory, p->bpe.id_count * sizeof(*b.tokens));

	int rc = b.tokens != NULL ? fill(&b, &list) : -1;

	pages_free(&memory);
	free(b.made);
	free(b.byte_pairs);
	free(list.items);
	if (rc <= 0)
		bpe_tables_free(&p->bpe);
	return rc;
}

static void
tables_image(struct image *im, struct plan *p)
{
	struct bpe_tables *t = &p->bpe;

	image_value(im, t, sizeof(*t));
	image_pages(im, &t->chars, t->char_count * sizeof(*t->chars), &t->char_memory);
	pair_table_image(im, &t->neighbours);
	pair_table_image(im, &t->makers);
	image_pages(im, &t->results, t->order_count * sizeof(*t->results), &t->result_memory);
	image_pages(im, &t->lengths, t->id_count * sizeof(*t->lengths), &t->length_memory);
}

const struct table_kind bpe_table_kind = {"merges", 8, build, tables_image};

void
bpe_tables_free(struct bpe_tables *t)
{
	if (t->id_count == 0)
		return;
	pages_free(&t->char_memory);
	pages_free(&t->neighbours.memory);
	pages_free(&t->makers.memory);
	pages_free(&t->result_memory);
	pages_free(&t->length_memory);
	memset(t, 0, sizeof(*t));
}
