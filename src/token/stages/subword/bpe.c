/*
 * Byte-pair encoding: start from a word's characters, and merge neighbours for
 * as long as any merge applies.  The lowest rank goes first, and on a tie the
 * leftmost.
 *
 *	l o w e r  ->  l o w er  ->  lo w er  ->  low er
 */
#include <stdlib.h>

#include "base/counters.h"
#include "token/fast/bpe_batch.h"
#include "token/stages/pretokenize/byte_level.h"
#include "token/token.h"

#define NO_SYMBOL UINT32_MAX
#define PREFETCHED_AHEAD 16

/* About one bucket in a hundred is then full. */
#define MERGES_PER_BUCKET 3
#define FILTER_BITS_PER_MERGE 7

static int
find_part(const struct vocab *v, struct span token, int32_t *id, struct error *err)
{
	if ((*id = vocab_find(v, token)) >= 0)
		return 0;
	return error_set(
	    err, "a merge needs the token \"%.*s\", which the vocabulary lacks", SPAN_SHOWN(token));
}

int
bpe_add_merge(
    struct bpe *b, const struct vocab *v, struct span left, struct span right, struct error *err)
{
	char joined[4 * PIECE_BYTES_MAX];
	struct bpe_merge merge;

	if (find_part(v, left, &merge.left, err) < 0 || find_part(v, right, &merge.right, err) < 0)
		return -1;
	right = span_from(right, min_size(right.len, b->prefix.len));
	if (left.len + right.len > sizeof(joined))
		return error_set(
		    err, "a merge makes a token of more than %zu bytes", sizeof(joined));
	memcpy(joined, left.data, left.len);
	memcpy(joined + left.len, right.data, right.len);
	if (find_part(v, (struct span){joined, left.len + right.len}, &merge.result, err) < 0)
		return -1;
	if (ARRAY_RESERVE(b->merges, b->merge_cap, b->merge_count + 1) < 0)
		return error_memory(err);
	b->merges[b->merge_count++] = merge;
	return 0;
}

static bool
merges_bytes(const struct model *m, const struct bpe_merge *merge)
{
	return m->subword.fallback.wanted &&
	    (byte_fallback_value(vocab_token(&m->vocab, merge->left)) >= 0 ||
		byte_fallback_value(vocab_token(&m->vocab, merge->right)) >= 0);
}

/* The model takes bytes if it has a token for each that UTF-8 uses. */
static int
list_bytes(struct subword *s, const struct vocab *v)
{
	struct bpe *b = &s->bpe;

	for (unsigned byte = 0; byte < COUNT_OF(b->byte_ids); byte++) {
		char text[UTF8_BYTES_MAX];

		b->byte_ids[byte] =
		    vocab_find(v, (struct span){text, utf8_put(text, BYTE_LEVEL_CHAR(byte))});
		if (b->byte_ids[byte] < 0 && utf8_uses_byte(byte))
			return 0;
	}

	uint16_t *bytes = calloc(v->id_limit, sizeof(*bytes)); /* by id, plus one */

	if (bytes == NULL || (b->byte_pairs = malloc(sizeof(*b->byte_pairs) << 16)) == NULL) {
		free(bytes);
		return -1;
	}
	pages_touch(b->byte_pairs, sizeof(*b->byte_pairs) << 16);
	for (size_t i = 0; i < 1 << 16; i++)
		b->byte_pairs[i] = BPE_NO_PRIORITY;
	for (unsigned byte = 0; byte < COUNT_OF(b->byte_ids); byte++)
		if (b->byte_ids[byte] >= 0)
			bytes[b->byte_ids[byte]] = (uint16_t)(byte + 1);
	for (size_t rank = 0; rank < b->merge_count; rank++) {
		unsigned left = bytes[b->merges[rank].left], right = bytes[b->merges[rank].right];

		if (left * right != 0)
			b->byte_pairs[(left - 1) | (right - 1) << 8] = (uint32_t)rank
			    << BPE_LANE_BITS;
	}
	free(bytes);
	s->takes_bytes = true;
	return 0;
}

static int
list_chars(struct bpe *b, const struct vocab *v)
{
	b->char_ids = calloc(BPE_LISTED_CHARS, sizeof(*b->char_ids));
	for (size_t i = 0; b->char_ids != NULL && i < v->indexed; i++) {
		struct span text = vocab_entry_text(v, i);
		uint32_t cp = text.len > 0 && text.len < UTF8_BYTES_MAX ? utf8_at(text.data, 0) :
									  BPE_LISTED_CHARS;

		if (cp < BPE_LISTED_CHARS && utf8_size(cp) == text.len)
			b->char_ids[cp] = v->ids[i] + 1;
	}
	return b->char_ids == NULL ? -1 : 0;
}

