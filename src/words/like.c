#include "words/like.h"

#include "base/utf8.h"
#include "token/model/unicode.h"
#include "words/lexical.h"

/* The number words of spaCy's English. */
static const char number_words[] =
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty "
    "ninety hundred thousand million billion trillion quadrillion quintillion sextillion "
    "septillion octillion nonillion decillion gajillion bazillion first second third fourth fifth "
    "sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth "
    "seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth seventieth "
    "eightieth ninetieth hundredth thousandth millionth billionth trillionth quadrillionth "
    "quintillionth sextillionth septillionth octillionth nonillionth decillionth gajillionth "
    "bazillionth";

/* Digits, with any commas and points among them. */
static bool
is_figure(struct span s)
{
	bool digits = false;

	for (size_t at = 0; at < s.len;) {
		uint32_t cp = utf8_next(s.data, &at);

		if (cp != ',' && cp != '.' && !unicode_is_digit(cp))
			return false;
		digits |= cp != ',' && cp != '.';
	}
	return digits;
}

static bool
is_lowered_among(struct span word, const char *list)
{
	char lower[16];

	for (size_t i = 0; i < word.len && i < sizeof(lower); i++)
		lower[i] =
		    (char)(ascii_is_letter(word.data[i]) ? word.data[i] | 0x20 : word.data[i]);
	return word.len <= sizeof(lower) && span_is_listed((struct span){lower, word.len}, list);
}

static bool
like_number(struct span s)
{
	span_skip(&s, "±");
	if (span_has(s, '/')) {
		struct span numerator = span_take(&s, '/');

		return is_figure(numerator) && is_figure(s);
	}
	if (s.len > 2 && is_lowered_among(span_from(s, s.len - 2), "st nd rd th") &&
	    is_figure(span_slice(s, 0, s.len - 2)))
		return true;
	return is_figure(s) || is_lowered_among(s, number_words);
}

/* How many leading bytes are ASCII letters and digits, or in `others`. */
static size_t
count_leading(struct span s, const char *others)
{
	size_t count = 0;

	while (count < s.len &&
	    (ascii_is_alphanumeric(s.data[count]) || ascii_is_in(s.data[count], others)))
		count++;
	return count;
}

static bool
like_email(struct span s)
{
	size_t user = count_leading(s, "_.+-");

	if (user == 0 || !span_starts(span_from(s, user), span_of("@")))
		return false;
	s = span_from(s, user + 1);

	size_t label = count_leading(s, "-");

	return label > 0 && label + 1 < s.len && s.data[label] == '.' &&
	    count_leading(s, "-.") == s.len;
}

static bool
is_top_level_domain(struct span label)
{
	return label.len >= 2 && label.len <= 63 && lexical_is_alpha(label) &&
	    lexical_is_lower(label);
}

/* Labels with points between them, the last of which is in small letters. */
static bool
is_host(struct span host)
{
	struct span label = {"", 0};

	if (!span_has(host, '.') || span_ends(host, "."))
		return false;
	while (host.len > 0) {
		label = span_take(&host, '.');
		for (size_t i = 0; i < label.len; i++)
			if (!ascii_is_alphanumeric(label.data[i]) && !(label.data[i] & 0x80) &&
			    !(i > 0 && i + 1 < label.len && ascii_is_in(label.data[i], "_-")))
				return false;
		if (label.len == 0)
			return false;
	}
	return is_top_level_domain(label);
}

static bool
like_url(struct span s)
{
	size_t scheme = count_leading(s, "+.-"), end = 0;

	if (span_starts(s, span_of("http://")) || span_starts(s, span_of("https://")) ||
	    (span_starts(s, span_of("www.")) && s.len > 4))
		return true;
	if (span_has(s, '@'))
		return false;
	if (scheme > 1 && span_starts(span_from(s, scheme), span_of("://")))
		s = span_from(s, scheme + 3);
	while (end < s.len && !ascii_is_in(s.data[end], ":/?#"))
		end++;
	return is_host(span_slice(s, 0, end));
}

static bool
is_outer(uint32_t cp)
{
	return (unicode_classes(cp) & (UNICODE_PUNCTUATION | UNICODE_ASCII_PUNCTUATION)) != 0;
}

void
like_advance(struct like_flags *l, struct span text, size_t at)
{
	size_t start = at = unicode_skip_space(text, at), end = at, next = at;

	if (at < l->text_end)
		return;
	while (start > l->text_end &&
	    !unicode_is_space(utf8_at(text.data, utf8_back(text.data, start))))
		start = utf8_back(text.data, start);
	while (end < text.len && !unicode_is_space(utf8_next(text.data, &next)))
		end = next;
	l->text_end = end;
	for (next = start; start < end && is_outer(utf8_next(text.data, &next));)
		start = next;
	while (end > start && is_outer(utf8_at(text.data, utf8_back(text.data, end))))
		end = utf8_back(text.data, end);
	l->core = (struct range){(uint32_t)start, (uint32_t)end};

	struct span core = span_range(text, l->core);

	l->url = like_url(core);
	l->email = like_email(core);
	l->number = like_number(core);
}
