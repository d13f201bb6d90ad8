#include "train/word_counts.h"

#include <stdlib.h>

/* Give each new word an entry. */
static int
catch_up(struct word_counts *l)
{
	if (ARRAY_RESERVE(l->entries, l->cap, l->words.count) < 0)
		return -1;
	for (; l->count < l->words.count; l->count++)
		l->entries[l->count] = (struct word_count){.word = l->count};
	return 0;
}

int
word_counts_add(struct word_counts *l, const struct tokens *ids, uint64_t record, size_t text)
{
	if (catch_up(l) < 0)
		return -1;
	for (size_t i = 0; i < ids->count; i++) {
		struct word_count *entry = &l->entries[ids->ids[i]];

		if (entry->count++ == 0) {
			entry->record = record;
			entry->place = (uint64_t)text << 32 | i;
		}
	}
	return 0;
}

static int
by_arrival(const void *a, const void *b)
{
	const struct word_count *x = a, *y = b;

	if (x->record != y->record)
		return x->record < y->record ? -1 : 1;
	return (x->place > y->place) - (x->place < y->place);
}

static int
by_count(const void *a, const void *b)
{
	const struct word_count *x = a, *y = b;

	return x->count != y->count ? (x->count > y->count ? -1 : 1) : by_arrival(a, b);
}

int
word_counts_merge(struct word_counts *sum, const struct word_counts *part)
{
	for (size_t i = 0; i < part->count; i++) {
		const struct word_count *from = &part->entries[i];

		if (from->count == 0)
			continue;

		int32_t number = strset_add(&sum->words, word_counts_word(part, i));

		if (number < 0 || catch_up(sum) < 0)
			return -1;

		struct word_count *to = &sum->entries[number];

		if (to->count == 0 || by_arrival(from, to) < 0) {
			to->record = from->record;
			to->place = from->place;
		}
		to->count += from->count;
	}
	return 0;
}

void
word_counts_sort_by_arrival(struct word_counts *l)
{
	if (l->count > 0)
		qsort(l->entries, l->count, sizeof(*l->entries), by_arrival);
}

void
word_counts_sort_by_count(struct word_counts *l)
{
	if (l->count > 0)
		qsort(l->entries, l->count, sizeof(*l->entries), by_count);
}

void
word_counts_free(struct word_counts *l)
{
	strset_free(&l->words);
	free(l->entries);
}
