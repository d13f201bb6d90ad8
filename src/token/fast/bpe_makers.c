/* Each token's maker, found by merging its own text. */
#include "token/fast/bpe_makers.h"

#include <stdlib.h>

#include "token/stages/pretokenize/byte_level.h"

#define BYTE_PAIRS ((size_t)1 << 16)

/* The sentencepiece library merges only ordinary pieces. */
static int32_t
find_piece(const struct model *m, struct span text)
{
	int32_t id = vocab_find(&m->vocab, text);

	return id >= 0 && m->subword.kind == &subword_sentencepiece_bpe &&
		m->subword.sentencepiece.types.data[id] != PIECE_NORMAL ?
	    -1 :
	    id;
}

int32_t
bpe_char_id(const struct model *m, struct span character)
{
	const int32_t *ids = m->subword.bpe.char_ids;
	uint32_t cp = utf8_at(character.data, 0);

	return ids != NULL && cp < BPE_LISTED_CHARS ? ids[cp] - 1 : find_piece(m, character);
}

/* Look up the merge of a trial's symbol with the next. */
static void
rank_pair(const struct bpe_builder *b, struct trial *t, size_t at)
{
	const struct model *m = b->model;
	char joined[TRIAL_SYMBOLS_MAX + 16];

	t->ranks[at] = BPE_NO_RANK;
	if (at + 1 == t->count)
		return;
	if (m->subword.kind == &subword_bpe) {
		t->ranks[at] = bpe_rank(
		    &m->subword.bpe.table, bpe_key((int32_t)t->ids[at], (int32_t)t->ids[at + 1]));
		return;
	}

	struct span left = vocab_entry_text(&m->vocab, t->ids[at]),
		    right = vocab_entry_text(&m->vocab, t->ids[at + 1]);

	copy_sixteens(joined, left.data, left.len);
	copy_sixteens(joined + left.len, right.data, right.len);

	int32_t id = find_piece(m, (struct span){joined, left.len + right.len});

	if (id >= 0) {
		t->ranks[at] = b->tokens[id].score_rank;
		t->results[at] = (uint32_t)id;
	}
}

void
trial_of_bytes(const struct bpe_builder *b, struct trial *t, struct span bytes)
{
	for (t->count = 0; t->count < bytes.len; t->count++) {
		t->ids[t->count] = (uint32_t)b->plan->byte_ids[(uint8_t)bytes.data[t->count]];
		t->ranks[t->count] = t->count + 1 < bytes.len ?
		    b->byte_pairs[load16(bytes.data + t->count)] :
		    BPE_NO_RANK;
	}
}

/* It is empty if some character has no id. */
static void
trial_of_chars(const struct bpe_builder *b, struct trial *t, struct span text)
{
	t->count = 0;
	for (size_t start = 0, end = 0; start < text.len; start = end) {
		utf8_next(text.data, &end);

		int32_t id = bpe_char_id(b->model, span_slice(text, start, end));

		if (id < 0) {
			t->count = 0;
			return;
		}
		t->ids[t->count++] = (uint32_t)id;
	}
	for (size_t i = 0; i < t->count; i++)
		rank_pair(b, t, i);
}

static size_t
next_merge(const struct trial *t)
{
	size_t at = 0;

	for (size_t i = 1; i + 1 < t->count; i++)
		at = t->ranks[i] < t->ranks[at] ? i : at;
	return at;
}

static uint32_t
result_at(const struct bpe_builder *b, const struct trial *t, size_t at)
{
	const struct subword *s = &b->model->subword;

	return s->kind == &subword_bpe ? (uint32_t)s->bpe.merges[t->ranks[at]].result :
					 t->results[at];
}

