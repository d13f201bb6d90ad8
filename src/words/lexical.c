#include "words/lexical.h"

#include <utf8proc.h>

#include "base/utf8.h"
#include "token/model/unicode.h"

#define SHAPE_RUN_MAX 4
#define SHAPE_LONG_FROM 100
#define SUFFIX_LENGTH 3

#define CAPITAL_SIGMA 0x3a3
#define FINAL_SIGMA 0x3c2

static bool
category_in(uint32_t cp, utf8proc_category_t first, utf8proc_category_t last)
{
	utf8proc_category_t category = utf8proc_category((int32_t)cp);

	return category >= first && category <= last;
}

static bool
is_alpha(uint32_t cp)
{
	return category_in(cp, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO);
}

static bool
is_ascii(uint32_t cp)
{
	return cp < 0x80;
}

static bool
is_punct(uint32_t cp)
{
	return category_in(cp, UTF8PROC_CATEGORY_PC, UTF8PROC_CATEGORY_PO);
}

static bool
is_space(uint32_t cp)
{
	return unicode_is_space(cp) || (cp >= 0x1c && cp <= 0x1f);
}

static bool
is_titlecase(uint32_t cp)
{
	return utf8proc_category((int32_t)cp) == UTF8PROC_CATEGORY_LT;
}

static bool
is_cased(uint32_t cp)
{
	return unicode_is_lowercase(cp) || unicode_is_uppercase(cp) || is_titlecase(cp);
}

/* Whether there are characters, and the test holds for each. */
static bool
all(struct span word, bool (*test)(uint32_t))
{
	for (size_t at = 0; at < word.len;)
		if (!test(utf8_next(word.data, &at)))
			return false;
	return word.len > 0;
}

/* Whether there are cased characters, and the test holds for each of those. */
static bool
all_cased(struct span word, bool (*test)(uint32_t))
{
	bool any = false;

	for (size_t at = 0; at < word.len;) {
		uint32_t cp = utf8_next(word.data, &at);

		if (is_cased(cp) && !test(cp))
			return false;
		any |= is_cased(cp);
	}
	return any;
}

bool
lexical_is_alpha(struct span word)
{
	return all(word, is_alpha);
}

bool
lexical_is_ascii(struct span word)
{
	return word.len == 0 || all(word, is_ascii);
}

bool
lexical_is_digit(struct span word)
{
	return all(word, unicode_is_digit);
}

bool
lexical_is_lower(struct span word)
{
	return all_cased(word, unicode_is_lowercase);
}

bool
lexical_is_upper(struct span word)
{
	return all_cased(word, unicode_is_uppercase);
}

/* Each run of cased characters has a capital first, and nowhere else. */
bool
lexical_is_title(struct span word)
{
	bool any = false, in_run = false;

	for (size_t at = 0; at < word.len;) {
		uint32_t cp = utf8_next(word.data, &at);

		if (is_cased(cp) && unicode_is_lowercase(cp) != in_run)
			return false;
		in_run = is_cased(cp);
		any |= in_run;
	}
	return any;
}

bool
lexical_is_punct(struct span word)
{
	return all(word, is_punct);
}

bool
lexical_is_space(struct span word)
{
	return all(word, is_space);
}

bool
lexical_is_bracket(struct span word)
{
	return word.len == 1 && ascii_is_in(word.data[0], "()[]{}<>");
}

bool
lexical_is_quote(struct span word)
{
	return word.len <= 3 && span_is_listed(word, "\" ' ` '' `` « » ‹ › ❮ ❯ ‘ ’ ‚ ‛ “ ” „ ‟");
}

bool
lexical_is_left_punct(struct span word)
{
	return word.len <= 3 && span_is_listed(word, "( [ { < \" ' `` « ‹ ❮ ‘ ‚ ‛ “ „ ‟");
}

bool
lexical_is_right_punct(struct span word)
{
	return word.len <= 3 && span_is_listed(word, ") ] } > \" ' '' » › ❯ ’ ”");
}

/* The characters that the rule for a final sigma looks past. */
static bool
is_case_ignorable(uint32_t cp)
{
	static const uint32_t inside_words[] = {'\'', '.', ':', 0xb7, 0x387, 0x55f, 0x5f4, 0x2018,
	    0x2019, 0x2024, 0x2027, 0xfe13, 0xfe52, 0xfe55, 0xff07, 0xff0e, 0xff1a};
	utf8proc_category_t category = utf8proc_category((int32_t)cp);

	for (size_t i = 0; i < COUNT_OF(inside_words); i++)
		if (cp == inside_words[i])
			return true;
	return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME ||
	    category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_LM ||
	    category == UTF8PROC_CATEGORY_SK;
}

static bool
cased_follows(struct span word, size_t at)
{
	while (at < word.len) {
		uint32_t cp = utf8_next(word.data, &at);

		if (!is_case_ignorable(cp))
			return is_cased(cp);
	}
	return false;
}

void
lexical_lower(struct span word, struct buf *out)
{
	bool after_cased = false;

	for (size_t at = 0; at < word.len;) {
		uint32_t cp = utf8_next(word.data, &at), lower[2];
		size_t count = unicode_lower(cp, lower);

		if (cp == CAPITAL_SIGMA && after_cased && !cased_follows(word, at))
			lower[0] = FINAL_SIGMA;
		for (size_t i = 0; i < count; i++)
			utf8_add(out, lower[i]);
		if (!is_case_ignorable(cp))
			after_cased = is_cased(cp);
	}
}

void
lexical_shape(struct span word, struct buf *out)
{
	uint32_t last = UINT32_MAX;
	size_t run = 0;

	if (utf8_length(word) >= SHAPE_LONG_FROM) {
		buf_add_string(out, "LONG");
		return;
	}
	for (size_t at = 0; at < word.len;) {
		uint32_t cp = utf8_next(word.data, &at);

		if (is_alpha(cp))
			cp = unicode_is_uppercase(cp) ? 'X' : 'x';
		else if (unicode_is_digit(cp))
			cp = 'd';
		run = cp == last ? run + 1 : 1;
		last = cp;
		if (run <= SHAPE_RUN_MAX)
			utf8_add(out, cp);
	}
}

struct span
lexical_prefix(struct span word)
{
	return span_slice(word, 0, utf8_advance(word, 1));
}

struct span
lexical_suffix(struct span word)
{
	size_t start = word.len;

	for (size_t i = 0; i < SUFFIX_LENGTH && start > 0; i++)
		start = utf8_back(word.data, start);
	return span_from(word, start);
}
