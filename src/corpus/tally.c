#include "corpus/tally.h"

#include <stdlib.h>

#define TALLY_WORDS_MAX 100000

static int
add_count(struct tally *t, struct span word, uint64_t count)
{
	size_t known = t->words.count;
	int32_t number = strset_add(&t->words, word);

	if (number < 0 || ARRAY_RESERVE(t->counts, t->cap, t->words.count) < 0)
		return -1;
	t->counts[number] = count + ((size_t)number < known ? t->counts[number] : 0);
	return 0;
}

static size_t
count_above(const struct tally *t, uint64_t floor)
{
	size_t count = 0;

	for (size_t i = 0; i < t->words.count; i++)
		count += t->counts[i] > floor;
	return count;
}

/* Keep at most half of the words: the commonest. */
static int
forget(struct tally *t)
{
	struct tally kept = {.forgot = true};
	uint64_t floor = 1;
	int rc = 0;

	while (count_above(t, floor) > TALLY_WORDS_MAX / 2)
		floor *= 2;
	for (size_t i = 0; i < t->words.count && rc == 0; i++)
		if (t->counts[i] > floor)
			rc = add_count(&kept, strset_get(&t->words, i), t->counts[i]);
	tally_free(t);
	*t = kept;
	return rc;
}

int
word_list_add(struct word_list *l, struct span word)
{
	buf_add(&l->text, word);
	if (l->text.failed || ARRAY_RESERVE(l->ends, l->cap, l->count + 1) < 0)
		return -1;
	l->ends[l->count++] = l->text.len;
	return 0;
}

int
tally_take(struct tally *t, struct word_list *l)
{
	for (size_t i = 0, start = 0; i < l->count; start = l->ends[i++])
		if ((t->words.count == TALLY_WORDS_MAX && forget(t) < 0) ||
		    add_count(t, span_slice(buf_span(&l->text), start, l->ends[i]), 1) < 0)
			return -1;
	l->count = l->text.len = 0;
	return 0;
}

size_t
tally_top(const struct tally *t, size_t *top, size_t most)
{
	size_t count = 0;

	for (size_t i = 0; i < t->words.count; i++) {
		size_t place = count;

		count = min_size(count + 1, most);
		for (; place > 0 && t->counts[top[place - 1]] < t->counts[i]; place--)
			if (place < most)
				top[place] = top[place - 1];
		if (place < most)
			top[place] = i;
	}
	return count;
}

void
tally_free(struct tally *t)
{
	strset_free(&t->words);
	free(t->counts);
}

void
word_list_free(struct word_list *l)
{
	buf_free(&l->text);
	free(l->ends);
}