uint32_t
trial_step(const struct bpe_builder *b, struct trial *t)
{
	size_t at = next_merge(t);
	uint32_t rank = t->ranks[at];

	if (rank == BPE_NO_RANK)
		return rank;
	t->ids[at] = result_at(b, t, at);
	t->count--;
	for (size_t i = at + 1; i < t->count; i++) {
		t->ids[i] = t->ids[i + 1];
		t->ranks[i] = t->ranks[i + 1];
		t->results[i] = t->results[i + 1];
	}
	rank_pair(b, t, at);
	if (at > 0)
		rank_pair(b, t, at - 1);
	return rank;
}

/*
 * A token that only one merge names needs no trial.
 * If that merge can never happen, it is harmless.
 */
static int
note_merges(struct bpe_builder *b)
{
	const struct bpe *bpe = &b->model->subword.bpe;
	uint16_t *bytes = calloc(b->tables->id_count + 1, sizeof(*bytes)); /* by id, plus one */

	if (bytes == NULL ||
	    (b->byte_pairs = malloc(BYTE_PAIRS * sizeof(*b->byte_pairs))) == NULL) {
		free(bytes);
		return -1;
	}
	for (size_t i = 0; i < BYTE_PAIRS; i++)
		b->byte_pairs[i] = BPE_NO_RANK;
	for (uint16_t byte = 0; b->takes_bytes && byte <= UINT8_MAX; byte++)
		if (b->plan->byte_ids[byte] >= 0)
			bytes[b->plan->byte_ids[byte]] = byte + 1;
	for (uint32_t rank = 0; rank < bpe->merge_count; rank++) {
		struct bpe_merge merge = bpe->merges[rank];
		struct bpe_token *token = &b->tokens[merge.result];

		/* Only a merge with the empty token makes one of its own parts. */
		if (merge.result == merge.left || merge.result == merge.right)
			continue;
		*token = (struct bpe_token){(uint32_t)merge.left, (uint32_t)merge.right, rank,
		    .merge_count = token->merge_count == 0 ? 1 : 2};
		if (bytes[merge.left] != 0 && bytes[merge.right] != 0)
			b->byte_pairs[(bytes[merge.left] - 1) | (bytes[merge.right] - 1) << 8] =
			    rank;
	}
	free(bytes);
	return 0;
}

static int
by_value(const void *a, const void *b)
{
	uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;

	return (x > y) - (x < y);
}

/*
 * Rank the pieces by score.
 * How a tie is broken depends on more than the piece, so those are unsure.
 */
static int
rank_pieces(struct bpe_builder *b)
{
	const struct model *m = b->model;
	uint64_t *sorted = calloc(m->vocab.indexed + 1, sizeof(*sorted));
	size_t count = 0;

	if (sorted == NULL)
		return -1;
	for (size_t id = 0; id < m->vocab.indexed; id++) {
		struct span piece = vocab_entry_text(&m->vocab, id);

		if (utf8_length(piece) > 1 && find_piece(m, piece) == (int32_t)id)
			sorted[count++] = bpe_score_order(m->subword.unigram.scores[id]) << 32 | id;
	}
	qsort(sorted, count, sizeof(*sorted), by_value);
	for (size_t i = 0; i < count; i++)
		b->tokens[(uint32_t)sorted[i]] = (struct bpe_token){.rank = BPE_NO_RANK,
		    .score_rank = (uint32_t)i,
		    .merge_count = 2,
		    .is_unsure = (i > 0 && sorted[i - 1] >> 32 == sorted[i] >> 32) ||
			(i + 1 < count && sorted[i + 1] >> 32 == sorted[i] >> 32)};
	free(sorted);
	return 0;
}

/* The bytes that an entry stands for; or nothing, if no text has them. */
static struct span
unspell(const struct bpe_builder *b, struct span text, char *bytes)
{
	size_t len = 0;

	for (size_t at = 0; at < text.len;) {
		int byte = byte_level_byte(utf8_next(text.data, &at));

		if (byte < 0 || b->plan->byte_ids[byte] < 0)
			return (struct span){bytes, 0};
		bytes[len++] = (char)byte;
	}
	return (struct span){bytes, len};
}

