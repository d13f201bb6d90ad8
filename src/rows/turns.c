#include "rows/turns.h"

#include "token/model/unicode.h"

/* How many tokens end by that byte. */
static size_t
tokens_before(const struct tokens *t, size_t byte)
{
	size_t low = 0;

	for (size_t count = t->count + 1; count > 1; count -= count / 2)
		low += t->offsets[low + count / 2 - 1].end <= byte ? count / 2 : 0;
	return low;
}

/* The same by the places, from the nth on, which moves past those that end by then; or NO_LIMIT. */
static size_t
tokens_before_place(const struct encoding *text, size_t *n, size_t byte)
{
	while (*n < text->place_count && text->places[*n].bytes.end <= byte)
		++*n;
	if (*n < text->place_count && text->places[*n].bytes.start == byte)
		return text->places[*n].token;
	if (*n > 0 && text->places[*n - 1].bytes.end == byte)
		return text->places[*n - 1].token + 1;
	return byte == text->cell->text.len && text->tokens.count < text->limit ?
	    text->tokens.count :
	    NO_LIMIT;
}

bool
turns_are_placed(const struct turns *turns, const struct encoding *text)
{
	size_t n = 0;

	for (const struct range *turn = turns->items; turn < turns->items + turns->count; turn++)
		if (tokens_before_place(text, &n, turn->start) == NO_LIMIT ||
		    tokens_before_place(text, &n, turn->end) == NO_LIMIT || n == 0 ||
		    text->places[n - 1].bytes.start < turn->start ||
		    unicode_trim(
			span_slice(text->cell->text, text->places[n - 1].bytes.end, turn->end))
			    .len > 0)
			return false;
	return true;
}

/* The most of a turn's first tokens that stand anywhere in the prompt. */
static size_t
opening_length(const struct turns *turns, const int32_t *ids, size_t count)
{
	size_t longest = 0;

	for (size_t start = 0; start + longest < turns->prompt_count; start++) {
		size_t len = 0;

		while (len < min_size(count, turns->prompt_count - start) &&
		    ids[len] == turns->prompt[start + len])
			len++;
		longest = max_size(longest, len);
	}
	return longest;
}

static inline bool
is_added(const struct model *m, int32_t id)
{
	return added_has_id(&m->added, &m->vocab, id);
}

/* Whether a turn ends in an added token, white space aside. */
static bool
is_closed(const struct model *m, struct span text, const struct tokens *t, size_t start, size_t end)
{
	for (; end > start && !is_added(m, t->ids[end - 1]); end--)
		if (unicode_trim(span_range(text, t->offsets[end - 1])).len > 0)
			return false;
	return end > start;
}

/* The compiler makes vector stores only of a loop whose length it knows. */
static void
clear_labels(int32_t *labels, size_t count)
{
	for (; count >= 16; count -= 16, labels += 16)
		for (size_t i = 0; i < 16; i++)
			labels[i] = ROW_NO_LABEL;
	for (size_t i = 0; i < count; i++)
		labels[i] = ROW_NO_LABEL;
}

void
turns_fill_labels(
    const struct turns *turns, const struct model *m, const struct encoding *text, int32_t *labels)
{
	const struct tokens *t = &text->tokens;
	size_t n = 0;

	clear_labels(labels, t->count);
	for (const struct range *turn = turns->items; turn < turns->items + turns->count; turn++) {
		size_t start = t->detailed ? tokens_before(t, turn->start) :
					     tokens_before_place(text, &n, turn->start);
		size_t end = t->detailed ? tokens_before(t, turn->end) :
					   tokens_before_place(text, &n, turn->end);

		if (!turns->are_exact) {
			/* Some templates end a turn only with the token that opens the next. */
			bool takes_next = t->detailed && end < t->count &&
			    is_added(m, t->ids[end]) &&
			    !is_closed(m, text->cell->text, t, start, end);

			start += opening_length(turns, t->ids + start, end - start);
			end += takes_next;
		}
		memcpy(labels + start, t->ids + start, (end - start) * sizeof(*labels));
	}
}
