#include "load/conversion.h"

#include <stdio.h>
#include <stdlib.h>

#include "load/sentencepiece.h"
#include "token/model/unicode.h"

/* ALBERT keeps a comma apart from the digit before it.  transformers does so by this penalty. */
#define COMMA_PENALTY 100

#define METASPACE_DECODER \
	"[{\"type\": \"Metaspace\", \"replacement\": \"▁\", \"prepend_scheme\": \"always\"}]"

struct scored_merge {
	struct bpe_merge merge;
	float score;
	uint32_t left_chars, right_chars;
};

/* fairseq's models put pieces of their own first, and so shift the ids. */
static int
add_pieces(struct model *m, const char *list, struct error *err)
{
	struct buf copy = {0}; /* for its slack */
	int rc;

	buf_add_string(&copy, list != NULL ? list : "");
	rc = buf_check(&copy, err);
	for (struct span rest = buf_span(&copy), piece;
	     rc == 0 && (piece = span_take_word(&rest)).len > 0;)
		rc = sentencepiece_add_piece(
		    m, piece, 0, span_is(piece, "<unk>") ? PIECE_UNKNOWN : PIECE_NORMAL, err);
	buf_free(&copy);
	return rc;
}

/* T5's sentinels follow its pieces, the last one first. */
static int
add_extra_ids(struct folder *f, const struct tokenizer_class *class, struct error *err)
{
	char name[32 + BUF_SLACK] = {0};
	uint64_t count;

	if (folder_extra_ids(f, class, &count, err) < 0)
		return -1;
	while (count-- > 0) {
		(void)snprintf(name, sizeof(name), "<extra_id_%u>", (unsigned)count);
		if (sentencepiece_add_piece(
			&f->builder->model, span_of(name), 0, PIECE_NORMAL, err) < 0)
			return -1;
	}
	return 0;
}

static void
penalize_commas(struct model *m)
{
	for (size_t id = 0; id < m->subword.unigram.count; id++) {
		struct span piece = vocab_entry_text(&m->vocab, id);

		if (piece.len > 1 && span_ends(piece, ",") &&
		    unicode_is_digit(utf8_at(piece.data, utf8_back(piece.data, piece.len - 1))))
			m->subword.unigram.scores[id] -= COMMA_PENALTY;
	}
}

/* The best score first, then the longer parts, then the earlier piece. */
static int
by_priority(const void *a, const void *b)
{
	const struct scored_merge *x = a, *y = b;

	if (x->score != y->score)
		return x->score > y->score ? -1 : 1;
	if (x->left_chars != y->left_chars)
		return x->left_chars > y->left_chars ? -1 : 1;
	if (x->right_chars != y->right_chars)
		return x->right_chars > y->right_chars ? -1 : 1;
	return (x->merge.result > y->merge.result) - (x->merge.result < y->merge.result);
}

/* A .model file lists no merges: any two pieces merge if they make a third. */
static int
list_merges(const struct model *m, struct scored_merge **list, size_t *count)
{
	size_t cap = 0;

	for (size_t id = 0; id < m->vocab.count; id++) {
		struct span piece = vocab_entry_text(&m->vocab, id);
		uint32_t chars = (uint32_t)utf8_length(piece);
		size_t at = 0;

		for (uint32_t before = 1; before < chars && piece.len <= PIECE_BYTES_MAX;
		     before++) {
			utf8_next(piece.data, &at);

			int32_t left = vocab_find(&m->vocab, span_slice(piece, 0, at)),
				right = left < 0 ? -1 : vocab_find(&m->vocab, span_from(piece, at));

			if (right < 0)
				continue;
			if (ARRAY_RESERVE(*list, cap, *count + 1) < 0)
				return -1;
			(*list)[(*count)++] = (struct scored_merge){{left, right, (int32_t)id},
			    (float)m->subword.unigram.scores[id], before, chars - before};
		}
	}
	return 0;
}

static int
derive_merges(struct model *m, struct error *err)
{
	struct bpe *b = &m->subword.bpe;
	struct scored_merge *list = NULL;
	size_t count = 0;
	int rc =
	    list_merges(m, &list, &count) < 0 || ARRAY_RESERVE(b->merges, b->merge_cap, count) < 0 ?
	    error_memory(err) :
	    0;

	if (rc == 0 && count > 0)
		qsort(list, count, sizeof(*list), by_priority);
	for (; rc == 0 && b->merge_count < count; b->merge_count++)
		b->merges[b->merge_count] = list[b->merge_count].merge;
	free(list);
	b->fuse_unknown = true;
	m->subword.unigram.count = 0;
	return rc;
}

/* Control pieces become special tokens.  BPE reaches a user-defined one only if it is added. */
static int
add_reserved_pieces(struct model_builder *b, struct error *err)
{
	struct model *m = &b->model;

	for (size_t id = 0; id < m->vocab.count; id++) {
		enum piece_type type = (enum piece_type)m->subword.sentencepiece.types.data[id];
		struct span piece = vocab_entry_text(&m->vocab, id);

		if (type == PIECE_UNKNOWN && b->roles[ROLE_UNK].len == 0)
			buf_add(&b->roles[ROLE_UNK], piece);
		if ((type == PIECE_CONTROL ||
			(type == PIECE_USER_DEFINED && m->subword.kind->has_merges)) &&
		    added_put(&m->added, &m->vocab, piece,
			(struct added_token){.special = type == PIECE_CONTROL}, err) < 0)
			return -1;
	}
	return buf_check(&b->roles[ROLE_UNK], err);
}

static int
add_decoder(struct model *m, const char *list, struct error *err)
{
	struct json j = json_open(span_of(list != NULL ? list : METASPACE_DECODER));

	steps_free(&m->decoder.steps);
	for (json_enter(&j, JSON_ARRAY); json_element(&j);)
		if (steps_read(&m->decoder.steps, &stage_decoder, json_value(&j), err) < 0)
			return -1;
	return 0;
}

static int
convert(struct folder *f, struct span file, struct error *err)
{
	const struct tokenizer_class *class = classes_lead(f->classes);
	struct model_builder *b = f->builder;
	struct model *m = &b->model;
	struct sentencepiece_summary summary;

	if (add_pieces(m, class->opening_pieces, err) < 0 ||
	    sentencepiece_read_pieces(b, file, class->replaced_pieces, &summary, err) < 0 ||
	    add_pieces(m, class->closing_piece, err) < 0 || add_extra_ids(f, class, err) < 0 ||
	    vocab_index(&m->vocab, err) < 0)
		return -1;
	buf_add(&f->charsmap, summary.charsmap);
	m->subword.kind = summary.is_bpe ? &subword_converted_bpe : &subword_unigram;
	m->subword.fallback.wanted = class->has_byte_fallback;
	m->subword.wordpiece.max_word = NO_LIMIT;
	if (class->parts_commas)
		penalize_commas(m);
	if (buf_check(&f->charsmap, err) < 0 || add_reserved_pieces(b, err) < 0 ||
	    (summary.is_bpe && derive_merges(m, err) < 0))
		return -1;
	return add_decoder(m, class->decoder, err);
}

int
conversion_load(struct folder *f, struct span file, struct error *err)
{
	if (convert(f, file, err) == 0)
		return 0;
	return err->fatal ? -1 : error_locate(err, f->builder->about.source.data, 0);
}
