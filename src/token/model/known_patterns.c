/*
 * Oniguruma defines what these expressions match.  The scanners do the same for
 * the commonest, many times as fast and with no backtracking over a long word.
 * The tests hold each row's cuts, and its scanner, against Oniguruma.
 */
#include "token/model/known_patterns.h"

#include <stdatomic.h>

#include "base/utf8.h"
#include "token/model/cuts.h"
#include "token/model/regex.h"
#include "token/model/unicode.h"

/* Each character is of one class. */
enum {
	UPPER = 1,
	LOWER = 2,
	CASELESS = 4,
	MARK = 8,
	NUMBER = 16,
	SYMBOL = 32, /* or punctuation */
	SPACE = 64,
	LINE_END = 128,
	OTHER = 256,
	LETTER = UPPER | LOWER | CASELESS,
	WHITE = SPACE | LINE_END
};

static _Atomic uint16_t classes[0x110000];

static unsigned
look_up_class(uint32_t cp)
{
	static const struct {
		const char *property;
		uint16_t class;
	} order[] = {{"Ll", LOWER}, {"Lu", UPPER}, {"Lt", UPPER}, {"L", CASELESS}, {"M", MARK},
	    {"N", NUMBER}, {"P", SYMBOL}, {"S", SYMBOL}};
	uint16_t class = cp == '\r' || cp == '\n' ? LINE_END : unicode_is_space(cp) ? SPACE : OTHER;

	for (size_t i = 0; i < COUNT_OF(order) && class == OTHER; i++)
		class = regex_has_property(cp, order[i].property) ? order[i].class : OTHER;
	atomic_store_explicit(&classes[cp], class, memory_order_relaxed);
	return class;
}

static inline unsigned
class_of(uint32_t cp)
{
	unsigned class = atomic_load_explicit(&classes[cp], memory_order_relaxed);

	return likely(class != 0) ? class : look_up_class(cp);
}

bool
known_pattern_is_letter(uint32_t cp)
{
	return (class_of(cp) & LETTER) != 0;
}

/* The class at *at, which this steps over; 0 at the end. */
static inline unsigned
next_class(struct span text, size_t *at)
{
	return *at < text.len ? class_of(utf8_next(text.data, at)) : 0;
}

/* The end of at most so many characters of some classes. */
static inline size_t
skip_some(struct span text, size_t at, unsigned wanted, size_t most)
{
	for (size_t next = at; most > 0 && (next_class(text, &next) & wanted); most--)
		at = next;
	return at;
}

static inline size_t
skip(struct span text, size_t at, unsigned wanted)
{
	return skip_some(text, at, wanted, NO_LIMIT);
}

/* (?i:'s|'t|'re|'ve|'m|'ll|'d)?, where the long s folds to s. */
static size_t
skip_contraction(struct span text, size_t at)
{
	if (likely(text.len - at < 2 || text.data[at] != '\''))
		return at;

	char first = (char)(text.data[at + 1] | 0x20),
	     second = (char)(text.len - at > 2 ? text.data[at + 2] | 0x20 : 0);

	if (ascii_is_in(first, "stmd"))
		return at + 2;
	if (((first == 'r' || first == 'v') && second == 'e') || (first == 'l' && second == 'l') ||
	    span_starts(span_from(text, at), span_of("'\xc5\xbf")))
		return at + 3;
	return at;
}

/* "\s*[ENDS]+|\s+(?!\S)|\s+" */
static size_t
scan_white(struct span text, unsigned ends)
{
	size_t end = 0, line_end = 0, last = 0;
	unsigned class;

	for (size_t next = 0; (class = next_class(text, &next)) & WHITE; end = next) {
		last = end;
		line_end = class & ends ? next : line_end;
	}
	return line_end > 0 ? line_end : end < text.len && last > 0 ? last : end;
}

/* " ?[SYMBOLS]+[TAIL]*|\s*[\r\n]+|\s+(?!\S)|\s+" */
static size_t
scan_rest(struct span text, unsigned symbols, const char *tail)
{
	size_t start = text.data[0] == ' ', end = skip(text, start, symbols);

	if (end == start)
		return scan_white(text, LINE_END);
	while (end < text.len && ascii_is_in(text.data[end], tail))
		end++;
	return end;
}

