#include "token/model/regex_source.h"

#include <stdlib.h>

#include "base/utf8.h"

static void
add(struct regex_source *s, struct span part)
{
	buf_add(&s->portable, part);
	buf_add(&s->metered, part);
}

static void
note_character(struct regex_source *s, uint32_t cp)
{
	if (cp >= 0x80 && ARRAY_RESERVE(s->spelled, s->spelled_cap, s->spelled_count + 1) < 0)
		s->portable.failed = true;
	else if (cp >= 0x80)
		s->spelled[s->spelled_count++] = cp;
}

/* The length of the first `from` bytes, and of all up to and including the next `closer`. */
static size_t
through(struct span text, size_t from, char closer)
{
	return min_size(from + span_find(span_from(text, from), closer) + 1, text.len);
}

/* Return the length of the escape that opens the text, such as \d, \p{L} or \x{1F600}. */
static size_t
read_escape(struct regex_source *s, struct span text)
{
	char letter = text.data[1], digits[9] = {0};
	bool has_braces =
	    ascii_is_in(letter, "pPxo") && span_starts(span_from(text, 2), span_of("{"));
	size_t len = has_braces ? through(text, 2, '}') : 1 + utf8_size(utf8_at(text.data, 1));
	struct span number = span_from(text, 2 + has_braces);

	s->uses_properties |= ascii_is_in(letter, "pPwWdDbBXyY");
	memcpy(digits, number.data, min_size(number.len, has_braces ? sizeof(digits) - 1 : 4));
	if (letter == 'u' || (has_braces && ascii_is_in(letter, "xo")))
		note_character(s, (uint32_t)strtoul(digits, NULL, letter == 'o' ? 8 : 16));
	else
		note_character(s, utf8_at(text.data, 1));
	return len;
}

/* The length of the quantifier that opens the text, or 0. */
static size_t
quantifier_length(struct span text)
{
	size_t len = 1;

	if (text.len == 0 || text.data[0] != '{')
		return text.len > 0 && ascii_is_in(text.data[0], "*+?");
	while (len < text.len && (ascii_is_digit(text.data[len]) || text.data[len] == ','))
		len++;
	return len > 1 && len < text.len && text.data[len] == '}' ? len + 1 : 0;
}

/* Copy the quantifiers that open the text, and return their length. */
static size_t
add_quantifiers(struct regex_source *s, struct span text)
{
	size_t len = 0;

	for (size_t more; (more = quantifier_length(span_from(text, len))) > 0;)
		len += more;
	add(s, span_slice(text, 0, len));
	if (span_count(span_slice(text, 0, len), '?') < len)
		buf_add_string(&s->metered, "(?{.})");
	return len;
}

/* Copy the class item that opens the text, such as [:alpha:], and return its length. */
static size_t
add_posix_class(struct regex_source *s, struct span text)
{
	struct span item = span_slice(text, 0, through(text, 0, ']'));

	s->uses_properties = true;
	/* Since Oniguruma 6.9.9, this one has the symbols too. */
	if (span_is(item, "[:punct:]"))
		add(s, span_of("[\\p{P}\\p{S}]"));
	else if (span_is(item, "[:^punct:]"))
		add(s, span_of("[^\\p{P}\\p{S}]"));
	else
		add(s, item);
	return item.len;
}

/* Return the length of anything else that opens the text, and keep the depth of classes. */
static size_t
read_item(struct regex_source *s, struct span text, size_t *depth)
{
	struct span rest = text;

	if (text.data[0] == '\\' && text.len > 1)
		return read_escape(s, text);
	if (*depth == 0 && span_starts(text, span_of("(?#")))
		return through(text, 0, ')');
	if (*depth == 0 && (span_skip(&rest, "(?") || span_skip(&rest, "(*")))
		return 2;
	if (span_skip(&rest, "[")) {
		++*depth;
		span_skip(&rest, "^");
		span_skip(&rest, "]"); /* which, coming first, stands for itself */
		return text.len - rest.len;
	}
	*depth -= *depth > 0 && text.data[0] == ']';
	note_character(s, utf8_at(text.data, 0));
	return utf8_size(utf8_at(text.data, 0));
}

int
regex_source_read(struct regex_source *s, struct span text)
{
	for (size_t len, depth = 0; text.len > 0; text = span_from(text, len)) {
		if (depth == 0 && quantifier_length(text) > 0) {
			len = add_quantifiers(s, text);
		} else if (depth > 0 && span_starts(text, span_of("[:"))) {
			len = add_posix_class(s, text);
		} else {
			len = read_item(s, text, &depth);
			add(s, span_slice(text, 0, len));
		}
	}
	return s->portable.failed || s->metered.failed ? -1 : 0;
}

bool
regex_source_separates(const struct regex_source *s, uint32_t a, uint32_t b)
{
	for (size_t i = 0; i < s->spelled_count; i++)
		if (s->spelled[i] >= min_size(a, b) && s->spelled[i] <= max_size(a, b))
			return true;
	return false;
}

void
regex_source_free(struct regex_source *s)
{
	buf_free(&s->portable);
	buf_free(&s->metered);
	free(s->spelled);
}
