#include "output/word_rows.h"

static void
put_pieces(const struct word_spec *spec, const struct word *word, bool as_ids, struct line *l)
{
	line_open_list(l);
	for (size_t i = word->tokens.first; i < word->tokens.first + word->tokens.count; i++)
		if (as_ids)
			line_number(l, word->source->tokens.ids[i]);
		else
			line_token(
			    l, row_text_token(word->source, word->model, i, spec->keep_unknown));
	line_close_list(l, word->tokens.count);
}

static void
put_indexes(struct indexes indexes, struct line *l)
{
	line_open_list(l);
	for (size_t i = 0; i < indexes.count; i++)
		line_number(l, indexes.items[i]);
	line_close_list(l, indexes.count);
}

static void
put_field(
    const struct word_spec *spec, const struct word_field *field, struct word *word, struct line *l)
{
	static const char *const flags[2][2] = {{"0", "1"}, {"false", "true"}};

	switch (field->type) {
	case WORD_NUMBER:
		buf_add_number(l->out, field->number(word));
		break;
	case WORD_FLAG:
		buf_add_string(l->out,
		    flags[l->json][field->test != NULL ? field->test(word->text) :
							 field->number(word) != 0]);
		break;
	case WORD_TEXT:
		line_text(l, field->text(word));
		break;
	case WORD_INDEXES:
		put_indexes(field->indexes(word), l);
		break;
	case WORD_TOKENS:
	case WORD_IDS:
		put_pieces(spec, word, field->type == WORD_IDS, l);
		break;
	}
}

void
word_rows_write(const struct word_spec *spec, struct word *word, struct buf *out)
{
	struct line l = {out, spec->json, false};

	line_kept(&l, spec->kept, word->record, word->index);
	for (size_t i = 0; i < spec->field_count; i++) {
		line_key(&l, spec->keys[i]);
		put_field(spec, spec->fields[i], word, &l);
	}
	line_end(&l);
	out->failed |= word->scratch.failed;
}
