#include "base/span.h"

struct span
span_take_word(struct span *s)
{
	size_t len = 0;

	while (s->len > 0 && ascii_is_space(s->data[0]))
		*s = span_from(*s, 1);
	while (len < s->len && !ascii_is_space(s->data[len]))
		len++;

	struct span word = {s->data, len};

	if (len > 0)
		*s = span_from(*s, len);
	return word;
}

struct span
span_trim(struct span s)
{
	while (s.len > 0 && ascii_is_space(s.data[0]))
		s = span_from(s, 1);
	return span_trim_end(s);
}

bool
span_skip(struct span *s, const char *prefix)
{
	if (!span_starts(*s, span_of(prefix)))
		return false;
	*s = span_from(*s, strlen(prefix));
	return true;
}

bool
span_ends(struct span s, const char *suffix)
{
	size_t len = strlen(suffix);

	return s.len >= len && span_is(span_from(s, s.len - len), suffix);
}

size_t
span_count(struct span s, char c)
{
	size_t count = 0;

	for (size_t i = 0; i < s.len; i++)
		count += s.data[i] == c;
	return count;
}

int
span_compare(struct span a, struct span b)
{
	size_t common = min_size(a.len, b.len);
	int order = common > 0 ? memcmp(a.data, b.data, common) : 0;

	return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

bool
span_number(struct span s, uint64_t max, uint64_t *value)
{
	uint64_t n = 0;

	for (size_t i = 0; i < s.len; i++) {
		uint64_t digit = (uint64_t)(s.data[i] - '0');

		if (digit > 9 || digit > max || n > (max - digit) / 10)
			return false;
		n = n * 10 + digit;
	}
	*value = n;
	return s.len > 0;
}

bool
span_is_listed(struct span word, const char *list)
{
	const char *at = list, *end = list + strlen(list);

	if (word.len == 0 || span_has(word, ' '))
		return false;
	for (; (at = memmem(at, (size_t)(end - at), word.data, word.len)) != NULL; at++)
		if ((at == list || ascii_is_space(at[-1])) &&
		    (at + word.len == end || ascii_is_space(at[word.len])))
			return true;
	return false;
}
