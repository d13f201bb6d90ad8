#include "token/pretokenize/byte_level.h"
#include "token/token.h"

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
add_wordpiece(const struct model *m, struct span token, bool first, struct buf *out)
{
	struct span marker = marker_text(&m->decoder.marker);
	bool marked = span_starts(token, marker), marks_first = m->subword.wordpiece.marks_first;
	size_t start = out->len;

	/* Where the marker opens words, an unknown or special token is a word too. */
	if (!first && (marks_first ? marked || added_find(&m->added, token) != NULL : !marked))
		buf_add_char(out, ' ');
	if (marked && (!first || marks_first))
		token = span_from(token, marker.len);
	buf_add(out, token);
	if (m->decoder.cleanup && !out->failed && may_need_cleanup(token))
		for (size_t i = 0; i < COUNT_OF(cleanups); i++)
			replace_all(out, start, cleanups[i][0], cleanups[i][1]);
}

void
model_spell(const struct model *m, const int32_t *ids, size_t count, struct buf *out)
{
	for (size_t i = 0; i < count; i++) {
		buf_add_string(out, i > 0 ? " " : "");
		buf_add(out, vocab_token(&m->vocab, ids[i]));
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

/* The tokens may hold only a part of a character. */
static void
repair(struct buf *out, size_t start)
{
	struct span text = span_from(buf_span(out), start);
	struct buf valid = {0};

	if (utf8_valid_prefix(text) == text.len)
		return;
	utf8_repair(&valid, text);
	out->len = start;
	out->failed |= valid.failed;
	buf_add(out, buf_span(&valid));
	buf_free(&valid);
}

static void
add_metaspace(const struct decoder *d, struct span token, bool first, struct buf *out)
{
	while (token.len > 0) {
		bool marked = span_starts(token, marker_text(&d->marker));

		if (!marked || !first || !d->prefixed)
			buf_add_char(out, (char)(marked ? ' ' : token.data[0]));
		token = span_from(token, marked ? d->marker.len : 1);
	}
}

static void
add_token(const struct model *m, struct span token, bool first, struct buf *out)
{
	switch (m->decoder.kind) {
	case DECODER_WORDPIECE:
		add_wordpiece(m, token, first, out);
		break;
	case DECODER_SPACES:
		buf_add_string(out, first ? "" : " ");
		buf_add(out, token);
		break;
	case DECODER_BYTE_LEVEL:
		add_bytes(token, out);
		break;
	case DECODER_METASPACE:
		add_metaspace(&m->decoder, token, first, out);
		break;
	}
}

void
model_decode(const struct model *m, const int32_t *ids, size_t count, struct buf *out)
{
	size_t start = out->len;

	for (size_t i = 0; i < count; i++)
		add_token(m, vocab_token(&m->vocab, ids[i]), i == 0, out);
	if (m->decoder.kind == DECODER_BYTE_LEVEL)
		repair(out, start);
	/* transformers has the same list, less one. */
	for (size_t i = 0; m->decoder.tidies_text && !out->failed && i < COUNT_OF(cleanups); i++)
		if (strcmp(cleanups[i][0], " do not") != 0)
			replace_all(out, start, cleanups[i][0], cleanups[i][1]);
}