/* The pair's way, or the empty one where it belongs.  The table is never full. */
static inline size_t
find_way(const struct bpe_table *t, uint64_t key, struct bpe_bucket **bucket)
{
	for (struct bpe_bucket *b = bpe_home(t, key);;
	     b = b + 1 < t->buckets + t->count ? b + 1 : t->buckets) {
		size_t used = 0;
		bool has_tag = false;

		for (size_t way = 0; way < BPE_WAYS; way++) {
			used += b->tags[way] != 0;
			has_tag |= b->tags[way] == (uint32_t)key;
		}
		*bucket = b;
		for (size_t way = 0; has_tag && way < BPE_WAYS; way++)
			if (b->tags[way] == (uint32_t)key &&
			    b->values[way] >> BPE_RANK_BITS == key >> 32)
				return way;
		if (used < BPE_WAYS)
			return used;
	}
}

uint32_t
bpe_rank(const struct bpe_table *t, uint64_t key)
{
	struct bpe_bucket *b;
	size_t way = find_way(t, key, &b);

	return b->tags[way] != 0 ? b->values[way] & BPE_NO_RANK : BPE_NO_RANK;
}

static int
build_table(struct bpe *b)
{
	struct bpe_table *t = &b->table;

	size_t words = 1;

	for (t->filter_shift = 64 - 6; 64 * words < FILTER_BITS_PER_MERGE * b->merge_count;
	     words *= 2)
		t->filter_shift--;
	t->count = b->merge_count / MERGES_PER_BUCKET + 1;
	t->buckets = pages_alloc(&b->memory,
	    t->count * sizeof(*t->buckets) + words * sizeof(*t->filter) +
		b->merge_count * sizeof(*t->results));
	if (t->buckets == NULL)
		return -1;
	t->filter = (void *)(t->buckets + t->count);
	t->results = (void *)(t->filter + words);
	for (size_t rank = 0; rank < b->merge_count; rank++) {
		const struct bpe_merge *ahead =
		    &b->merges[min_size(rank + PREFETCHED_AHEAD, b->merge_count - 1)];
		uint64_t key = bpe_key(b->merges[rank].left, b->merges[rank].right);
		struct bpe_bucket *bucket;
		size_t way = find_way(t, key, &bucket);

		__builtin_prefetch(bpe_home(t, bpe_key(ahead->left, ahead->right)), 1);
		bucket->tags[way] = (uint32_t)key;
		bucket->values[way] = (uint32_t)(key >> 32 << BPE_RANK_BITS | rank);
		t->filter[bpe_filter_bit(t, key) / 64] |= UINT64_C(1)
		    << bpe_filter_bit(t, key) % 64;
		t->results[rank] = b->merges[rank].result;
	}
	return 0;
}

static int
finish(struct model *m, struct error *err)
{
	struct bpe *b = &m->subword.bpe;
	const struct vocab *v = &m->vocab;

	if (v->id_limit >= (1 << BPE_ID_BITS) - 1 || b->merge_count >= BPE_NO_RANK)
		return error_set(
		    err, "a BPE model may have two million ids and four million merges");
	/* Hugging Face spells the markers out too, and then gives offsets beyond the text. */
	if (m->subword.fallback.wanted && b->prefix.len + b->suffix.len > 0)
		return error_set(err,
		    "wptok cannot reproduce byte_fallback with a prefix or a suffix on pieces");
	b->is_unmarked = b->prefix.len + b->suffix.len == 0 && v->shared_ids == 0;
	if (build_table(b) < 0 ||
	    (b->is_unmarked && byte_level_can_wait(&m->pretokenizer) &&
		list_bytes(&m->subword, v) < 0))
		return error_memory(err);
	return !m->subword.takes_bytes && list_chars(b, v) < 0 ? error_memory(err) : 0;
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
	uint32_t listed =
	    b->is_unmarked && state->kernel != NULL && b->char_ids != NULL ? BPE_LISTED_CHARS : 0;
	uint32_t unknown = 0;
	size_t count = 0;

	if (ARRAY_RESERVE(s->symbols, s->cap, word.len) < 0)
		return -1;
	s->has_unknown = false;
	for (; state->takes_bytes && count < word.len; count++)
		s->symbols[count] = (struct bpe_symbol){b->byte_ids[(uint8_t)word.data[count]], 1};
	for (size_t start = count, end = count; start < word.len; start = end) {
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
		s->has_unknown |= id < 0;
	}
	if (unknown > 0)
		s->symbols[count++] = (struct bpe_symbol){m->unk_id, unknown};
	s->count = count;
	return 0;
}

