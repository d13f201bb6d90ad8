#include "words/word.h"

void
word_start(struct word *w, const struct record *record, const struct row_text *source)
{
	*w = (struct word){w->model, w->stop_words, w->stream, record, source,
	    .annotations = w->annotations, .scratch = w->scratch};
}

/*
 * Where a space opens a word's first token, it is not a part of the word, unless it is all of it.
 */
static struct range
bytes_of_word(const struct word *w, size_t first)
{
	const struct tokens *t = &w->source->tokens;
	struct range bytes = {
	    t->offsets[first].start, t->offsets[tokens_word_end(t, first) - 1].end};
	struct span text = span_range(w->source->text, bytes);
	size_t space = unicode_skip_space(text, 0);

	if (space > 0 && space < text.len &&
	    pretokenizer_role(&w->model->pretokenizer, ' ') != CHAR_SEPARATOR)
		bytes.start += (uint32_t)space;
	return bytes;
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
		w->bytes = bytes_of_word(w, first);
		if (end < t->count)
			w->next_start = bytes_of_word(w, end).start;
	}
	w->text = span_range(cell->text, w->bytes);
	return true;
}

void
word_free(struct word *w)
{
	buf_free(&w->scratch);
	annotations_free(&w->annotations);
}
