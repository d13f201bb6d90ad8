#include "token/model/unicode.h"

#include <utf8proc.h>

#include "base/utf8.h"

/* Every step'th code point from first to last has its lowercase at +delta. */
struct case_run {
	uint32_t first, last, step;
	int32_t delta;
};

struct stand_in {
	uint32_t first, last, cp;
};

#include "token/model/unicode_tables.h"

#define IN_SET(set, cp) in_set(set, COUNT_OF(set), cp)

static bool
in_set(const uint32_t *edges, size_t count, uint32_t cp)
{
	size_t low = 0, high = cp < edges[0] ? 0 : count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (edges[middle] <= cp)
			low = middle + 1;
		else
			high = middle;
	}
	return low % 2 == 1;
}

static bool
within(uint32_t cp, uint32_t first, uint32_t last)
{
	return cp >= first && cp <= last;
}

bool
unicode_is_space(uint32_t cp)
{
	if (cp < 0x80)
		return ascii_is_space((char)cp);
	return cp == 0x85 || cp == 0xa0 || cp == 0x1680 || within(cp, 0x2000, 0x200a) ||
	    within(cp, 0x2028, 0x2029) || cp == 0x202f || cp == 0x205f || cp == 0x3000;
}

bool
unicode_is_control(uint32_t cp)
{
	return !within(cp, ' ', '~') && IN_SET(controls, cp);
}

bool
unicode_is_nonspacing(uint32_t cp)
{
	return IN_SET(marks, cp);
}

bool
unicode_is_accent(uint32_t cp)
{
	return IN_SET(accents, cp);
}

#define SET(set) set, COUNT_OF(set)

static const struct {
	enum unicode_class class;
	const uint32_t *edges;
	size_t count;
} class_sets[] = {
    {UNICODE_PUNCTUATION, SET(punctuation)},
    {UNICODE_NUMERIC, SET(numerics)},
    {UNICODE_JOINER, SET(grapheme_joiners)},
    {UNICODE_SPACING, SET(grapheme_spacing)},
    {UNICODE_UNLINKING, SET(grapheme_unlinking)},
    {UNICODE_LINKER, SET(grapheme_linkers)},
    {UNICODE_CONSONANT, SET(grapheme_consonants)},
    {UNICODE_PREPEND, SET(grapheme_prepends)},
    {UNICODE_BREAKING, SET(grapheme_controls)},
    {UNICODE_PICTOGRAPH, SET(pictographs)},
    {UNICODE_CANONICAL, SET(canonical)},
    {UNICODE_COMPATIBLE, SET(compatible)},
    {UNICODE_LATELY, SET(compatible_lately)},
};

_Atomic uint32_t unicode_class_memo[0x110000];

unsigned
unicode_look_up_classes(uint32_t cp)
{
	bool ascii = cp < 0x80, symbol = within(cp, '!', '~') && !ascii_is_alphanumeric((char)cp);
	unsigned classes = UNICODE_CLASSES_KNOWN;

	if (unicode_is_space(cp))
		classes |= ascii ? UNICODE_SPACE | UNICODE_ASCII_SPACE : UNICODE_SPACE;
	for (size_t i = 0; i < COUNT_OF(class_sets); i++)
		classes |=
		    in_set(class_sets[i].edges, class_sets[i].count, cp) ? class_sets[i].class : 0;
	classes |= unicode_is_word(cp) ? 0 : UNICODE_NON_WORD;
	classes |= symbol ? UNICODE_ASCII_PUNCTUATION : 0;
	atomic_store_explicit(&unicode_class_memo[cp], classes, memory_order_relaxed);
	return classes;
}

uint32_t
unicode_stand_in(uint32_t cp)
{
	size_t low = 0, high = cp < stand_ins[0].first ? 0 : COUNT_OF(stand_ins);

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (within(cp, stand_ins[middle].first, stand_ins[middle].last))
			return stand_ins[middle].cp;
		if (cp < stand_ins[middle].first)
			high = middle;
		else
			low = middle + 1;
	}
	return cp;
}

uint32_t
unicode_next_recent(uint32_t cp)
{
	for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
		if (cp <= stand_ins[i].last)
			return cp > stand_ins[i].first ? cp : stand_ins[i].first;
	return UINT32_MAX;
}

bool
unicode_is_letter(uint32_t cp)
{
	return utf8proc_category_string((int32_t)unicode_stand_in(cp))[0] == 'L';
}

bool
unicode_is_word(uint32_t cp)
{
	return IN_SET(word_characters, cp);
}

bool
unicode_is_ideograph(uint32_t cp)
{
	return cp >= 0x3400 &&
	    (within(cp, 0x4e00, 0x9fff) || within(cp, 0x3400, 0x4dbf) ||
		within(cp, 0xf900, 0xfaff) || within(cp, 0x20000, 0x2a6df) ||
		within(cp, 0x2a700, 0x2b81f) || within(cp, 0x2b920, 0x2ceaf) ||
		within(cp, 0x2f800, 0x2fa1f));
}

