#include "train/trainer.h"

#include <stdlib.h>

#include "train/search.h"

/* Add the entry that `spelling` holds, and empty that for the next. */
static int
add_entry(struct trainer *t, struct buf *spelling)
{
	int rc = spelling->failed || strset_add(&t->entries, buf_span(spelling)) < 0 ? -1 : 0;

	spelling->len = 0;
	return rc;
}

int
trainer_add_ascii(struct trainer *t, struct error *err)
{
	const struct model *m = t->model;
	const struct wordpiece *r = &m->subword.wordpiece;
	struct buf spelling = {0};
	int rc = 0;

	for (int later = 0; later < 2 && m->subword.kind != &subword_whole_words; later++)
		for (uint32_t c = '!'; c <= '~' && rc == 0; c++) {
			if ((steps_find(&m->normalizer, "Lowercase") != NULL && c >= 'A' &&
				c <= 'Z') ||
			    (later && pretokenizer_role(&m->pretokenizer, c) == CHAR_ISOLATED))
				continue;
			lattice_spell_char(c, !later, r, &spelling);
			rc = add_entry(t, &spelling);
		}
	buf_free(&spelling);
	return rc < 0 ? error_memory(err) : 0;
}

static int
by_count(const void *a, const void *b)
{
	const struct candidate *x = a, *y = b;

	if (x->count != y->count)
		return x->count > y->count ? -1 : 1;
	return (x->place > y->place) - (x->place < y->place);
}

/*
 * Characters come before longer pieces, commonest first, since a word with a
 * missing character is lost whole.  One seen only inside words may yet start one.
 */
static int
add_chars(struct trainer *t, const struct lattice *l, struct buf *spelling)
{
	size_t count = 0;
	int rc = 0;

	while (count < l->candidate_count && l->candidates[count].length == 1)
		count++;

	struct candidate *chars = calloc(count + 1, sizeof(*chars));

	if (chars == NULL)
		return -1;
	for (size_t i = 0; i < count; i++)
		chars[i] = l->candidates[i];
	qsort(chars, count, sizeof(*chars), by_count);
	for (int as_first = 0; as_first < 2; as_first++)
		for (size_t i = 0; i < count && chars[i].count >= t->min_count && rc == 0; i++) {
			if (t->entries.count == t->size) {
				t->chars_left_out += !as_first && l->chars[chars[i].place] > '~';
				continue;
			}
			lattice_spell_char(l->chars[chars[i].place], as_first || chars[i].first,
			    &t->model->subword.wordpiece, spelling);
			rc = add_entry(t, spelling);
		}
	free(chars);
	return rc;
}

static int
add_pieces(struct trainer *t, const struct lattice *l, struct buf *spelling)
{
	size_t room = min_size(t->size - t->entries.count, l->candidate_count), count = 0;
	uint32_t *chosen = calloc(room + 1, sizeof(*chosen));
	int rc = chosen == NULL ? -1 :
	    room > 0            ? search_pieces(l, room, t->min_count, t->report, chosen, &count) :
				  0;

	for (size_t i = 0; i < count && rc == 0; i++) {
		lattice_spell(l, chosen[i], &t->model->subword.wordpiece, spelling);
		rc = add_entry(t, spelling);
	}
	free(chosen);
	return rc;
}

/* A string is no candidate if twice as many words as there are entries are commoner. */
static uint64_t
candidate_floor(const struct trainer *t, const struct word_counts *words)
{
	size_t rank = 2 * (t->model->vocab.indexed + t->size);
	uint64_t floor = rank < words->count ? words->entries[rank].count : 0;

	return floor > t->min_count ? floor : t->min_count;
}

static int
learn_pieces(
    struct trainer *t, const struct word_counts *words, const struct trie *base, struct error *err)
{
	struct lattice lattice = {base};
	struct buf spelling = {0};
	int rc = lattice_build(
	    &lattice, words, &t->model->subword.wordpiece, candidate_floor(t, words), err);

	if (rc == 0 &&
	    ((base == NULL && add_chars(t, &lattice, &spelling) < 0) ||
		add_pieces(t, &lattice, &spelling) < 0))
		rc = error_memory(err);
	buf_free(&spelling);
	lattice_free(&lattice);
	return rc;
}

/* Keep the commonest words that fit, and list them in the order first seen. */
static int
learn_words(struct trainer *t, struct word_counts *words, struct error *err)
{
	size_t kept = 0;

	for (size_t i = 0; i < words->count && t->entries.count + kept < t->size; i++) {
		struct span word = word_counts_word(words, i);

		if (words->entries[i].count >= t->min_count && strset_find(&t->entries, word) < 0 &&
		    span_trim_end(word).len == word.len)
			words->entries[kept++] = words->entries[i];
	}
	words->count = kept;
	word_counts_sort_by_arrival(words);
	for (size_t i = 0; i < kept; i++)
		if (strset_add(&t->entries, word_counts_word(words, i)) < 0)
			return error_memory(err);
	return 0;
}

int
trainer_learn(struct trainer *t, struct word_counts *words, struct error *err)
{
	word_counts_sort_by_count(words);
	return t->model->subword.kind == &subword_whole_words ? learn_words(t, words, err) :
								learn_pieces(t, words, NULL, err);
}

/* The added tokens' spellings count too, so that no new piece repeats one. */
static struct span
entry_key(const void *vocab, size_t i, int32_t *value)
{
	*value = 0;
	return vocab_entry_text(vocab, i);
}

int
trainer_extend(struct trainer *t, struct word_counts *words, struct error *err)
{
	const struct vocab *v = &t->model->vocab;
	struct trie base = {0};
	int rc = trie_build(&base, (struct trie_keys){v, entry_key, v->count});

	if (rc <= 0)
		return rc < 0 ? error_memory(err) :
				error_set(err, "the model has too many entries to extend");
	word_counts_sort_by_count(words);
	rc = learn_pieces(t, words, &base, err);
	trie_free(&base);
	return rc;
}