/*
 * The reference path finds merges in a set of its own, so that it shares
 * no table with the fast path.
 */
static int
list_merges(const struct bpe *b, struct bpe_state *s)
{
	for (size_t rank = 0; rank < b->merge_count; rank++) {
		int32_t pair[] = {b->merges[rank].left, b->merges[rank].right};
		int32_t number =
		    strset_add(&s->pairs, (struct span){(const char *)pair, sizeof(pair)});

		if (number < 0 || ARRAY_RESERVE(s->ranks, s->rank_cap, s->pairs.count) < 0)
			return -1;
		s->ranks[number] = (uint32_t)rank;
	}
	return 0;
}

static inline uint32_t
rank_of(const struct bpe *b, const struct bpe_state *s, int32_t left, int32_t right)
{
	if (likely(s->ranks == NULL))
		return bpe_rank(&b->table, bpe_key(left, right));

	int32_t pair[] = {left, right};
	int32_t number = strset_find(&s->pairs, (struct span){(const char *)pair, sizeof(pair)});

	return number < 0 ? BPE_NO_RANK : s->ranks[number];
}

/* Queue the merge of a symbol with the next, if there is one. */
static int
queue_merge(const struct bpe *b, struct bpe_state *s, uint32_t left)
{
	if (left == NO_SYMBOL || s->symbols[left].next == s->count)
		return 0;

	uint64_t rank = rank_of(b, s, s->symbols[left].id, s->symbols[s->symbols[left].next].id);

	return rank == BPE_NO_RANK ? 0 : heap_push(&s->heap, rank << 32 | left);
}

/* The definition, which takes n log n steps. */
static int
merge_by_heap(const struct bpe *b, struct bpe_state *s)
{
	s->heap.count = 0;
	for (uint32_t i = 0; i < s->count; i++) {
		s->symbols[i].previous = i - 1;
		s->symbols[i].next = i + 1;
	}
	for (uint32_t i = 0; i < s->count; i++)
		if (queue_merge(b, s, i) < 0)
			return -1;
	while (s->heap.count > 0) {
		uint64_t top = heap_pop(&s->heap);
		const struct bpe_merge *merge = &b->merges[top >> 32];
		const struct bpe_symbol *left = &s->symbols[(uint32_t)top];

		/* An earlier merge may have taken either symbol. */
		if (left->len == 0 || left->next == s->count || left->id != merge->left ||
		    s->symbols[left->next].id != merge->right)
			continue;
		bpe_join(s, (uint32_t)top, merge->result);
		if (queue_merge(b, s, left->previous) < 0 || queue_merge(b, s, (uint32_t)top) < 0)
			return -1;
	}
	return 0;
}

/* Leave the word's pieces in the state's symbols. */
static int
merge_word(struct subword_state *state, struct span word)
{
	if ((state->kernel == NULL && state->bpe.ranks == NULL &&
		list_merges(&state->model->subword.bpe, &state->bpe) < 0) ||
	    list_symbols(state, word) < 0)
		return -1;
	return merge_by_heap(&state->model->subword.bpe, &state->bpe);
}

static int
emit_piece(const struct subword_state *state, struct span word, struct range piece, int32_t id,
    struct tokens *out)
{
	(void)state;
	(void)word;
	return tokens_push(out, id, piece.start, piece.end);
}

static const struct bpe_method by_ranks = {merge_word, emit_piece};

/*
 * Append the pieces that end by `most` bytes into the window at *start, or finish a
 * character, and move that on.  Set *next to the piece there; its length is 0 if there is none.
 */
static int
emit_symbols(const struct subword_state *state, const struct bpe_method *method, struct span word,
    size_t *start, size_t most, struct bpe_symbol *next, struct tokens *out)
{
	const struct bpe_state *s = &state->bpe;
	size_t i = 0;

	for (size_t end = *start + most; i < s->count &&
	     (*start + s->symbols[i].len <= end || utf8_is_continuation(word.data[*start]));
	     i = s->symbols[i].next) {
		struct range piece = {(uint32_t)*start, (uint32_t)*start + s->symbols[i].len};

		if (method->emit(state, word, piece, s->symbols[i].id, out) < 0)
			return -1;
		*start = piece.end;
	}
	*next = i < s->count ? s->symbols[i] : (struct bpe_symbol){0};
	return 0;
}

/*
 * A heap for a whole long word would miss the processor's cache at every step.
 * Pieces are right if each two neighbours would merge to themselves, so windows
 * can be joined wherever they agree on one piece.
 */
int
bpe_split_in_windows(struct subword_state *state, const struct bpe_method *method, struct span word,
    struct tokens *out)
{
	const struct bpe_state *s = &state->bpe;
	int32_t first_word = out->word_count;
	struct bpe_symbol shared = {0};
	size_t first = out->count;

