#include "words/word.h"

#include "base/utf8.h"
#include "words/lexical.h"

void
word_start(struct word *w, const struct record *record, const struct row_text *source)
{
	*w = (struct word){
	    w->model, w->encoder, w->stop_words, record, source, .scratch = w->scratch};
}

/* A word that the input marked may have no token; any other is known by its tokens. */
bool
word_next(struct word *w)
{
	const struct cell *cell = w->record->texts;
	const struct tokens *t = &w->source->tokens;
	size_t first = w->tokens.first + w->tokens.count, end = first;

	if (cell->is_list ? w->next_index == cell->item_count : first == t->count)
		return false;
	w->index = cell->is_list ? w->next_index++ : (size_t)t->words[first];
	if (first < t->count && (size_t)t->words[first] == w->index)
		end = tokens_word_end(t, first);
	w->tokens = (struct slice){first, end - first};
	w->next_start = cell->text.len;
	if (cell->is_list) {
		w->bytes = cell->items[w->index];
		if (w->next_index < cell->item_count)
			w->next_start = cell->items[w->next_index].start;
	} else {
		w->bytes = (struct range){t->offsets[first].start, t->offsets[end - 1].end};
		if (end < t->count)
			w->next_start = t->offsets[end].start;
	}
	w->text = span_range(cell->text, w->bytes);
	return true;
}

void
word_free(struct word *w)
{
	buf_free(&w->scratch);
}

static int64_t
record(struct word *w)
{
	return (int64_t)w->record->index;
}

static int64_t
word_index(struct word *w)
{
	return (int64_t)w->index;
}

static int64_t
start(struct word *w)
{
	return units_range(&w->source->units, w->bytes).start;
}

static int64_t
end(struct word *w)
{
	return units_range(&w->source->units, w->bytes).end;
}

static int64_t
length(struct word *w)
{
	return (int64_t)utf8_length(w->text);
}

static struct span
text(struct word *w)
{
	return w->text;
}

static struct span
whitespace(struct word *w)
{
	return span_slice(w->source->text, w->bytes.end, max_size(w->next_start, w->bytes.end));
}

static struct span
lower(struct word *w)
{
	w->scratch.len = 0;
	lexical_lower(w->text, &w->scratch);
	return buf_span(&w->scratch);
}

/* What the subword model sees; or an added token, which it does not see. */
static struct span
norm(struct word *w)
{
	const struct model *m = w->model;
	const struct added_token *added = added_find(&m->added, span_trim(w->text));

	if (added != NULL && w->tokens.count == 1 &&
	    added->id == w->source->tokens.ids[w->tokens.first] &&
	    !(added->special && m->added.split_special))
		return span_trim(vocab_token(&m->vocab, added->id));
	w->scratch.len = 0;
	encoder_normalize(w->encoder, w->text, &w->scratch);
	return span_trim(buf_span(&w->scratch));
}

static struct span
shape(struct word *w)
{
	w->scratch.len = 0;
	lexical_shape(w->text, &w->scratch);
	return buf_span(&w->scratch);
}

static struct span
prefix(struct word *w)
{
	return lexical_prefix(w->text);
}

static struct span
suffix(struct word *w)
{
	return lexical_suffix(w->text);
}

static int64_t
is_oov(struct word *w)
{
	for (size_t i = 0; i < w->tokens.count; i++)
		if (w->source->tokens.ids[w->tokens.first + i] == w->model->unk_id)
			return true;
	return false;
}

static bool
is_judged(struct word *w)
{
	like_advance(&w->like, w->source->text, w->bytes.start);
	return like_covers(&w->like, w->bytes);
}

static int64_t
like_url(struct word *w)
{
	return is_judged(w) && w->like.url;
}

static int64_t
like_email(struct word *w)
{
	return is_judged(w) && w->like.email;
}

static int64_t
like_num(struct word *w)
{
	return is_judged(w) && w->like.number;
}

static int64_t
is_stop(struct word *w)
{
	return strset_find(w->stop_words, lower(w)) >= 0;
}

static const struct word_field table[] = {
    {"record", WORD_NUMBER, .number = record},
    {"index", WORD_NUMBER, .number = word_index},
    {"start", WORD_NUMBER, .number = start},
    {"end", WORD_NUMBER, .number = end},
    {"text", WORD_TEXT, .text = text},
    {"whitespace", WORD_TEXT, .text = whitespace},
    {"lower", WORD_TEXT, .text = lower},
    {"norm", WORD_TEXT, .text = norm},
    {"shape", WORD_TEXT, .text = shape},
    {"prefix", WORD_TEXT, .text = prefix},
    {"suffix", WORD_TEXT, .text = suffix},
    {"length", WORD_NUMBER, .number = length},
    {"tokens", WORD_TOKENS},
    {"ids", WORD_IDS},
    {"is_oov", WORD_FLAG, .number = is_oov},
    {"is_alpha", WORD_FLAG, .test = lexical_is_alpha},
    {"is_ascii", WORD_FLAG, .test = lexical_is_ascii},
    {"is_digit", WORD_FLAG, .test = lexical_is_digit},
    {"is_lower", WORD_FLAG, .test = lexical_is_lower},
    {"is_upper", WORD_FLAG, .test = lexical_is_upper},
    {"is_title", WORD_FLAG, .test = lexical_is_title},
    {"is_punct", WORD_FLAG, .test = lexical_is_punct},
    {"is_space", WORD_FLAG, .test = lexical_is_space},
    {"is_bracket", WORD_FLAG, .test = lexical_is_bracket},
    {"is_quote", WORD_FLAG, .test = lexical_is_quote},
    {"is_left_punct", WORD_FLAG, .test = lexical_is_left_punct},
    {"is_right_punct", WORD_FLAG, .test = lexical_is_right_punct},
    {"like_url", WORD_FLAG, .number = like_url},
    {"like_email", WORD_FLAG, .number = like_email},
    {"like_num", WORD_FLAG, .number = like_num},
    {"is_stop", WORD_FLAG, NEEDS_STOP_WORDS, .number = is_stop},
};
_Static_assert(COUNT_OF(table) <= WORD_FIELDS_MAX, "a row can show every field");

const struct word_field *
word_field_at(size_t i)
{
	return i < COUNT_OF(table) ? &table[i] : NULL;
}
