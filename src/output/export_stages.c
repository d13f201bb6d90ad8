#include "output/export_stages.h"

#include <stdio.h>

#include "base/escape.h"
#include "load/pieces.h"

static const char *const schemes[] = {
    [PREFIX_NEVER] = "never", [PREFIX_FIRST] = "first", [PREFIX_ALWAYS] = "always"};

void
export_token(const struct model *m, const char *before, int32_t id, struct buf *out)
{
	buf_add_string(out, before);
	escape_json(out, vocab_token(&m->vocab, id));
}

static void
add_metaspace(struct span mark, enum prefixing prefix, bool splits, struct buf *out)
{
	buf_add_string(out, "{\"type\": \"Metaspace\", \"replacement\": ");
	escape_json(out, mark);
	buf_printf(out, ", \"prepend_scheme\": \"%s\", \"split\": %s}", schemes[prefix],
	    export_boolean(splits));
}

static void
add_byte_level(bool prefixed, bool splits, struct buf *out)
{
	buf_printf(out,
	    "{\"type\": \"ByteLevel\", \"add_prefix_space\": %s, \"trim_offsets\": true, \"use_regex\": %s}",
	    export_boolean(prefixed), export_boolean(splits));
}

static void
add_split(const struct pretokenizer_step *step, struct buf *out)
{
	if (step->classes & UNICODE_PUNCTUATION)
		buf_printf(out, "{\"type\": \"Punctuation\", \"behavior\": \"%s\"}",
		    split_behavior_names[step->behavior]);
	else if (step->classes == UNICODE_NUMERIC)
		buf_printf(out, "{\"type\": \"Digits\", \"individual_digits\": %s}",
		    export_boolean(step->behavior == SPLIT_ISOLATED));
	else
		buf_printf(out, "{\"type\": \"Whitespace%s\"}",
		    step->classes == UNICODE_SPACE ? "Split" : "");
}

/* Append the component that starts at `step`, and return how many steps it covers. */
static size_t
add_steps(const struct pretokenizer_step *step, size_t left, struct buf *out)
{
	size_t prefixed = step->mark == ' ' && step->prefix == PREFIX_ALWAYS && !step->splits;
	size_t splits = prefixed < left && step[prefixed].kind == PRETOKENIZE_EXPRESSION;
	char mark[UTF8_BYTES_MAX];

	if (prefixed + splits < left && step[prefixed + splits].kind == PRETOKENIZE_BYTES) {
		add_byte_level(prefixed, splits, out);
		return prefixed + splits + 1;
	}
	if (step->kind == PRETOKENIZE_METASPACE) {
		add_metaspace((struct span){mark, utf8_put(mark, step->mark)}, step->prefix,
		    step->splits, out);
	} else if (step->kind == PRETOKENIZE_EXPRESSION) {
		buf_add_string(out,
		    "{\"type\": \"Split\", \"behavior\": \"Isolated\", \"invert\": false, \"pattern\": {\"Regex\": ");
		escape_json(out, span_of(PRETOKENIZER_EXPRESSION));
		buf_add_string(out, "}}");
	} else {
		add_split(step, out);
	}
	return 1;
}

static void
add_own_pretokenizer(const struct pretokenizer *p, struct buf *out)
{
	struct buf steps = {0};
	size_t count = 0;

	for (size_t i = 0; i < p->count; i += add_steps(&p->steps[i], p->count - i, &steps))
		buf_add_string(&steps, count++ > 0 ? ", " : "");
	/* transformers looks for a ByteLevel's settings only at the top. */
	buf_add_string(out, count == 1 ? "" : "{\"type\": \"Sequence\", \"pretokenizers\": [");
	buf_add(out, buf_span(&steps));
	buf_add_string(out, count == 1 ? "" : "]}");
	out->failed |= steps.failed;
	buf_free(&steps);
}

void
export_splitting(const struct loaded_model *l, struct buf *out)
{
	const struct recipe *r = &l->about.recipe;

	buf_add_string(out, "  \"normalizer\": ");
	if (l->about.own_normalizer.len > 0)
		buf_add(out, buf_span(&l->about.own_normalizer));
	else
		buf_printf(out,
		    "{\"type\": \"BertNormalizer\", \"clean_text\": %s, "
		    "\"handle_chinese_chars\": %s, \"strip_accents\": %s, \"lowercase\": %s}",
		    export_boolean(r->removal == REMOVE_CONTROL),
		    export_boolean(r->ideographs == IDEOGRAPHS_HF),
		    recipe_strips_accents(r) == r->lowercase ? "null" :
							       export_boolean(!r->lowercase),
		    export_boolean(r->lowercase));
	buf_add_string(out, ",\n  \"pre_tokenizer\": ");
	if (l->about.own_pretokenizer)
		add_own_pretokenizer(&l->model.pretokenizer, out);
	else
		buf_printf(out, "{\"type\": \"%s\"}",
		    r->punctuation == PUNCT_NONE ? "WhitespaceSplit" : "BertPreTokenizer");
	buf_add_string(out, ",\n");
}

