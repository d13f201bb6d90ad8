#include "output/word_rows.h"

#include "base/utf8.h"
#include "words/lexical.h"
#include "words/like.h"

const char *const word_field_names[] = {"record", "index", "start", "end", "text", "whitespace",
    "lower", "norm", "shape", "prefix", "suffix", "length", "tokens", "ids", "is_oov", "is_alpha",
    "is_ascii", "is_digit", "is_lower", "is_upper", "is_title", "is_punct", "is_space",
    "is_bracket", "is_quote", "is_left_punct", "is_right_punct", "like_url", "like_email",
    "like_num", "is_stop"};

static bool (*const predicates[])(struct span) = {lexical_is_alpha, lexical_is_ascii,
    lexical_is_digit, lexical_is_lower, lexical_is_upper, lexical_is_title, lexical_is_punct,
    lexical_is_space, lexical_is_bracket, lexical_is_quote, lexical_is_left_punct,
    lexical_is_right_punct};

struct word {
	const struct record *record;
	const struct row_text *source;
	size_t index;
	struct slice tokens;
	struct range bytes;
	size_t next_start;
	struct span text;
	struct like_flags like;
};

/* What WordPiece sees; or an added token, which it does not see. */
static struct span
normal_form(struct word_writer *w, const struct word *word)
{
	const struct model *m = w->spec->model;
	const struct added_token *added = added_find(&m->added, span_trim(word->text));

	if (added != NULL && word->tokens.count == 1 &&
	    added->id == word->source->tokens.ids[word->tokens.first] &&
	    !(added->special && m->added.split_special))
		return span_trim(vocab_token(&m->vocab, added->id));
	encoder_normalize(w->encoder, word->text, &w->scratch);
	return span_trim(buf_span(&w->scratch));
}

static struct span
text_field(struct word_writer *w, const struct word *word, enum word_field field)
{
	w->scratch.len = 0;
	switch (field) {
	case WORD_WHITESPACE:
		return span_slice(word->source->text, word->bytes.end,
		    max_size(word->next_start, word->bytes.end));
	case WORD_LOWER:
		lexical_lower(word->text, &w->scratch);
		return buf_span(&w->scratch);
	case WORD_NORM:
		return normal_form(w, word);
	case WORD_SHAPE:
		lexical_shape(word->text, &w->scratch);
		return buf_span(&w->scratch);
	case WORD_PREFIX:
		return lexical_prefix(word->text);
	case WORD_SUFFIX:
		return lexical_suffix(word->text);
	default:
		return word->text;
	}
}

static uint64_t
number_field(const struct word *word, enum word_field field)
{
	switch (field) {
	case WORD_RECORD:
		return word->record->index;
	case WORD_INDEX:
		return word->index;
	case WORD_START:
		return units_range(&word->source->units, word->bytes).start;
	case WORD_END:
		return units_range(&word->source->units, word->bytes).end;
	default:
		return utf8_length(word->text);
	}
}

static bool
boolean_field(struct word_writer *w, struct word *word, enum word_field field)
{
	struct like_flags *like = &word->like;
	bool unknown = false;

	if (field == WORD_IS_STOP)
		return strset_find(&w->spec->stop_words, text_field(w, word, WORD_LOWER)) >= 0;
	if (field >= WORD_LIKE_URL) {
		like_advance(like, word->source->text, word->bytes.start);
		return like_covers(like, word->bytes) &&
		    (field == WORD_LIKE_URL          ? like->url :
			    field == WORD_LIKE_EMAIL ? like->email :
						       like->number);
	}
	if (field >= WORD_IS_ALPHA)
		return predicates[field - WORD_IS_ALPHA](word->text);
	for (size_t i = 0; i < word->tokens.count; i++)
		unknown |=
		    word->source->tokens.ids[word->tokens.first + i] == w->spec->model->unk_id;
	return unknown;
}

static void
put_pieces(
    const struct word_spec *spec, const struct word *word, enum word_field field, struct line *l)
{
	line_open_list(l);
	for (size_t i = word->tokens.first; i < word->tokens.first + word->tokens.count; i++) {
		if (field == WORD_TOKENS) {
			line_token(
			    l, row_text_token(word->source, spec->model, i, spec->keep_unknown));
			continue;
		}
		buf_add_number(l->out, word->source->tokens.ids[i]);
		buf_add_char(l->out, l->json ? ',' : ' ');
	}
	line_close_list(l, word->tokens.count);
}

static void
put_word(struct word_writer *w, struct word *word, struct buf *out)
{
	static const char *const booleans[2][2] = {{"0", "1"}, {"false", "true"}};
	const struct word_spec *spec = w->spec;
	struct line l = {out, spec->json, false};

	line_kept(&l, spec->kept, word->record, word->index);
	for (size_t i = 0; i < spec->field_count; i++) {
		enum word_field field = (enum word_field)spec->fields[i];

		line_key(&l, word_field_names[field]);
		if (field >= WORD_IS_OOV)
			buf_add_string(out, booleans[spec->json][boolean_field(w, word, field)]);
		else if (field >= WORD_TOKENS)
			put_pieces(spec, word, field, &l);
		else if (field >= WORD_TEXT && field <= WORD_SUFFIX)
			line_text(&l, text_field(w, word, field));
		else
			buf_add_number(out, (int64_t)number_field(word, field));
	}
	line_end(&l);
	out->failed |= w->scratch.failed;
}

/* Find the word's tokens after those of the last.  One that the input marked may have none. */
static void
locate(struct word *word)
{
	const struct cell *cell = word->record->texts;
	const struct tokens *t = &word->source->tokens;
	size_t first = word->tokens.first + word->tokens.count, end = first;

	if (first < t->count && (size_t)t->words[first] == word->index)
		end = tokens_word_end(t, first);
	word->tokens = (struct slice){first, end - first};
	word->next_start = cell->text.len;
	if (cell->is_list) {
		word->bytes = cell->items[word->index];
		if (word->index + 1 < cell->item_count)
			word->next_start = cell->items[word->index + 1].start;
	} else {
		word->bytes = (struct range){t->offsets[first].start, t->offsets[end - 1].end};
		if (end < t->count)
			word->next_start = t->offsets[end].start;
	}
	word->text = span_range(cell->text, word->bytes);
}

void
word_rows_write(struct word_writer *w, const struct record *record, const struct row_text *text,
    struct sink *out)
{
	struct word word = {.record = record, .source = text};

	for (; word.index < (size_t)text->tokens.word_count && sink_flush_if_full(out) == 0;
	     word.index++) {
		locate(&word);
		put_word(w, &word, &out->buf);
	}
}

void
word_rows_header(const struct word_spec *spec, struct buf *out)
{
	const char *keys[WORD_FIELD_COUNT];

	for (size_t i = 0; i < spec->field_count; i++)
		keys[i] = word_field_names[spec->fields[i]];
	line_header(out, spec->kept, keys, spec->field_count);
}

void
word_writer_free(struct word_writer *w)
{
	buf_free(&w->scratch);
}
