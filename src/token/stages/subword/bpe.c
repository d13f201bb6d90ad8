/*
 * Byte-pair encoding: start from a word's characters, and merge neighbours for
 * as long as any merge applies.  The lowest rank goes first, and on a tie the
 * leftmost.
 *
 *	l o w e r  ->  l o w er  ->  lo w er  ->  low er
 */
#include "token/stages/pretokenize/byte_level.h"
#include "token/stages/subword/subword.h"

#define NO_SYMBOL UINT32_MAX

static int
build_index(struct model *m, struct error *err)
{
	struct bpe *b = &m->subword.bpe;
	const struct vocab *v = &m->vocab;

	if (v->id_limit > BPE_IDS_MAX || b->merge_count >= BPE_NO_RANK)
		return error_set(
		    err, "a BPE model may have two million ids and four million merges");
	/* Hugging Face spells the markers out too, and then gives offsets beyond the text. */
	if (m->subword.fallback.wanted && b->prefix.len + b->suffix.len > 0)
		return error_set(err,
		    "wptok cannot reproduce byte_fallback with a prefix or a suffix on pieces");
	b->is_unmarked = b->prefix.len + b->suffix.len == 0 && v->shared_ids == 0;

	bool takes_chars = b->is_unmarked && !byte_level_is_last(&m->pretokenizer);

	if (bpe_index(b, v, takes_chars) < 0 ||
	    ((takes_chars || m->subword.fallback.wanted) && subword_list_crossings(m) < 0))
		return error_memory(err);
	return 0;
}

/* The id of the character word[start..end), with the markers that its place calls for. */
static int32_t
find_char(const struct model *m, struct span word, size_t start, size_t end)
{
	const struct bpe *b = &m->subword.bpe;
	char text[2 * MARKER_BYTES_MAX + UTF8_BYTES_MAX];
	size_t before = start > 0 ? b->prefix.len : 0, after = end == word.len ? b->suffix.len : 0;

	memcpy(text, b->prefix.bytes, before);
	memcpy(text + before, word.data + start, end - start);
	memcpy(text + before + end - start, b->suffix.bytes, after);
	return vocab_find(&m->vocab, (struct span){text, before + end - start + after});
}

/*
 * Without an unknown token, a character that the vocabulary lacks is dropped.  As
 * in Hugging Face, an unknown token waits behind any bytes until the next piece.
 */
static int
list_symbols(struct subword_state *state, struct span word)
{
	const struct model *m = state->model;
	struct bpe_state *s = &state->bpe;
	const struct bpe *b = &m->subword.bpe;
	const struct byte_fallback *fallback = &m->subword.fallback;
	uint32_t listed = b->char_ids != NULL ? BPE_LISTED_CHARS : 0;
	uint32_t unknown = 0;
	size_t count = 0;

	if (ARRAY_RESERVE(s->symbols, s->cap, word.len) < 0)
		return -1;
	for (size_t start = 0, end = 0; start < word.len; start = end) {
		uint32_t cp = utf8_next(word.data, &end), len = (uint32_t)(end - start);
		int32_t id = cp < listed ? b->char_ids[cp] - 1 : find_char(m, word, start, end);

		if (id < 0 && byte_fallback_applies(fallback, span_slice(word, start, end))) {
			while (start < end)
				s->symbols[count++] = (struct bpe_symbol){
				    fallback->ids[(uint8_t)word.data[start++]], 1};
			continue;
		}
		if (unlikely(unknown > 0) && (id >= 0 || !b->fuse_unknown)) {
			s->symbols[count++] = (struct bpe_symbol){m->unk_id, unknown};
			unknown = 0;
		}
		if (likely(id >= 0))
			s->symbols[count++] = (struct bpe_symbol){id, len};
		else if (m->unk_id >= 0)
			unknown += len;
	}
	if (unknown > 0)
		s->symbols[count++] = (struct bpe_symbol){m->unk_id, unknown};
	s->count = count;
	return 0;
}

/*
 * A .model file lists no merges.  transformers merges any two pieces that make a third: the best
 * score first, then the longer parts, then the earlier piece.
 */
static int
queue_by_score(const struct model *m, struct bpe_state *s, uint32_t at)
{
	struct span left = vocab_entry_text(&m->vocab, (size_t)s->symbols[at].id),
		    right = vocab_entry_text(&m->vocab, (size_t)s->symbols[s->symbols[at].next].id);
	char joined[PIECE_BYTES_MAX + 16];

	if (left.len + right.len > PIECE_BYTES_MAX)
		return 0;
	copy_sixteens(joined, left.data, left.len);
	copy_sixteens(joined + left.len, right.data, right.len);

	int32_t id = vocab_find(&m->vocab, (struct span){joined, left.len + right.len});

	if (id < 0)
		return 0;

	uint64_t shortness = UINT32_MAX - (utf8_length(left) << 16 | utf8_length(right));

	return heap_push(&s->heap,
	    (struct heap_item){bpe_score_order(m->subword.unigram.scores[id]) << 32 | shortness,
		(uint64_t)id << 32 | at});
}

