#include "base/python.h"

/* Copy the string that opens the text, and return its length there. */
static size_t
add_string(struct buf *out, struct span text)
{
	size_t at = 1;

	buf_add_char(out, '"');
	for (; at < text.len && text.data[at] != text.data[0]; at++) {
		bool escaped = text.data[at] == '\\' && at + 1 < text.len;

		at += escaped;
		if (escaped ? text.data[at] != '\'' : text.data[at] == '"')
			buf_add_char(out, '\\');
		buf_add_char(out, text.data[at]);
	}
	buf_add_string(out, at < text.len ? "\"" : "");
	return min_size(at + 1, text.len);
}

/* The same for a number or a name. */
static size_t
add_word(struct buf *out, struct span text)
{
	static const char *const names[][2] = {{"None", "null"}, {"True", "true"},
	    {"False", "false"}, {"NaN", "null"}, {"-NaN", "null"}, {"nan", "null"},
	    {"Infinity", "null"}, {"-Infinity", "null"}};
	struct span word = {text.data, 1};

	while (word.len < text.len && !ascii_is_space(text.data[word.len]) &&
	    !ascii_is_in(text.data[word.len], ",:[](){}'\""))
		word.len++;
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (span_is(word, names[i][0])) {
			buf_add_string(out, names[i][1]);
			return word.len;
		}
	buf_add(out, word);
	buf_add_string(out, span_ends(word, ".") ? "0" : "");
	return word.len;
}

void
python_to_json(struct buf *out, struct span text)
{
	bool after_value = false;

	for (size_t len; text.len > 0; text = span_from(text, len)) {
		char c = text.data[0];
		bool closes = ascii_is_in(c, ")]}"), parts = ascii_is_in(c, ",:"),
		     opens = ascii_is_in(c, "([{");

		len = 1;
		if (after_value && !closes && !parts && !ascii_is_space(c))
			buf_add_char(out, ',');
		if (closes || parts || opens || ascii_is_space(c))
			buf_add_char(out, (char)(c == '(' ? '[' : c == ')' ? ']' : c));
		else
			len = ascii_is_in(c, "'\"") ? add_string(out, text) : add_word(out, text);
		after_value = ascii_is_space(c) ? after_value : !opens && !parts;
	}
}

void
python_respell_numbers(struct buf *out, struct span json)
{
	for (bool quoted = false; json.len > 0;) {
		size_t len = quoted && json.data[0] == '\\' && json.len > 1 ? 2 : 1;

		if (!quoted && ascii_is_in(json.data[0], "NI-") &&
		    (span_skip(&json, "NaN") || span_skip(&json, "-NaN") ||
			span_skip(&json, "Infinity") || span_skip(&json, "-Infinity"))) {
			buf_add_string(out, "null");
			continue;
		}
		quoted ^= json.data[0] == '"';
		buf_add(out, span_slice(json, 0, len));
		json = span_from(json, len);
	}
}