/* A space is left out of `before`, since a character after one has an entry of its own. */
static void
note_ends(struct bpe_token *token, struct span text)
{
	const uint8_t *bytes = (const uint8_t *)text.data;
	uint8_t last = bytes[text.len - 1];

	token->as_before = last == ' ' || last >= 0xc0 ? 0 : UINT64_C(1) << last % 64;
	if (!utf8_is_continuation(text.data[0]))
		token->as_after = text.len == 1 && bytes[0] >= 0x80 ?
		    UINT64_MAX :
		    UINT64_C(1) << bpe_next_bit(bytes);
}

/* Merge a token's text as far as its last two parts.  After an unsure merge, nothing counts. */
static void
find_maker(const struct bpe_builder *b, struct bpe_token *token, struct trial *t)
{
	while (t->count > 2 && t->ranks[next_merge(t)] != BPE_NO_RANK &&
	    !b->tokens[result_at(b, t, next_merge(t))].is_unsure)
		trial_step(b, t);
	token->rank =
	    t->count == 2 && t->ranks[0] != BPE_NO_RANK && &b->tokens[result_at(b, t, 0)] == token ?
	    t->ranks[0] :
	    BPE_NO_RANK;
	token->left = t->ids[0];
	token->right = t->ids[1];
}

static void
learn_entry(struct bpe_builder *b, size_t entry, struct trial *t, char *room)
{
	const struct model *m = b->model;
	struct bpe_tables *tables = b->tables;
	struct bpe_token *token = &b->tokens[m->vocab.ids[entry]];
	struct span text = vocab_entry_text(&m->vocab, entry);
	bool is_byte =
	    !b->takes_bytes && m->subword.fallback.wanted && byte_fallback_value(text) >= 0;

	if (b->takes_bytes && (text = unspell(b, text, room)).len > 0)
		note_ends(token, text);
	/* A byte's token has another length where a text spells it. */
	token->is_unsure |= is_byte;
	tables->lengths[m->vocab.ids[entry]] = (uint16_t)(is_byte ? 1 : text.len);
	if (token->merge_count < 2 && !m->subword.bpe.ignore_merges)
		return;
	(b->takes_bytes ? trial_of_bytes : trial_of_chars)(b, t, text);

	bool is_symbol = t->count == 1;

	find_maker(b, token, t);
	if (m->subword.bpe.ignore_merges && token->rank == BPE_NO_RANK && !is_symbol &&
	    text.len > 0 && utf8_valid_prefix(text) == text.len) {
		size_t bit = bpe_whole_bit(text.data, text.len);

		tables->wholes[bit / 64] |= UINT64_C(1) << bit % 64;
		tables->has_wholes = true;
	}
}

static int
sort_makers(struct bpe_builder *b)
{
	size_t ranks = max_size(b->model->subword.bpe.merge_count, b->model->vocab.indexed);

	if ((b->made = calloc(ranks + 1, sizeof(*b->made))) == NULL)
		return -1;
	for (uint32_t id = 0; id < b->tables->id_count; id++)
		if (b->tokens[id].rank != BPE_NO_RANK)
			b->made[b->tokens[id].rank] = id + 1;
	for (size_t rank = 0; rank < ranks; rank++)
		if (b->made[rank] != 0)
			b->made[b->made_count++] = b->made[rank] - 1;
	return 0;
}

int
bpe_find_makers(struct bpe_builder *b)
{
	char room[TRIAL_SYMBOLS_MAX + BUF_SLACK] = {0};
	struct trial t = {0};

	for (size_t id = 0; id < b->tables->id_count; id++)
		b->tokens[id].rank = BPE_NO_RANK;
	if ((b->model->subword.kind == &subword_bpe ? note_merges(b) : rank_pieces(b)) < 0)
		return -1;
	for (size_t i = 0; i < b->model->vocab.indexed; i++)
		learn_entry(b, i, &t, room);
	return sort_makers(b);
}
