/* The "model" of an exported tokenizer.json. */
#include <stdio.h>

#include "base/escape.h"
#include "load/pieces.h"
#include "output/export.h"

void
export_token(const struct model *m, const char *before, int32_t id, struct buf *out)
{
	buf_add_string(out, before);
	escape_json(out, added_original(&m->added, &m->vocab, id));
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
add_merges(const struct model *m, struct buf *out)
{
	const struct bpe *b = &m->subword.bpe;

	buf_add_string(out, ",\n    \"merges\": [");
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
add_scores(const struct model *m, struct buf *out)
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
	const struct subword_kind *kind = m->subword.kind;

	buf_printf(out, "  \"model\": {\n    \"type\": \"%s\"", kind->name);
	if (!kind->has_scores && m->unk_id >= 0)
		export_token(m, ",\n    \"unk_token\": ", m->unk_id, out);
	parameters_write(kind->parameters, &m->subword, ",\n    ", out);
	if (kind->has_merges)
		add_merges(m, out);
	if (kind->has_scores)
		add_scores(m, out);
	else
		add_ids(&m->vocab, out);
	buf_add_string(out, "\n  }\n");
}
