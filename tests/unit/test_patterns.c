/* An expression's automaton finds what Oniguruma does.  An argument makes it try harder. */
#include "base/utf8.h"
#include "twin.h"

#define TEXTS 3000
#define EXPRESSIONS 1500

/* A character of each class that some pattern tells apart: Ll, Lu, Lt, Lm, Lo, M, N, P, S, Cf. */
#define CLASSES "a\u00e9A\u01c5\u02b0\u6771\u03011\u00bd.'/$\u2026\u200b \t\u00a0\r\n"

/* With the characters that fold to a letter, or that are one but for a bit or two. */
#define LETTERS "abcdefghijklmnopqrstuvwxyzDELMRSTV\u017f\u212a\x05\x13%3"

struct trial {
	struct pattern pattern;
	struct regex_state state;
	struct buf text;
};

static void
require_same_matches(struct trial *t, struct span text)
{
	twin_compare_matches(&t->pattern, &t->state, text);
}

/* Try a character in a text that tells the classes apart. */
static void
check_char(struct trial *t, uint32_t cp)
{
	t->text.len = 0;
	for (const char *c = "a%A %a'%1%.%  %"; *c != '\0'; c++)
		utf8_add(&t->text, *c == '%' ? cp : (uint32_t)*c);
	require_same_matches(t, buf_span(&t->text));
}

static void
check_chars(struct trial *t, uint32_t step)
{
	/* The ends of the ranges that an expression spells out. */
	static const uint32_t ends[] = {0x3040, 0x309f, 0x30a0, 0x30ff, 0x4e00, 0x9fa5};

	for (uint32_t cp = 0; cp < 0x32400; cp += cp < 0x400 ? 1 : step)
		if (cp < 0xd800 || cp > 0xdfff)
			check_char(t, cp);
	for (size_t i = 0; i < COUNT_OF(ends); i++)
		for (uint32_t cp = ends[i] - 1; cp <= ends[i] + 1; cp++)
			check_char(t, cp);
}

/* Try every text of the form, in which each % stands for any character of the alphabet. */
static void
check_form(struct trial *t, const char *form, struct span alphabet)
{
	uint32_t chars[64];
	size_t count = 0;

	for (size_t at = 0; at < alphabet.len; count++) {
		REQUIRE(count < COUNT_OF(chars));
		chars[count] = utf8_next(alphabet.data, &at);
	}
	REQUIRE(count > 1);
	/* The digits of n, in base `count`, choose the characters. */
	for (size_t n = 0, rest = 0;; rest = ++n) {
		t->text.len = 0;
		for (const char *c = form; *c != '\0'; c++) {
			utf8_add(&t->text, *c == '%' ? chars[rest % count] : (uint32_t)*c);
			rest /= *c == '%' ? count : 1;
		}
		if (rest > 0)
			return;
		require_same_matches(t, buf_span(&t->text));
	}
}

static void
check_forms(struct trial *t)
{
	static const char *const forms[][2] = {{"%", CLASSES}, {"%%", CLASSES}, {"%%%", CLASSES},
	    {"%%%%%", "aA\u6771\u0301."}, /* where a word of mixed case ends */
	    {"%%%%%", " \t\r\na"},        /* what white space leaves to the next word */
	    {"%%%%%", " .\n/"},           /* what follows symbols */
	    {"%%%%%%%", "1a"},            /* how many digits go together */
	    {"'%%x", LETTERS}, {"a'%%x", LETTERS}};

	for (size_t i = 0; i < COUNT_OF(forms); i++)
		check_form(t, forms[i][0], span_of(forms[i][1]));
}

/* Each contraction, in each case: whole, and cut off where a text ends inside a longer one. */
static void
check_contractions(struct trial *t)
{
	struct span rest = span_of("s S \u017f t T m M d D re rE Re RE ve vE Ve VE ll lL Ll LL");
	static const char *const starts[] = {"", "a", "A", "1", " ", "'"};

	for (struct span word; (word = span_take_word(&rest)).len > 0;)
		for (size_t i = 0; i < COUNT_OF(starts); i++) {
			t->text.len = 0;
			buf_printf(&t->text, "%s'%.*sx", starts[i], (int)word.len, word.data);
			for (size_t end = 0; end < t->text.len;) {
				utf8_next(t->text.data, &end);
				require_same_matches(t, span_slice(buf_span(&t->text), 0, end));
			}
		}
}

static void
check_random_texts(struct trial *t, size_t count)
{
	uint64_t dice = twin_seed;

	while (count-- > 0) {
		t->text.len = 0;
		for (size_t n = 0; n < 8; n++)
			buf_add_string(&t->text,
			    twin_fragments[twin_random(
				&dice, n % 2 == 0 ? 16 : twin_fragment_count)]);
		require_same_matches(t, buf_span(&t->text));
	}
}

/* Start a trial, and say whether the expression has an automaton. */
static bool
begin(struct trial *t, struct span source)
{
	pattern_free(&t->pattern);
	t->pattern = (struct pattern){0};
	twin_input = source;
	return pattern_init(&t->pattern, source, true, &(struct error){0}) == 0 &&
	    t->pattern.automaton != NULL;
}

/* Each would take quadratic time, match nothing, or mean what the automaton cannot. */
static void
check_unfit(struct trial *t)
{
	static const char *const sources[] = {"\\s+$", "a*b|a", "a*b|a|a+", "(?:ab)+", "a*", "a|",
	    "(?=a)", "a+?", "a{1,3}+", "(?<=a)b", "^a", "\\ba", "\\w", "(a)\\1", "(?i:ss)",
	    "(?i:[^a])", "(?i:\u00e9)", "[[:alpha:]]", "[]a]", "[a&&]", "[a-c-e]", "\u00e9|\\p{L}",
	    "a(?!bc)", "a{2000}b{2000}"};

	for (size_t i = 0; i < COUNT_OF(sources); i++)
		REQUIRE(!begin(t, span_of(sources[i])));
}

int
main(int argc, char **argv)
{
	size_t effort = argc > 1 ? 100 : 1, with_automaton = 0;
	struct trial t = {0};
	struct buf source = {0};

	(void)argv;
	for (; twin_seed < twin_pattern_count; twin_seed++) {
		const struct twin_pattern *p = &twin_patterns[twin_seed];

		REQUIRE(begin(&t, span_of(p->source)));
		REQUIRE((automaton_splits(t.pattern.automaton) & p->splits) == p->splits);
		check_contractions(&t);
		check_forms(&t);
		check_random_texts(&t, effort * TEXTS);
		check_chars(&t, argc > 1 ? 1 : 97);
	}
	check_unfit(&t);
	for (twin_seed = 0; twin_seed < effort * EXPRESSIONS; twin_seed++) {
		twin_make_expression(&source, &(uint64_t){twin_seed});
		if (begin(&t, buf_span(&source))) {
			with_automaton++;
			check_random_texts(&t, 60);
		}
	}
	REQUIRE(!t.text.failed && with_automaton > effort * EXPRESSIONS / 5);
	pattern_free(&t.pattern);
	regex_state_free(&t.state);
	buf_free(&t.text);
	buf_free(&source);
	return 0;
}
