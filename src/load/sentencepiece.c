/* The field numbers are those of sentencepiece_model.proto. */
#include "load/sentencepiece.h"

#include <math.h>

#include "base/protobuf.h"
#include "token/stages/normalize/sentencepiece.h"

enum { MODEL_PIECE = 1, MODEL_TRAINER, MODEL_NORMALIZER, MODEL_DENORMALIZER = 5 };
enum { PIECE_TEXT = 1, PIECE_SCORE, PIECE_TYPE };
enum {
	TRAINER_TYPE = 3,
	TRAINER_SUFFIX = 24,
	TRAINER_BYTE_FALLBACK = 35,
	TRAINER_UNKNOWN_SURFACE = 44,
	TRAINER_BOS = 46,
	TRAINER_EOS,
	TRAINER_PAD
};
enum { NORMALIZER_CHARSMAP = 2, NORMALIZER_PREFIX, NORMALIZER_CLEANUP, NORMALIZER_ESCAPE };
enum { TYPE_UNIGRAM = 1, TYPE_BPE };

/* A guess that is high for any real file, to set aside room for its pieces. */
#define BYTES_PER_PIECE 16

/* A message, as its last field of each number. */
struct message {
	struct protobuf_field fields[TRAINER_PAD + 1];
};

#define TEXT(string)                                     \
	{                                                \
		.bytes = {(string), sizeof(string) - 1 } \
	}

struct reading {
	struct model_builder *builder;
	struct message trainer, normalizer, denormalizer;
	size_t pieces, skipped; /* how many have come, and how many of the first a class replaces */
	size_t nul_piece;       /* its id plus one, or 0 if there is none */
	bool has_spaced_piece;
};

bool
sentencepiece_is_model(struct span bytes)
{
	return bytes.len > 2 && bytes.data[0] == '\n' &&
	    (span_has(bytes, '\0') || utf8_valid_prefix(bytes) < bytes.len) &&
	    (bytes.data[2] == '\n' || (bytes.data[1] & 0x80) || (bytes.data[2] & 0x80));
}

static int
damaged(struct error *err)
{
	return error_set(
	    err, "this SentencePiece model is damaged or cut short; download it again");
}

static int
read_fields(struct span bytes, struct protobuf_field *fields, size_t count, struct error *err)
{
	struct protobuf_field field;
	int rc;

	while ((rc = protobuf_next(&bytes, &field)) > 0)
		if (field.number < count)
			fields[field.number] = field;
	return rc < 0 ? damaged(err) : 0;
}

int
sentencepiece_add_piece(
    struct model *m, struct span text, float score, enum piece_type type, struct error *err)
{
	struct unigram *u = &m->subword.unigram;

	buf_add_char(&m->subword.sentencepiece.types, (char)type);
	if (m->subword.sentencepiece.types.failed ||
	    ARRAY_RESERVE(u->scores, u->cap, u->count + 1) < 0)
		return error_memory(err);
	u->scores[u->count] = score;
	return vocab_add(&m->vocab, text, u->count++, err);
}

static int
read_piece(struct reading *r, struct span bytes, struct error *err)
{
	struct protobuf_field fields[] = {[PIECE_TYPE].value = PIECE_NORMAL};
	float score;

	if (read_fields(bytes, fields, COUNT_OF(fields), err) < 0)
		return -1;

	struct span text = fields[PIECE_TEXT].bytes;
	uint64_t type = fields[PIECE_TYPE].value;
	uint32_t bits = (uint32_t)fields[PIECE_SCORE].value;

	memcpy(&score, &bits, sizeof(score));
	if (text.len == 0 || utf8_is_continuation(text.data[0]) || !isfinite(score) ||
	    type < PIECE_NORMAL || type > PIECE_BYTE || (text.len > 1 && span_has(text, '\0')) ||
	    (type == PIECE_BYTE && byte_fallback_value(text) < 0))
		return damaged(err);
	if (text.data[0] == '\0')
		r->nul_piece = r->pieces + 1;
	r->has_spaced_piece |= type == PIECE_USER_DEFINED && span_has(text, ' ');
	return r->pieces++ < r->skipped ?
	    0 :
	    sentencepiece_add_piece(&r->builder->model, text, score, (enum piece_type)type, err);
}

static int
read_file(struct reading *r, struct span file, struct error *err)
{
	struct message *messages[] = {[MODEL_TRAINER] = &r->trainer,
	    [MODEL_NORMALIZER] = &r->normalizer,
	    [MODEL_DENORMALIZER] = &r->denormalizer};
	struct protobuf_field field;
	struct vocab *v = &r->builder->model.vocab;
	bool has_normalizer = false;
	int rc;

	if (vocab_reserve(v, file.len / BYTES_PER_PIECE, file.len / 4, err) < 0)
		return -1;

	while ((rc = protobuf_next(&file, &field)) > 0) {
		struct message *message =
		    field.number < COUNT_OF(messages) ? messages[field.number] : NULL;

		if ((field.number == MODEL_PIECE && read_piece(r, field.bytes, err) < 0) ||
		    (message != NULL &&
			read_fields(field.bytes, message->fields, COUNT_OF(message->fields), err) <
			    0))
			return -1;
		has_normalizer |= field.number == MODEL_NORMALIZER;
	}
	/* That comes last, so a file that was cut between two pieces lacks it. */
	if (rc < 0 || !has_normalizer || r->pieces <= r->skipped)
		return damaged(err);
	/* Each piece starts a character, so one check serves them all. */
	if (!simd_in_use()->is_utf8(buf_span(&v->text)))
		return damaged(err);

	uint64_t type = r->trainer.fields[TRAINER_TYPE].value;

	return type == TYPE_UNIGRAM || type == TYPE_BPE ?
	    0 :
	    error_set(err, "wptok cannot reproduce SentencePiece's word and char models");
}

