/* Changing the case of letters, as Python does. */
#include <utf8proc.h>

#include "base/utf8.h"
#include "jinja/builtins.h"

#define CAPITAL_I_WITH_DOT 0x130
#define CAPITAL_SIGMA 0x3a3
#define FINAL_SIGMA 0x3c2

static bool
is_cased(uint32_t cp)
{
	utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)cp);

	return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LT;
}

/* A letter with no capital of its own, such as ß, becomes the capitals of its case folding. */
static size_t
capitals_of(utf8proc_int32_t cp, bool first_only, utf8proc_int32_t out[4])
{
	utf8proc_ssize_t count = utf8proc_decompose_char(cp, out, 4, UTF8PROC_CASEFOLD, NULL);

	if (count < 2 || utf8proc_category(cp) == UTF8PROC_CATEGORY_LU) {
		out[0] = first_only ? utf8proc_totitle(cp) : utf8proc_toupper(cp);
		return 1;
	}
	for (utf8proc_ssize_t i = 0; i < (first_only ? 1 : count); i++)
		out[i] = utf8proc_toupper(out[i]);
	return (size_t)count;
}

static size_t
small_letters_of(uint32_t cp, bool ends_word, utf8proc_int32_t out[4])
{
	out[0] =
	    cp == CAPITAL_SIGMA && ends_word ? FINAL_SIGMA : utf8proc_tolower((utf8proc_int32_t)cp);
	out[1] = 0x307;
	return 1U + (cp == CAPITAL_I_WITH_DOT);
}

static bool
takes_capital(enum letter_case wanted, size_t at, uint32_t previous)
{
	if (wanted == CASE_LOWER || wanted == CASE_UPPER || at == 0)
		return wanted != CASE_LOWER;
	if (wanted == CASE_JINJA_TITLE)
		return text_is_space(previous) ||
		    (previous < 0x80 && ascii_is_in((char)previous, "-({[<"));
	return wanted == CASE_TITLE && !is_cased(previous);
}

const struct text *
text_recase(struct jinja *j, const struct text *t, enum letter_case wanted)
{
	struct text_store *s = store_new(j, t->bytes.len);
	uint32_t previous = 0, origin;

	jinja_spend(j, 2 * t->bytes.len);
	for (size_t at = 0, next = 0; at < t->bytes.len; at = next) {
		uint32_t cp = utf8_next(t->bytes.data, &next);
		bool ends_word = cp == CAPITAL_SIGMA && is_cased(previous) &&
		    (next == t->bytes.len || !is_cased(utf8_at(t->bytes.data, next)));
		utf8proc_int32_t letters[4];
		size_t count = takes_capital(wanted, at, previous) ?
		    capitals_of((utf8proc_int32_t)cp,
			wanted == CASE_CAPITAL || wanted == CASE_TITLE, letters) :
		    small_letters_of(cp, ends_word, letters);
		char bytes[UTF8_BYTES_MAX];

		text_run_at(t, at, &origin);
		for (size_t i = 0; i < count; i++)
			store_put(j, s, (struct span){bytes, utf8_put(bytes, (uint32_t)letters[i])},
			    origin);
		previous = cp;
	}
	return store_finish(j, s, 0);
}
