/* The kinds of step in a decoder.  A failure is left in d->out.text. */
#include <stdlib.h>

#include "token/stages/pretokenize/byte_level.h"
#include "token/stages/stages.h"

static inline struct span
token_at(const struct decoding *d, size_t i)
{
	if (d->ids != NULL)
		return vocab_token(&d->model->vocab, d->ids[i]);
	return span_slice(buf_span(&d->in.text), i > 0 ? d->in.ends[i - 1] : 0, d->in.ends[i]);
}

static inline void
end_token(struct decoding *d)
{
	if (ARRAY_RESERVE(d->out.ends, d->out.cap, d->out.count + 1) < 0)
		d->stopped = true;
	else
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

static void
add_replaced(
    struct decoding *d, const struct pattern *pattern, struct span token, struct span content)
{
	struct matches matches = {pattern, token, &d->regex};
	struct range match;
	size_t done = 0;
	int rc;

	for (; (rc = matches_next(&matches, &match)) > 0; done = match.end) {
		buf_add(&d->out.text, span_slice(token, done, match.start));
		buf_add(&d->out.text, content);
	}
	buf_add(&d->out.text, span_from(token, done));
	d->stopped |= rc < 0;
}

static void
decode_replace(const struct step *step, struct decoding *d)
{
	for (size_t i = 0; i < d->count && !d->stopped; end_token(d), i++)
		add_replaced(d, &step->pattern, token_at(d, i), buf_span(&step->content));
}

/* The suffix that ends a word becomes a space, but for the last. */
static void
decode_bpe(const struct step *step, struct decoding *d)
{
	for (size_t i = 0; i < d->count && !d->stopped; end_token(d), i++)
		add_replaced(
		    d, &step->pattern, token_at(d, i), span_of(i + 1 < d->count ? " " : ""));
}

static int
prepare_bpe(struct steps *steps, struct span json, struct error *err)
{
	struct step *step = steps_last(steps);

	(void)json;
	return pattern_init(&step->pattern, buf_span(&step->content), false, err);
}

static void
decode_fuse(const struct step *step, struct decoding *d)
{
	(void)step;
	for (size_t i = 0; i < d->count; i++)
		buf_add(&d->out.text, token_at(d, i));
	end_token(d);
}

/* A run of byte tokens is one token if it is UTF-8, and otherwise a U+FFFD for each byte. */
static void
decode_byte_fallback(const struct step *step, struct decoding *d)
{
	struct buf *out = &d->out.text;

	(void)step;
	for (size_t i = 0; i < d->count;) {
		size_t start = out->len, first = i;

		for (int byte; i < d->count && (byte = byte_fallback_value(token_at(d, i))) >= 0;
		     i++)
			buf_add_char(out, (char)byte);
		if (i == first)
			buf_add(out, token_at(d, i++));
		if (utf8_valid_prefix(span_from(buf_span(out), start)) == out->len - start) {
			end_token(d);
			continue;
		}
		for (out->len = start; first < i; first++, end_token(d))
			utf8_add(out, UTF8_REPLACEMENT);
	}
}

/* The library gives a U+FFFD for each byte that is no part of a character. */
static size_t
add_byte_run(struct decoding *d, size_t i)
{
	const struct buf *types = &d->model->subword.sentencepiece.types;
	struct buf *bytes = &d->in.text;

	for (bytes->len = 0;
	     i < d->count && (size_t)d->ids[i] < types->len && types->data[d->ids[i]] == PIECE_BYTE;
	     i++)
		buf_add_char(bytes, (char)byte_fallback_value(token_at(d, i)));
	for (struct span rest = buf_span(bytes); rest.len > 0;) {
		size_t valid = utf8_valid_prefix(rest);

		buf_add(&d->out.text, span_slice(rest, 0, valid));
		if (valid < rest.len)
			utf8_add(&d->out.text, UTF8_REPLACEMENT);
		rest = span_from(rest, min_size(valid + 1, rest.len));
	}
	d->stopped |= bytes->failed;
	return i;
}

/* The sentencepiece library's decoder.  Its content stands for an unknown token. */
static void
decode_sentencepiece(const struct step *step, struct decoding *d)
{
	const struct model *m = d->model;
	bool at_start = step->prefixed || step->cleanup;

	for (size_t i = 0; (i = add_byte_run(d, i)) < d->count; i++) {
		struct span token = token_at(d, i);
		bool is_added = added_has_id(&m->added, &m->vocab, d->ids[i]);
		enum piece_type type = is_added ?
		    PIECE_NORMAL :
		    (enum piece_type)m->subword.sentencepiece.types.data[d->ids[i]];

		at_start &= d->out.text.len == 0;
		if (type == PIECE_UNKNOWN)
			buf_add(&d->out.text, buf_span(&step->content));
		if (type == PIECE_UNKNOWN || type == PIECE_CONTROL)
			continue;
		if (at_start && span_skip(&token, CUT_MARK_TEXT))
			at_start = step->cleanup;
		while (token.len > 0)
			if (span_skip(&token, CUT_MARK_TEXT)) {
				buf_add_char(&d->out.text, ' ');
			} else {
				buf_add_char(&d->out.text, token.data[0]);
				token = span_from(token, 1);
			}
	}
	end_token(d);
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
	{"Replace", PARAMETERS({STEP("pattern", PATTERN, pattern)}, {STEP("content", TEXT, content)}),
	    .decode = decode_replace},
	{"BPEDecoder", PARAMETERS({STEP("suffix", TEXT, content)}), .prepare = prepare_bpe, .decode = decode_bpe},
	{"Fuse", .decode = decode_fuse},
	{"ByteFallback", .decode = decode_byte_fallback},
	{"SentencePiece", true, .decode = decode_sentencepiece},
};
/* clang-format on */

const struct stage stage_decoder = {"decoder", "decoders", kinds, COUNT_OF(kinds)};

static int
run_step(const struct step *step, struct decoding *d, struct error *err)
{
	struct token_list spare = d->in;

	d->in = d->out;
	d->out = spare;
	d->out.text.len = d->out.count = 0;
	d->stopped = false;
	d->regex.problem = NULL;
	regex_allow(&d->regex, d->count);
	step->kind->decode(step, d);
	d->ids = NULL;
	d->count = d->out.count;
	if (d->out.text.len > d->most)
		return error_set(err, "the model's decoder multiplies this text");
	return d->out.text.failed || d->stopped ? error_or_memory(err, d->regex.problem) : 0;
}

int
model_decode(const struct model *m, struct decoding *d, const int32_t *ids, size_t count,
    bool spell, struct error *err)
{
	const struct decoder *decoder = &m->decoder;
	struct buf *out = &d->out.text;

	d->model = m;
	d->ids = ids;
	d->count = count;
	d->most = count * max_size(m->vocab.longest, ADDED_BYTES_MAX) * PARAMETER_TEXT_MAX;
	out->len = 0;
	for (size_t i = 0; !spell && i < decoder->steps.count; i++)
		if (run_step(&decoder->steps.list[i], d, err) < 0)
			return -1;
	for (size_t i = 0; d->ids != NULL && i < count; i++) {
		buf_add_string(out, i > 0 && (spell || decoder->is_absent) ? " " : "");
		buf_add(out, token_at(d, i));
	}
	/* transformers tidies the whole text with WordPiece's list, less one entry. */
	for (size_t i = 0; decoder->tidies_text && !spell && !out->failed && i < COUNT_OF(cleanups);
	     i++)
		if (strcmp(cleanups[i][0], " do not") != 0)
			replace_all(out, 0, cleanups[i][0], cleanups[i][1]);
	return buf_check(out, err);
}

void
decoding_free(struct decoding *d)
{
	buf_free(&d->in.text);
	buf_free(&d->out.text);
	free(d->in.ends);
	free(d->out.ends);
	regex_state_free(&d->regex);
}
