#include "jinja/lexer.h"

#include <errno.h>
#include <stdlib.h>

#include "base/utf8.h"

struct lexer {
	struct jinja *j;
	struct span source, rest; /* a NUL follows them */
	const char *counted;      /* j->line is the line of this place */
	struct lexeme *list;
	size_t count, cap;
};

static void
count_lines(struct lexer *l)
{
	l->j->line += (uint32_t)span_count(
	    (struct span){l->counted, (size_t)(l->rest.data - l->counted)}, '\n');
	l->counted = l->rest.data;
}

/* Make the next `len` bytes a lexeme. */
static void
take(struct lexer *l, enum lexeme_kind kind, size_t len, struct value value)
{
	count_lines(l);
	*JINJA_APPEND(l->j, l->list, l->count, l->cap) =
	    (struct lexeme){kind, l->j->line, span_slice(l->rest, 0, len), value};
	l->rest = span_from(l->rest, len);
}

static struct span
skip_space(struct lexer *l, struct span text)
{
	return span_from(text, text_trim(l->j, text, NULL, true, false).start);
}

/* Step over the end of a tag, and the white space that goes with it. */
static bool
skip_closing(struct lexer *l, const char *closing)
{
	struct span rest = l->rest;
	bool is_output = closing[0] == '}', strips = span_skip(&rest, "-");
	bool keeps = !strips && (is_output || span_skip(&rest, "+"));

	if (!span_skip(&rest, closing))
		return false;
	if (!strips && !keeps)
		span_skip(&rest, "\n");
	l->rest = strips ? skip_space(l, rest) : rest;
	return true;
}

/* Take the text before a tag, less the white space that the tag removes, and the tag's opening. */
static void
take_data(struct lexer *l, size_t len)
{
	struct span text = span_slice(l->rest, 0, len), tag = span_from(l->rest, len);
	size_t kept = text_trim(l->j, text, NULL, false, true).end,
	       line = span_through_last(text, '\n');
	bool opens_line = line > 0 || text.data == l->source.data || text.data[-1] == '\n';
	bool has_sign = tag.len > 2 && ascii_is_in(tag.data[2], "+-");

	if (!has_sign || tag.data[2] == '+')
		kept =
		    !has_sign && tag.len > 0 && tag.data[1] != '{' && opens_line && kept <= line ?
		    line :
		    len;
	if (kept > 0)
		take(l, LEXEME_DATA, kept, UNDEFINED);
	l->rest = span_from(tag, tag.len > 0 ? 2U + has_sign : 0);
}

static uint32_t
read_digits(struct lexer *l, struct span *rest, unsigned base, size_t fewest, size_t most)
{
	char digits[9] = {0};
	size_t len =
	    min_size(strspn(rest->data, base == 8 ? "01234567" : "0123456789abcdefABCDEF"), most);
	unsigned long cp = strtoul(memcpy(digits, rest->data, len), NULL, (int)base);

	if (len < fewest || cp > 0x10ffff || (cp >= 0xd800 && cp < 0xe000))
		jinja_fail(l->j, "a string has an escape that is no character");
	*rest = span_from(*rest, len);
	return (uint32_t)cp;
}

/* As in Python, a backslash that starts no escape stays. */
static void
read_escape(struct lexer *l, struct span *rest, struct text_store *s)
{
	static const char letters[] = "\\'\"abfnrtv", meanings[] = "\\'\"\a\b\f\n\r\t\v";
	char c = rest->data[0], bytes[UTF8_BYTES_MAX];
	size_t hex = c == 'x' ? 2 : c == 'u' ? 4 : c == 'U' ? 8 : 0;
	uint32_t cp = '\\';

	if (c == 'N' || (c & 0x80))
		jinja_lacks(l->j, "the escape \\", span_slice(*rest, 0, utf8_advance(*rest, 1)));
	if (c == '\n' || hex > 0 || ascii_is_in(c, letters))
		*rest = span_from(*rest, 1);
	if (hex > 0 || ascii_is_in(c, "01234567"))
		cp = hex > 0 ? read_digits(l, rest, 16, hex, hex) : read_digits(l, rest, 8, 1, 3);
	else if (ascii_is_in(c, letters))
		cp = (uint8_t)meanings[strchr(letters, c) - letters];
	if (c != '\n')
		store_put(l->j, s, (struct span){bytes, utf8_put(bytes, cp)}, ORIGIN_TEMPLATE);
}

static void
take_string(struct lexer *l)
{
	const char stops[] = {l->rest.data[0], '\\', '\0'};
	struct span rest = span_from(l->rest, 1);
	struct text_store *s = store_new(l->j, 0);

	while (rest.data[0] != stops[0]) {
		size_t len = max_size(strcspn(rest.data, stops), 1);

		if (rest.len == 0)
			jinja_fail(l->j, "a string is not closed");
		if (span_skip(&rest, "\\")) {
			read_escape(l, &rest, s);
		} else {
			store_put(l->j, s, span_slice(rest, 0, len), ORIGIN_TEMPLATE);
			rest = span_from(rest, len);
		}
	}
	take(l, LEXEME_CONSTANT, l->rest.len - rest.len + 1,
	    VALUE(TEXT, text, text_of(l->j, (struct span){s->data, s->len}, ORIGIN_TEMPLATE)));
}

