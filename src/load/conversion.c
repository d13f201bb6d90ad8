#include "load/conversion.h"

#include <stdio.h>

#include "load/sentencepiece.h"
#include "token/model/unicode.h"

/* ALBERT keeps a comma apart from the digit before it.  transformers does so by this penalty. */
#define COMMA_PENALTY 100

#define METASPACE_DECODER \
	"[{\"type\": \"Metaspace\", \"replacement\": \"▁\", \"prepend_scheme\": \"always\"}]"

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
	m->subword.bpe.fuse_unknown = true;
	m->subword.wordpiece.max_word = NO_LIMIT;
	if (class->parts_commas)
		penalize_commas(m);
	if (buf_check(&f->charsmap, err) < 0 || add_reserved_pieces(b, err) < 0)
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
