#include "token/fast/scanners.h"

#include "token/stages/pretokenize/byte_level.h"
#include "token/stages/pretokenize/char_class.h"
#include "token/stages/pretokenize/steps.h"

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
scan_gpt4(const struct known_pattern *p, struct span text)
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
scan_gpt4o(const struct known_pattern *p, struct span text)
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

static size_t
scan_gpt2(const struct known_pattern *p, struct span text)
{
	(void)p;
	return byte_level_word_length(text);
}

static const struct {
	/* The length of the match that starts a text, or 0. */
	size_t (*scan)(const struct known_pattern *p, struct span text);
	unsigned in_word; /* the classes that go on with a word that a letter has started */
} forms[] = {
    [FORM_GPT2] = {scan_gpt2, LETTER},
    [FORM_GPT4] = {scan_gpt4, LETTER},
    [FORM_GPT4O] = {scan_gpt4o, LOWER | CASELESS | MARK},
    [FORM_DEEPSEEK] = {scan_deepseek, LETTER | MARK},
    [FORM_DIGITS] = {scan_digits, LETTER | MARK},
    [FORM_HAN_AND_KANA] = {scan_han_and_kana, LETTER | MARK},
};

struct range
scanner_find(const struct known_pattern *p, struct span text, size_t at)
{
	for (; at < text.len; utf8_next(text.data, &at)) {
		size_t len = forms[p->form].scan(p, span_from(text, at));

		if (len > 0)
			return (struct range){(uint32_t)at, (uint32_t)(at + len)};
	}
	return (struct range){0, 0};
}

static int
split(const struct step *step, struct pretokenizer_state *state, struct range word)
{
	struct span text = span_slice(buf_span(&state->in.text->text), 0, word.end);

	for (struct range match;
	     (match = scanner_find(step->pattern.known, text, word.start)).end > 0;
	     word.start = match.end)
		if (words_add(&state->out, word.start, match.start) < 0 ||
		    words_add(&state->out, match.start, match.end) < 0)
			return -1;
	return words_add(&state->out, word.start, word.end);
}

static const struct step_kind scanned = {"Scanner", true, .split = split};

void
scanner_use(struct step *step, const struct known_pattern *p)
{
	*step = (struct step){&scanned, .pattern.known = p};
}

static bool
leaves_whole(const struct step *step, uint32_t cp, bool is_first)
{
	const struct known_pattern *p = step->pattern.known;
	char bytes[UTF8_BYTES_MAX];

	if (step->kind != &scanned)
		return step->kind->role != NULL && !step->kind->rewrites &&
		    step->kind->role(step, cp) == CHAR_IN_WORD &&
		    step->kind->role(step, ' ') == CHAR_IN_WORD;
	/* An expression that does not split at spaces leaves a word by not matching in it. */
	if (p->splits == 0 && forms[p->form].scan(p, (struct span){bytes, utf8_put(bytes, cp)}) > 0)
		return false;
	return class_of(cp) & (is_first ? LETTER : forms[p->form].in_word | (p->marks ? MARK : 0U));
}

bool
scanners_leave_whole(const struct steps *steps, uint32_t cp, bool is_first)
{
	for (size_t i = 0; i < steps->count; i++)
		if (!leaves_whole(&steps->list[i], cp, is_first))
			return false;
	return true;
}