static int
add_normalizer(const struct reading *r, struct error *err)
{
	const struct protobuf_field *f = r->normalizer.fields;
	struct model *m = &r->builder->model;
	struct span map = f[NORMALIZER_CHARSMAP].bytes;
	struct step settings = {.mark = f[NORMALIZER_ESCAPE].value ? CUT_MARK : ' ',
	    .scheme = f[NORMALIZER_PREFIX].value ? PREFIX_ALWAYS : PREFIX_NEVER,
	    .right = r->trainer.fields[TRAINER_SUFFIX].value,
	    .cleanup = f[NORMALIZER_CLEANUP].value,
	    .spaced = r->has_spaced_piece};

	if (steps_add(&m->normalizer, &stage_normalizer, "SentencePiece", settings, err) < 0)
		return -1;

	struct step *step = steps_last(&m->normalizer);

	buf_add(&step->content, map);
	if (buf_check(&step->content, err) < 0 ||
	    (map.len > 0 && step->kind->prepare(&m->normalizer, (struct span){0}, err) < 0))
		return -1;
	if (sentencepiece_list_joiners(step, m) < 0)
		return error_memory(err);
	return sentencepiece_list_user_defined(m, &step->kept, err);
}

static int
add_decoder(const struct reading *r, struct error *err)
{
	const struct protobuf_field *f = r->normalizer.fields;
	struct description *about = &r->builder->about;
	struct steps *steps = &r->builder->model.decoder.steps;
	struct span surface = r->trainer.fields[TRAINER_UNKNOWN_SURFACE].bytes;

	steps_free(steps);
	if (utf8_valid_prefix(surface) < surface.len)
		return damaged(err);
	if (r->denormalizer.fields[NORMALIZER_CHARSMAP].bytes.len > 0)
		buf_printf(&about->decoder_error,
		    "%s: wptok cannot reproduce SentencePiece's denormalizer", about->source.data);
	if (steps_add(steps, &stage_decoder, "SentencePiece",
		(struct step){
		    .prefixed = f[NORMALIZER_PREFIX].value, .cleanup = f[NORMALIZER_CLEANUP].value},
		err) < 0)
		return -1;
	buf_add(&steps_last(steps)->content, surface);
	return about->decoder_error.failed ? error_memory(err) :
					     buf_check(&steps_last(steps)->content, err);
}

static int
choose_model(const struct reading *r, struct error *err)
{
	static const enum role roles[] = {ROLE_BOS, ROLE_EOS, ROLE_PAD};
	const struct protobuf_field *f = r->trainer.fields;
	struct model_builder *b = r->builder;
	struct model *m = &b->model;

	if (vocab_index(&m->vocab, err) < 0)
		return -1;
	if (vocab_count_distinct(&m->vocab) < m->vocab.count)
		return error_set(err, "this SentencePiece model has some piece twice");
	m->subword.kind = f[TRAINER_TYPE].value == TYPE_BPE ? &subword_sentencepiece_bpe :
							      &subword_sentencepiece_unigram;
	m->subword.fallback.wanted = f[TRAINER_BYTE_FALLBACK].value;
	/* The library takes a NUL piece only beside byte fallback, and then never uses it. */
	if (r->nul_piece > 0 && !m->subword.fallback.wanted)
		return damaged(err);
	if (r->nul_piece > 0)
		m->subword.sentencepiece.types.data[r->nul_piece - 1] = PIECE_CONTROL;
	m->subword.wordpiece.max_word = NO_LIMIT;
	for (size_t i = 0; i < COUNT_OF(roles); i++)
		if (vocab_find(&m->vocab, f[TRAINER_BOS + i].bytes) >= 0)
			buf_add(&b->roles[roles[i]], f[TRAINER_BOS + i].bytes);
	b->template = "A";
	b->bare = false;
	b->case_known = b->drops_unknown = b->about.own_pretokenizer = true;
	buf_add_string(&b->about.own_normalizer, "null");
	return buf_check(&b->about.own_normalizer, err);
}

int
sentencepiece_parse(struct model_builder *b, struct span file, struct error *err)
{
	struct reading r = {b,
	    {{[TRAINER_TYPE].value = TYPE_UNIGRAM,
		[TRAINER_UNKNOWN_SURFACE] = TEXT(" \u2047 "),
		[TRAINER_BOS] = TEXT("<s>"),
		[TRAINER_EOS] = TEXT("</s>"),
		[TRAINER_PAD] = TEXT("<pad>")}},
	    {{[NORMALIZER_PREFIX].value = true,
		[NORMALIZER_CLEANUP].value = true,
		[NORMALIZER_ESCAPE].value = true}}};

	if (read_file(&r, file, err) < 0 || choose_model(&r, err) < 0 ||
	    add_normalizer(&r, err) < 0 || add_decoder(&r, err) < 0)
		return err->fatal ? -1 : error_locate(err, b->about.source.data, 0);
	return 0;
}

int
sentencepiece_read_pieces(struct model_builder *b, struct span file, size_t skipped,
    struct sentencepiece_summary *summary, struct error *err)
{
	struct reading r = {b, {{[TRAINER_TYPE].value = TYPE_UNIGRAM}}, .skipped = skipped};

	if (read_file(&r, file, err) < 0)
		return -1;
	*summary = (struct sentencepiece_summary){r.trainer.fields[TRAINER_TYPE].value == TYPE_BPE,
	    r.normalizer.fields[NORMALIZER_CHARSMAP].bytes};
	return 0;
}