void
export_decoder(const struct loaded_model *l, struct buf *out)
{
	const struct decoder *d = &l->model.decoder;

	buf_add_string(out, "  \"decoder\": ");
	switch (d->kind) {
	case DECODER_WORDPIECE:
		buf_add_string(out, "{\"type\": \"WordPiece\", \"prefix\": ");
		escape_json(out, marker_text(&d->marker));
		buf_printf(out, ", \"cleanup\": %s}", export_boolean(d->cleanup));
		break;
	case DECODER_SPACES:
		buf_add(out,
		    l->about.other_decoder.len > 0 ? buf_span(&l->about.other_decoder) :
						     span_of("null"));
		break;
	case DECODER_BYTE_LEVEL:
		add_byte_level(true, true, out);
		break;
	case DECODER_METASPACE:
		add_metaspace(
		    marker_text(&d->marker), d->prefixed ? PREFIX_ALWAYS : PREFIX_NEVER, true, out);
		break;
	}
	buf_add_string(out, ",\n");
}

static void
add_marker(const char *key, const struct marker *marker, struct buf *out)
{
	buf_printf(out, ",\n    \"%s\": ", key);
	escape_json(out, marker_text(marker));
}

static void
add_ids(const struct vocab *v, struct buf *out)
{
	size_t written = 0;

	buf_add_string(out, ",\n    \"vocab\": {");
	for (size_t i = 0; i < v->indexed; i++) {
		if (vocab_find(v, vocab_entry_text(v, i)) != v->ids[i])
			continue;
		buf_add_string(out, written++ > 0 ? ",\n      " : "\n      ");
		escape_json(out, vocab_entry_text(v, i));
		buf_printf(out, ": %d", v->ids[i]);
	}
	buf_add_string(out, "\n    }");
}

static void
add_bpe(const struct model *m, struct buf *out)
{
	const struct bpe *b = &m->subword.bpe;

	add_marker("continuing_subword_prefix", &b->prefix, out);
	add_marker("end_of_word_suffix", &b->suffix, out);
	buf_printf(out, ",\n    \"fuse_unk\": %s,\n    \"ignore_merges\": %s,\n    \"merges\": [",
	    export_boolean(b->fuse_unknown), export_boolean(b->ignore_merges));
	for (size_t i = 0; i < b->merge_count; i++) {
		export_token(m, i > 0 ? ",\n      [" : "\n      [", b->merges[i].left, out);
		export_token(m, ", ", b->merges[i].right, out);
		buf_add_char(out, ']');
	}
	buf_add_string(out, "\n    ]");
}

/* Look for digits that Hugging Face will read as the same double. */
static void
add_score(double score, struct buf *out)
{
	char text[40];

	for (int digits = 15; digits <= 19; digits++) {
		(void)snprintf(text, sizeof(text), "%.*g", digits, score);
		if (pieces_score(span_of(text)) == score)
			break;
	}
	buf_printf(out, ", %s]", text);
}

static void
add_unigram(const struct model *m, struct buf *out)
{
	buf_add_string(out, ",\n    \"unk_id\": ");
	if (m->unk_id < 0)
		buf_add_string(out, "null");
	else
		buf_add_number(out, m->unk_id);
	buf_add_string(out, ",\n    \"vocab\": [");
	for (size_t i = 0; i < m->subword.unigram.count; i++) {
		buf_add_string(out, i > 0 ? ",\n      [" : "\n      [");
		escape_json(out, vocab_entry_text(&m->vocab, i));
		add_score(m->subword.unigram.scores[i], out);
	}
	buf_add_string(out, "\n    ]");
}

void
export_subword(const struct model *m, struct buf *out)
{
	enum subword_kind kind = m->subword.kind;

	buf_printf(out, "  \"model\": {\n    \"type\": \"%s\"", subword_name(kind));
	if (kind != SUBWORD_UNIGRAM && m->unk_id >= 0)
		export_token(m, ",\n    \"unk_token\": ", m->unk_id, out);
	if (kind == SUBWORD_WORDPIECE) {
		add_marker("continuing_subword_prefix", &m->subword.wordpiece.marker, out);
		buf_printf(out, ",\n    \"max_input_chars_per_word\": %zu",
		    min_size(m->subword.wordpiece.max_word, UINT32_MAX));
	}
	if (kind == SUBWORD_BPE)
		add_bpe(m, out);
	if (kind == SUBWORD_UNIGRAM)
		add_unigram(m, out);
	else
		add_ids(&m->vocab, out);
	buf_add_string(out, "\n  }\n");
}