/* "[^\r\nBARRED]?[LETTERS]+" */
static inline size_t
scan_letters(struct span text, unsigned barred, unsigned letters)
{
	size_t second = 0;
	unsigned first = next_class(text, &second);
	size_t end = first & (barred | LINE_END) & ~letters ? second : skip(text, second, letters);

	return end > second || (first & letters) ? end : 0;
}

static size_t
scan_digits(const struct known_pattern *p, struct span text)
{
	return skip_some(text, 0, NUMBER, p->digits);
}

/* The expression of GPT-4, and its kin. */
static size_t
scan_llama3(const struct known_pattern *p, struct span text)
{
	size_t end = p->contractions ? skip_contraction(text, 0) : 0;

	if (end == 0)
		end = scan_letters(text, NUMBER, p->marks ? LETTER | MARK : LETTER);
	if (end == 0)
		end = scan_digits(p, text);
	return end > 0 ? end :
			 scan_rest(text, p->marks ? SYMBOL | OTHER : SYMBOL | OTHER | MARK, "\r\n");
}

/*
 * "[CAPITALS]*[SMALL]+", or else "[CAPITALS]+", where caseless letters and marks are both.  Or 0.
 */
static size_t
scan_cased(struct span text, size_t at, bool *is_small)
{
	size_t end = at, next = at, caseless_end = 0;
	unsigned class;

	for (; (class = next_class(text, &next)) & (UPPER | CASELESS | MARK); end = next)
		caseless_end = class != UPPER ? next : caseless_end;
	*is_small = class == LOWER || caseless_end > 0;
	if (class == LOWER)
		return skip(text, next, LOWER | CASELESS | MARK);
	return caseless_end > 0 ? caseless_end : end > at ? end : 0;
}

/* The expression of GPT-4o, and its kin. */
static size_t
scan_llama4(const struct known_pattern *p, struct span text)
{
	size_t second = 0;
	unsigned first = next_class(text, &second);
	bool is_small = false;
	size_t end = first & (NUMBER | LINE_END) ?
	    0 :
	    scan_cased(text, first & LETTER ? 0 : second, &is_small);

	/* A mark that cannot lead a word of small letters is one itself. */
	if (first == MARK && !is_small)
		end = second;
	if (end > 0)
		return p->contractions ? skip_contraction(text, end) : end;
	end = scan_digits(p, text);
	return end > 0 ? end : scan_rest(text, SYMBOL | OTHER | MARK, "\r\n/");
}

static size_t
scan_deepseek(const struct known_pattern *p, struct span text)
{
	char first = text.data[0];
	size_t end = 1;

	(void)p;
	if (first > ' ' && first < 0x7f && !ascii_is_alphanumeric(first))
		while (end < text.len && ascii_is_letter(text.data[end]))
			end++;
	if (end == 1)
		end = scan_letters(text, SYMBOL, LETTER | MARK);
	return end > 0 ? end : scan_rest(text, SYMBOL, "\r\n");
}

static size_t
scan_han_and_kana(const struct known_pattern *p, struct span text)
{
	size_t end = 0;

	(void)p;
	for (size_t next = 0; end < text.len; end = next) {
		uint32_t cp = utf8_next(text.data, &next);

		if ((cp < 0x4e00 || cp > 0x9fa5) && (cp < 0x3040 || cp > 0x30ff))
			break;
	}
	return end;
}