/* Queue the merge of a symbol with the next, if there is one. */
static int
queue_merge(const struct model *m, struct bpe_state *s, uint32_t left)
{
	if (left == NO_SYMBOL || s->symbols[left].next == s->count)
		return 0;
	if (m->subword.kind == &subword_converted_bpe)
		return queue_by_score(m, s, left);

	uint32_t rank = bpe_rank(&m->subword.bpe.table,
	    bpe_key(s->symbols[left].id, s->symbols[s->symbols[left].next].id));

	return rank == BPE_NO_RANK ? 0 : heap_push(&s->heap, (struct heap_item){rank, left});
}

/* What a queued merge makes of two symbols; or -1 if an earlier merge has changed either. */
static inline int32_t
result_of(const struct model *m, struct heap_item item, int32_t left, int32_t right)
{
	const struct vocab *v = &m->vocab;

	if (m->subword.kind != &subword_converted_bpe) {
		const struct bpe_merge *merge = &m->subword.bpe.merges[item.major];

		return left == merge->left && right == merge->right ? merge->result : -1;
	}

	/* Symbols only grow, so the same length means the same two. */
	size_t len = vocab_entry_text(v, (size_t)left).len + vocab_entry_text(v, (size_t)right).len;

	return len == vocab_entry_text(v, item.minor >> 32).len ? (int32_t)(item.minor >> 32) : -1;
}

/* This takes n log n steps. */
int
bpe_merge_symbols(struct subword_state *state, struct tokens *out)
{
	const struct model *m = state->model;
	struct bpe_state *s = &state->bpe;

	s->heap.count = 0;
	for (uint32_t i = 0; i < s->count; i++) {
		s->symbols[i].previous = i - 1;
		s->symbols[i].next = i + 1;
	}
	for (uint32_t i = 0; i < s->count; i++)
		if (queue_merge(m, s, i) < 0)
			return -1;
	while (s->heap.count > 0) {
		struct heap_item top = heap_pop(&s->heap);
		uint32_t at = (uint32_t)top.minor;
		const struct bpe_symbol *left = &s->symbols[at];
		int32_t result;

		if (left->len == 0 || left->next == s->count ||
		    (result = result_of(m, top, left->id, s->symbols[left->next].id)) < 0)
			continue;
		bpe_join(s, at, result);
		if (queue_merge(m, s, left->previous) < 0 || queue_merge(m, s, at) < 0)
			return -1;
	}
	for (size_t i = 0, start = 0; i < s->count;
	     start += s->symbols[i].len, i = s->symbols[i].next)
		if (tokens_push(out, s->symbols[i].id, start, start + s->symbols[i].len) < 0)
			return -1;
	return 0;
}

int
bpe_merge_word(struct subword_state *state, struct span word, struct tokens *out)
{
	return list_symbols(state, word) < 0 ? -1 : bpe_merge_symbols(state, out);
}

static int
split(struct subword_state *state, struct span word, struct tokens *out)
{
	const struct model *m = state->model;
	int32_t whole = m->subword.bpe.ignore_merges ? vocab_find(&m->vocab, word) : -1;

	return whole >= 0 ? tokens_push(out, whole, 0, word.len) : bpe_merge_word(state, word, out);
}

/* The unknown token stands for something other than its spelling, so it must not merge. */
static bool
may_merge_unknown(const struct model *m)
{
	const struct vocab *v = &m->vocab;
	struct span text = {v->text.data, v->starts[v->indexed]},
		    unknown = added_original(&m->added, v, m->unk_id);
	const char *first = memmem(text.data, text.len, unknown.data, unknown.len);

	text = span_from(text, (size_t)(first - text.data) + 1);
	return memmem(text.data, text.len, unknown.data, unknown.len) != NULL;
}

static bool
cuts_before_marks(const struct model *m)
{
	const struct bpe *b = &m->subword.bpe;

	return b->char_ids != NULL && !b->ignore_merges && m->vocab.shared_ids == 0 &&
	    vocab_find(&m->vocab, span_of(CUT_MARK_TEXT)) >= 0 && !m->subword.has_bytes_in_pieces &&
	    (m->unk_id < 0 ? m->subword.fallback.complete : !may_merge_unknown(m));
}

const struct subword_kind subword_bpe = {"BPE",
    PARAMETERS({SUBWORD("continuing_subword_prefix", MARKER, bpe.prefix), .optional = true},
	{SUBWORD("end_of_word_suffix", MARKER, bpe.suffix), .optional = true},
	{SUBWORD("fuse_unk", FLAG, bpe.fuse_unknown)},
	{SUBWORD("ignore_merges", FLAG, bpe.ignore_merges)}, SUBWORD_BYTE_FALLBACK),
    .has_merges = true, .build_index = build_index, .split = split,
    .cuts_before_marks = cuts_before_marks};

const struct subword_kind subword_converted_bpe = {"BPE", .has_merges = true, .numbers_words = true,
    .build_index = build_index, .split = split, .cuts_before_marks = cuts_before_marks};