bool
unicode_is_android_ideograph(uint32_t cp)
{
	return unicode_is_ideograph(cp) || within(cp, 0xfe30, 0xfe4f) ||
	    within(cp, 0x2b820, 0x2ebef);
}

bool
unicode_is_digit(uint32_t cp)
{
	return utf8proc_category((int32_t)cp) == UTF8PROC_CATEGORY_ND || IN_SET(other_digits, cp);
}

bool
unicode_is_lowercase(uint32_t cp)
{
	return utf8proc_category((int32_t)cp) == UTF8PROC_CATEGORY_LL ||
	    IN_SET(other_lowercase, cp);
}

bool
unicode_is_uppercase(uint32_t cp)
{
	return utf8proc_category((int32_t)cp) == UTF8PROC_CATEGORY_LU ||
	    IN_SET(other_uppercase, cp);
}

size_t
unicode_lower(uint32_t cp, uint32_t out[2])
{
	size_t low = 0, high = cp < 0x80 ? 1 : COUNT_OF(case_runs);

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (case_runs[middle].first <= cp)
			low = middle;
		else
			high = middle;
	}

	const struct case_run *run = &case_runs[low];

	out[0] = cp;
	if (within(cp, run->first, run->last) && (cp - run->first) % run->step == 0)
		out[0] += (uint32_t)run->delta;
	/* Capital I with a dot is the one letter that lowercases to two. */
	out[1] = 0x307;
	return cp == 0x130 ? 2 : 1;
}

static bool
form_touches(uint32_t cp, enum unicode_form form)
{
	unsigned classes = unicode_classes(cp);

	if (form == UNICODE_NFKD && (classes & UNICODE_LATELY))
		return false;
	return (classes & (form == UNICODE_NFD ? UNICODE_CANONICAL : UNICODE_COMPATIBLE)) != 0;
}

size_t
unicode_decompose(uint32_t cp, enum unicode_form form, uint32_t out[UNICODE_DECOMPOSITION_MAX])
{
	int options = UTF8PROC_DECOMPOSE | (form == UNICODE_NFD ? 0 : UTF8PROC_COMPAT);
	int unused = 0;

	out[0] = cp;
	if (!form_touches(cp, form))
		return 1;
	return (size_t)utf8proc_decompose_char((int32_t)cp, (int32_t *)out,
	    UNICODE_DECOMPOSITION_MAX, (utf8proc_option_t)options, &unused);
}

uint8_t
unicode_combining_class(uint32_t cp, enum unicode_form form)
{
	if (!form_touches(cp, form))
		return 0;
	return (uint8_t)utf8proc_get_property((int32_t)cp)->combining_class;
}

/* Besides non-starters, these are the second halves of Unicode 14's composites. */
bool
unicode_may_combine(uint32_t cp)
{
	static const uint32_t second_halves[] = {0x9be, 0x9d7, 0xb3e, 0xb56, 0xb57, 0xbbe, 0xbd7,
	    0xcc2, 0xcd5, 0xcd6, 0xd3e, 0xd57, 0xdcf, 0xddf, 0x102e, 0x1b35, 0x11127, 0x1133e,
	    0x11357, 0x114b0, 0x114ba, 0x114bd, 0x115af, 0x11930};

	for (size_t i = 0; i < COUNT_OF(second_halves) && cp >= second_halves[i]; i++)
		if (cp == second_halves[i])
			return true;
	return within(cp, 0x1161, 0x1175) || within(cp, 0x11a8, 0x11c2) ||
	    unicode_combining_class(cp, UNICODE_NFKD_14) != 0;
}

size_t
unicode_compose(uint32_t *cps, size_t count)
{
	/* Unicode 16 added composites of these two letters with U+0307. */
	if (cps[0] == 0x105d2 || cps[0] == 0x105da)
		return count;
	return (size_t)utf8proc_normalize_utf32((int32_t *)cps, (utf8proc_ssize_t)count,
	    (utf8proc_option_t)(UTF8PROC_COMPOSE | UTF8PROC_STABLE));
}

uint32_t
unicode_composite(uint32_t first, uint32_t second)
{
	uint32_t pair[] = {first, second};

	if (!unicode_may_combine(second) || unicode_compose(pair, 2) != 1)
		return 0;
	return form_touches(pair[0], UNICODE_NFD) ? pair[0] : 0;
}

size_t
unicode_skip_space(struct span text, size_t at)
{
	size_t next = at;

	while (at < text.len && unicode_is_space(utf8_next(text.data, &next)))
		at = next;
	return at;
}

size_t
unicode_skip_space_back(struct span text, size_t at)
{
	while (at > 0 && unicode_is_space(utf8_at(text.data, utf8_back(text.data, at))))
		at = utf8_back(text.data, at);
	return at;
}

struct span
unicode_trim(struct span text)
{
	text.len = unicode_skip_space_back(text, text.len);
	return span_from(text, unicode_skip_space(text, 0));
}