	for (size_t start = 0; start < word.len;) {
		struct span window = span_from(word, start);
		size_t before = start;

		window.len = utf8_advance(window, BPE_WINDOW_CHARS);

		bool last = start + window.len == word.len;

		if (method->merge(state, window) < 0)
			return -1;

		/* A dropped or fused character would upset the offsets. */
		bool agrees = !s->has_unknown &&
		    (shared.len == 0 ||
			(s->symbols[0].id == shared.id && s->symbols[0].len == shared.len));

		if (agrees &&
		    emit_symbols(state, method, word, &start,
			last ? window.len : window.len / 4 * 3, &shared, out) < 0)
			return -1;
		if (start == before) {
			out->count = first;
			out->word_count = first_word;
			return 0;
		}
	}
	counters_add(COUNTER_WINDOWED, 1);
	return 1;
}

static int32_t
find_whole(struct subword_state *state, struct span word)
{
	const struct vocab *v = &state->model->vocab;

	if (!state->takes_bytes || word.len > v->longest)
		return vocab_find(v, word);

	char *to = buf_room(&state->bpe.spelling, 2 * word.len);

	return to == NULL ? -1 : vocab_find(v, (struct span){to, byte_level_spell(to, word)});
}

static int
split(struct subword_state *state, struct span word, struct tokens *out)
{
	const struct model *m = state->model;
	const struct bpe *b = &m->subword.bpe;
	int32_t whole = b->ignore_merges ? find_whole(state, word) : -1;
	struct bpe_symbol unused;
	size_t start = 0;
	int rc = 0;

	if (state->bpe.spelling.failed)
		return -1;
	if (whole >= 0)
		return tokens_push(out, whole, 0, word.len);
	if (state->kernel != NULL && b->is_unmarked && word.len > 2 * BPE_WINDOW_CHARS)
		rc = bpe_split_in_windows(state, &by_ranks, word, out);
	if (rc != 0)
		return rc < 0 ? -1 : 0;
	return merge_word(state, word) < 0 ?
	    -1 :
	    emit_symbols(state, &by_ranks, word, &start, word.len, &unused, out);
}

static int
split_numbering_words(struct subword_state *state, struct span text, struct tokens *out)
{
	size_t first = out->count;

	if (split(state, text, out) < 0)
		return -1;
	for (size_t i = first + 1; out->detailed && i < out->count; i++) {
		out->word_count += out->offsets[i].start > out->offsets[i - 1].start &&
		    subword_starts_marks(text, out->offsets[i].start);
		out->words[i] = out->word_count;
	}
	return 0;
}

/* The few merges that reach across a mark, as Gemma's ">" and "▁</" do, give open endings. */
static int
cuts_before_marks(const struct model *m, struct cuts *cuts)
{
	const struct bpe *b = &m->subword.bpe;

	if (b->prefix.len + b->suffix.len > 0 || b->ignore_merges ||
	    (m->unk_id < 0 && !m->subword.fallback.complete) || m->vocab.shared_ids > 0 ||
	    vocab_find(&m->vocab, span_of(CUT_MARK_TEXT)) < 0)
		return 0;
	for (const struct bpe_merge *merge = b->merges; merge < b->merges + b->merge_count;
	     merge++) {
		struct span left = added_original(&m->added, &m->vocab, merge->left),
			    right = added_original(&m->added, &m->vocab, merge->right);

		/* These tokens stand for something other than their own spelling. */
		if (merge->left == m->unk_id || merge->right == m->unk_id || merges_bytes(m, merge))
			return 0;

		int rc = span_starts(right, span_of(CUT_MARK_TEXT)) ?
		    subword_add_crossing(cuts, left) :
		    1;

		if (rc <= 0)
			return rc;
	}
	return 1;
}

const struct subword_kind subword_bpe = {"BPE",
    PARAMETERS({SUBWORD("continuing_subword_prefix", MARKER, bpe.prefix), .optional = true},
	{SUBWORD("end_of_word_suffix", MARKER, bpe.suffix), .optional = true},
	{SUBWORD("fuse_unk", FLAG, bpe.fuse_unknown)},
	{SUBWORD("ignore_merges", FLAG, bpe.ignore_merges)}, SUBWORD_BYTE_FALLBACK),
    .has_merges = true, .finish = finish, .split = split, .takes_words = bpe_takes_words,
    .split_words = bpe_split_words, .cuts_before_marks = cuts_before_marks};

const struct subword_kind subword_converted_bpe = {"BPE", .has_merges = true, .numbers_words = true,
    .finish = finish, .split = split_numbering_words, .cuts_before_marks = cuts_before_marks};