size_t
known_pattern_scan_gpt2(const struct known_pattern *p, struct span text)
{
	static const char *const contractions[] = {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"};
	size_t next = text.data[0] == ' ';
	unsigned class = next_class(text, &next) & ~(unsigned)WHITE;

	(void)p;
	for (size_t i = 0; text.data[0] == '\'' && i < COUNT_OF(contractions); i++)
		if (span_starts(text, span_of(contractions[i])))
			return strlen(contractions[i]);
	if (class == 0)
		return scan_white(text, 0);
	return skip(text, next,
	    class & LETTER      ? LETTER :
		class == NUMBER ? NUMBER :
				  MARK | SYMBOL | OTHER);
}

static size_t
scan_spaces(const struct known_pattern *p, struct span text)
{
	size_t end = 0;

	if (p->spaces == SPACES_ALL)
		return skip(text, 0, WHITE);
	while (end < text.len && text.data[end] == ' ')
		end++;
	return end > 1 ? end : 0;
}

#define WORDS (CUT_BEFORE_SPACE | CUT_AFTER_LETTER)
#define LOCAL (CUTS_OF_GPT2 | CUT_BEFORE_MARK)

/* clang-format off */
static const struct known_pattern known[] = {
	{PATTERN_GPT2, CUTS_OF_GPT2, CUTS_OF_GPT2, known_pattern_scan_gpt2, LETTER},

	/* Qwen 2 and 3; Qwen 3.5; Llama 3, Phi-4 and OLMo 2; MiniCPM. */
	{PATTERN_QWEN, WORDS, WORDS, scan_llama3, LETTER, 1, true},
	{PATTERN_QWEN_3_5, WORDS, WORDS, scan_llama3, LETTER | MARK, 1, true, true},
	{PATTERN_CONTRACTIONS "|" PATTERN_LEAD "\\p{L}+|\\p{N}{1,3}" PATTERN_REST(""), WORDS, WORDS, scan_llama3, LETTER, 3, true},
	{PATTERN_CONTRACTIONS "|" PATTERN_LEAD "\\p{L}+|\\p{N}+" PATTERN_REST(""), WORDS, WORDS, scan_llama3, LETTER, NO_LIMIT, true},

	/* Mistral's Tekken; Llama 4 and GPT-OSS. */
	{PATTERN_TEKKEN, WORDS, WORDS, scan_llama4, LOWER | CASELESS | MARK, 1},
	{PATTERN_LOWER_WORD PATTERN_CONTRACTIONS "?|" PATTERN_UPPER_WORD PATTERN_CONTRACTIONS "?|\\p{N}{1,3}"
	    PATTERN_REST("/"), WORDS, WORDS, scan_llama4, LOWER | CASELESS | MARK, 3, true},

	/* DeepSeek's three. */
	{"\\p{N}{1,3}", LOCAL, 0, scan_digits, LETTER | MARK, 3},
	{"[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+", LOCAL, 0, scan_han_and_kana, LETTER | MARK},
	{"[!\"#$%&'()*+,\\-./:;<=>?@\\[\\\\\\]^_`{|}~][A-Za-z]+|[^\r\n\\p{L}\\p{P}\\p{S}]?[\\p{L}\\p{M}]+|"
	    " ?[\\p{P}\\p{S}]+[\r\n]*|\\s*[\r\n]+|" PATTERN_SPACES, WORDS, WORDS, scan_deepseek, LETTER | MARK},

	/* StarCoder, SuperBPE and Falcon. */
	{"\\p{N}", LOCAL, 0, scan_digits, LETTER | MARK, 1},
	{"\\p{N}+", LOCAL, 0, scan_digits, LETTER | MARK, NO_LIMIT},
	{"[0-9][0-9][0-9]", LOCAL},

	{PATTERN_CLIP_WORDS, CUT_BEFORE_SPACE, CUT_BEFORE_SPACE},
	{PATTERN_CLIP, CUT_BEFORE_SPACE, CUT_BEFORE_SPACE},

	/* For Replace. */
	{" {2,}", CUT_BEFORE_SPACE, 0, scan_spaces, .spaces = SPACES_RUNS},
	{"\\s{2,}|[\\n\\r\\t]", CUT_BEFORE_SPACE, .spaces = SPACES_RUNS},
	{"\\s+", CUT_BEFORE_SPACE, 0, scan_spaces, .spaces = SPACES_ALL},
};
/* clang-format on */

const struct known_pattern *
known_pattern_at(size_t i)
{
	return i < COUNT_OF(known) ? &known[i] : NULL;
}

bool
known_pattern_leaves(const struct known_pattern *p, uint32_t cp, bool is_first)
{
	char bytes[UTF8_BYTES_MAX];
	struct span text = {bytes, utf8_put(bytes, cp)};

	/* An expression that only keeps cuts leaves a word by not matching in it. */
	if (p->whole == 0 || (p->splits == 0 && p->scan(p, text) > 0))
		return false;
	return (class_of(cp) & (is_first ? LETTER : p->whole)) != 0;
}
