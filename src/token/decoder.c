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

void
model_decode(const struct model *m, const int32_t *ids, size_t count, struct buf *out)
{
	switch (m->decoder.kind) {
	case DECODER_WORDPIECE:
		for (size_t i = 0; i < count; i++)
			add_wordpiece(m, vocab_token(&m->vocab, ids[i]), i == 0, out);
		break;
	case DECODER_SPACES:
		model_spell(m, ids, count, out);
		break;
	}
}