/* In a.0.1, the numbers are indexes. */
static void
take_number(struct lexer *l)
{
	const char *start = l->rest.data, *end = start + strspn(start, "0123456789");
	bool is_float = start[-1] != '.' &&
	    ((end[0] == '.' && ascii_is_digit(end[1])) || ascii_is_in(end[0], "eE"));
	char *after;

	errno = 0;

	struct value v = is_float ? VALUE(FLOAT, real, strtod(start, &after)) :
				    VALUE(INT, integer, strtoll(start, &after, 10));

	if (after == end)
		v = VALUE(INT, integer, strtoll(start, NULL, 10));
	if ((errno != 0 && v.type == JINJA_INT) || after[0] == '_' ||
	    (start[0] == '0' && ascii_is_in(start[1], "xXoObB")))
		jinja_lacks(l->j, "numbers such as ",
		    span_slice(l->rest, 0, strspn(start, "0123456789_xXoObB")));
	take(l, LEXEME_CONSTANT, (size_t)(after - start), v);
}

static void
take_lexeme(struct lexer *l, size_t *brackets)
{
	const char *p = l->rest.data;
	size_t len = 0;

	while (ascii_is_alphanumeric(p[len]) || p[len] == '_')
		len++;
	if (ascii_is_digit(p[0])) {
		take_number(l);
	} else if (len > 0) {
		take(l, LEXEME_NAME, len, UNDEFINED);
	} else if (ascii_is_in(p[0], "'\"")) {
		take_string(l);
	} else if (ascii_is_in(p[0], "+-*/%~()[]{}=!<>.:|,")) {
		*brackets += ascii_is_in(p[0], "([{");
		*brackets -= ascii_is_in(p[0], ")]}") && *brackets > 0;
		take(l, LEXEME_SYMBOL,
		    span_is_listed((struct span){p, 2}, "// ** == != <= >=") ? 2 : 1, UNDEFINED);
	} else if (l->rest.len == 0) {
		l->j->line = l->list[l->count - 1].line;
		jinja_fail(l->j, "a tag, or a bracket in it, is not closed");
	} else {
		jinja_fail(
		    l->j, "\"%.*s\" has no place in a tag", (int)utf8_advance(l->rest, 1), p);
	}
}

/* Within brackets, two braces end no tag. */
static void
take_tag(struct lexer *l, enum lexeme_kind kind)
{
	take(l, kind, 0, UNDEFINED);
	for (size_t brackets = 0;; take_lexeme(l, &brackets)) {
		l->rest = skip_space(l, l->rest);
		count_lines(l);
		if (brackets == 0 && skip_closing(l, kind == LEXEME_OUTPUT ? "}}" : "%}"))
			break;
	}
	*JINJA_APPEND(l->j, l->list, l->count, l->cap) =
	    (struct lexeme){LEXEME_CLOSE, l->j->line, span_of(kind == LEXEME_OUTPUT ? "}}" : "%}")};
}

/* Where the next tag starts, of one of these kinds; or the end. */
static size_t
find_tag(struct span text, size_t at, const char *kinds)
{
	while ((at += span_find(span_from(text, at), '{')) < text.len &&
	    !ascii_is_in(text.data[at + 1], kinds))
		at++;
	return at;
}

/* If the rest of a tag is this word alone, step to its closing. */
static bool
skip_lone_word(struct lexer *l, struct span *tag, const char *word)
{
	struct span rest = skip_space(l, *tag);

	if (!span_skip(&rest, word))
		return false;
	rest = skip_space(l, rest);
	if (!span_starts(span_from(rest, ascii_is_in(rest.data[0], "+-")), span_of("%}")))
		return false;
	*tag = rest;
	return true;
}

/* The line end after {% raw %} stays. */
static void
take_raw(struct lexer *l)
{
	if (!span_skip(&l->rest, "%}"))
		skip_closing(l, "%}");
	for (size_t at = 0; (at = find_tag(l->rest, at, "%")) < l->rest.len; at++) {
		struct span tag =
		    span_from(l->rest, at + 2 + ascii_is_in(l->rest.data[at + 2], "+-"));

		if (skip_lone_word(l, &tag, "endraw")) {
			take_data(l, at);
			l->rest = tag;
			skip_closing(l, "%}");
			return;
		}
	}
	jinja_fail(l->j, "{%% raw %%} has no {%% endraw %%}");
}

static void
skip_comment(struct lexer *l)
{
	for (; !skip_closing(l, "#}"); l->rest = span_from(l->rest, 1))
		if (l->rest.len == 0)
			jinja_fail(l->j, "a comment is not closed");
}

/* Every line end becomes LF, and the last one goes. */
static struct span
copy_source(struct jinja *j, struct span source)
{
	char *copy = jinja_alloc(j, source.len + 1);
	size_t len = 0;

	for (size_t i = 0; i < source.len; i++)
		if (source.data[i] == '\r')
			copy[len++] = '\n';
		else if (source.data[i] != '\n' || i == 0 || source.data[i - 1] != '\r')
			copy[len++] = source.data[i];
	len -= len > 0 && copy[len - 1] == '\n';
	copy[len] = '\0';
	return (struct span){copy, len};
}

const struct lexeme *
lexer_run(struct jinja *j, struct span source)
{
	j->line = 1;
	source = copy_source(j, source);

	struct lexer l = {j, source, source, source.data};

	while (l.rest.len > 0) {
		size_t at = find_tag(l.rest, 0, "{%#");
		const char *kind = l.rest.data + at + (at < l.rest.len);

		take_data(&l, at);
		count_lines(&l);
		if (*kind == '#')
			skip_comment(&l);
		else if (*kind == '%' && skip_lone_word(&l, &l.rest, "raw"))
			take_raw(&l);
		else if (*kind != '\0')
			take_tag(&l, *kind == '{' ? LEXEME_OUTPUT : LEXEME_STATEMENT);
	}
	take(&l, LEXEME_END, 0, UNDEFINED);
	return l.list;
}
