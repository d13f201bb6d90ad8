/* The kinds of step in a decoder.  A failure is left in d->out.text. */
#include <stdlib.h>

#include "token/pretokenize/byte_level.h"
#include "token/token.h"

static inline struct span
token_at(const struct decoding *d, size_t i)
{
	if (d->ids != NULL)
		return vocab_token(&d->model->vocab, d->ids[i]);
	return span_slice(buf_span(&d->in.text), i > 0 ? d->in.ends[i - 1] : 0, d->in.ends[i]);
}

/* No step makes more tokens than it is given, or than one, so there is room. */
static inline void
end_token(struct decoding *d)
{
	d->out.ends[d->out.count++] = d->out.text.len;
}

/* WordPiece's cleanup applies these to each token and the space before it, in this order. */
static const char *const cleanups[][2] = {{" .", "."}, {" ?", "?"}, {" !", "!"}, {" ,", ","},
    {" ' ", "'"}, {" n't", "n't"}, {" 'm", "'m"}, {" do not", " don't"}, {" 's", "'s"},
    {" 've", "'ve"}, {" 're", "'re"}};

/* Replace within out[start..).  No replacement is longer than what it replaces. */
static void
replace_all(struct buf *out, size_t start, const char *old, const char *new)
{
	struct span rest = span_from(buf_span(out), start);

	for (out->len = start; rest.len > 0;)
		if (span_skip(&rest, old)) {
			memcpy(out->data + out->len, new, strlen(new));
			out->len += strlen(new);
		} else {
			out->data[out->len++] = rest.data[0];
			rest = span_from(rest, 1);
		}
}

static bool
may_need_cleanup(struct span token)
{
	return token.len > 0 &&
	    (ascii_is_in(token.data[0], ".?!,'") || span_starts(token, span_of("n'")) ||
		span_has(token, ' '));
}

/* una ##ffa ##ble ,  ->  "unaffable," */
static void
decode_wordpiece(const struct step *step, struct decoding *d)
{
	bool marks_first = d->model->subword.wordpiece.marks_first;
	struct buf *out = &d->out.text;

	for (size_t i = 0; i < d->count; end_token(d), i++) {
		struct span token = token_at(d, i);
		bool marked = span_starts(token, marker_text(&step->marker));
		size_t start = out->len;

		/* Where the marker opens words, an unknown or special token is a word too. */
		if (i > 0 &&
		    (marks_first ? marked || added_find(&d->model->added, token) != NULL : !marked))
			buf_add_char(out, ' ');
		if (marked && (i > 0 || marks_first))
			token = span_from(token, step->marker.len);
		buf_add(out, token);
		if (step->cleanup && !out->failed && may_need_cleanup(token))
			for (size_t k = 0; k < COUNT_OF(cleanups); k++)
				replace_all(out, start, cleanups[k][0], cleanups[k][1]);
	}
}

/* A token with any character outside the alphabet, such as an added one, is taken as it is. */
static void
add_bytes(struct span token, struct buf *out)
{
	size_t start = out->len;

	for (size_t at = 0; at < token.len;) {
		int byte = byte_level_byte(utf8_next(token.data, &at));

		if (byte < 0) {
			out->len = start;
			buf_add(out, token);
			return;
		}
		buf_add_char(out, (char)byte);
	}
}

static void
decode_byte_level(const struct step *step, struct decoding *d)
{
	(void)step;
	for (size_t i = 0; i < d->count; i++)
		add_bytes(token_at(d, i), &d->out.text);
	/* The tokens may hold only a part of a character. */
	if (!d->out.text.failed && utf8_valid_prefix(buf_span(&d->out.text)) < d->out.text.len) {
		buf_swap(&d->in.text, &d->out.text);
		d->out.text.len = 0;
		utf8_repair(&d->out.text, buf_span(&d->in.text));
	}
	end_token(d);
}

static void
decode_metaspace(const struct step *step, struct decoding *d)
{
	for (size_t i = 0; i < d->count; end_token(d), i++) {
		struct span token = token_at(d, i);

		for (size_t at = 0, next = 0; at < token.len; at = next)
			if (utf8_next(token.data, &next) != step->mark)
				buf_add(&d->out.text, span_slice(token, at, next));
			else if (i > 0 || step->scheme == PREFIX_NEVER)
				buf_add_char(&d->out.text, ' ');
	}
}

static void
decode_strip(const struct step *step, struct decoding *d)
{
	for (size_t i = 0; i < d->count; end_token(d), i++) {
		struct span token = token_at(d, i);

		for (size_t n = 0;
		     n < step->start && token.len > 0 && utf8_at(token.data, 0) == step->mark; n++)
			token = span_from(token, utf8_size(step->mark));
		for (size_t n = 0; n < step->stop && token.len > 0 &&
		     utf8_at(token.data, utf8_back(token.data, token.len)) == step->mark;
		     n++)
			token.len -= utf8_size(step->mark);
		buf_add(&d->out.text, token);
	}
}

/* clang-format off */
static const struct step_kind kinds[] = {
	{"WordPiece", PARAMETERS({STEP("prefix", MARKER, marker)}, {STEP("cleanup", FLAG, cleanup), true}),
	    .decode = decode_wordpiece},
	{"ByteLevel", PARAMETERS({"add_prefix_space", PARAMETER_TRUE}, {"trim_offsets", PARAMETER_TRUE},
	    {"use_regex", PARAMETER_TRUE}), .decode = decode_byte_level},
	{"Metaspace", PARAMETERS(METASPACE_PARAMETERS, {"split", PARAMETER_TRUE}),
	    .prepare = metaspace_prepare, .decode = decode_metaspace},
	{"Strip", PARAMETERS({STEP("content", CHAR, mark)}, {STEP("start", NUMBER, start)},
	    {STEP("stop", NUMBER, stop)}), .decode = decode_strip},
};
/* clang-format on */

const struct stage stage_decoder = {"decoder", "decoders", kinds, COUNT_OF(kinds)};

static int
run_step(const struct step *step, struct decoding *d)
{
	struct token_list spare = d->in;

	if (ARRAY_RESERVE(spare.ends, spare.cap, d->count + 1) < 0)
		return -1;
	d->in = d->out;
	d->out = spare;
	d->out.text.len = d->out.count = 0;
	step->kind->decode(step, d);
	d->ids = NULL;
	d->count = d->out.count;
	return d->out.text.failed ? -1 : 0;
}

int
model_decode(
    const struct model *m, struct decoding *d, const int32_t *ids, size_t count, bool spell)
{
	const struct decoder *decoder = &m->decoder;
	struct buf *out = &d->out.text;

	d->model = m;
	d->ids = ids;
	d->count = count;
	out->len = 0;
	for (size_t i = 0; !spell && i < decoder->steps.count; i++)
		if (run_step(&decoder->steps.list[i], d) < 0)
			return -1;
	for (size_t i = 0; d->ids != NULL && i < count; i++) {
		buf_add_string(out, i > 0 && (spell || decoder->is_absent) ? " " : "");
		buf_add(out, token_at(d, i));
	}
	/* transformers has the same list, less one. */
	for (size_t i = 0; decoder->tidies_text && !spell && !out->failed && i < COUNT_OF(cleanups);
	     i++)
		if (strcmp(cleanups[i][0], " do not") != 0)
			replace_all(out, 0, cleanups[i][0], cleanups[i][1]);
	return out->failed ? -1 : 0;
}

void
decoding_free(struct decoding *d)
{
	buf_free(&d->in.text);
	buf_free(&d->out.text);
	free(d->in.ends);
	free(d->out.ends);
}
