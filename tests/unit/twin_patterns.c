/* Regular expressions, published and made up, and the check of an automaton against Oniguruma. */
#include "load/class_patterns.h"
#include "token/fast/scanners.h"
#include "twin.h"

#define SYMBOLS "| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|" PATTERN_SPACES
#define NOT_HAN(letters) "[" letters "\\p{Lm}\\p{Lo}\\p{M}&&[^\\p{Han}]]"
#define KIMI_WORD(capitals, small)                                         \
	PATTERN_LEAD NOT_HAN("\\p{Lu}\\p{Lt}") capitals NOT_HAN("\\p{Ll}") \
	    small PATTERN_CONTRACTIONS "?|"
#define WORDS (CUT_BEFORE_SPACE | CUT_AFTER_LETTER)

/* clang-format off */
const struct twin_pattern twin_patterns[] = {
	{"GPT-2", "'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+", CUTS_OF_GPT2},
	{"Qwen", PATTERN_QWEN, WORDS},
	{"Qwen 3.5", PATTERN_QWEN_3_5, WORDS},
	{"Llama 3", PATTERN_CONTRACTIONS "|" PATTERN_LEAD "\\p{L}+|\\p{N}{1,3}" SYMBOLS, WORDS},
	{"Tekken", PATTERN_TEKKEN, WORDS},
	{"Llama 4", PATTERN_LOWER_WORD PATTERN_CONTRACTIONS "?|" PATTERN_UPPER_WORD PATTERN_CONTRACTIONS "?|\\p{N}{1,3}"
	    SYMBOLS, WORDS},
	{"Kimi K2", "[\\p{Han}]+|" KIMI_WORD("*", "+") KIMI_WORD("+", "*") "\\p{N}{1,3}" SYMBOLS, WORDS},
	{"Ling", "'(?i:[sdmt]|ll|ve|re)|" PATTERN_LEAD "+\\p{L}+|\\p{N}| ?[^\\s\\p{L}\\p{N}]++[\\r\\n]*|\\s++$|"
	    "\\s*[\\r\\n]|\\s+(?!\\S)|\\s", WORDS},
	{"DeepSeek", "[!\"#$%&'()*+,\\-./:;<=>?@\\[\\\\\\]^_`{|}~][A-Za-z]+|[^\r\n\\p{L}\\p{P}\\p{S}]?[\\p{L}\\p{M}]+|"
	    " ?[\\p{P}\\p{S}]+[\r\n]*|" PATTERN_SPACES, WORDS},
	{"DeepSeek's digits", "\\p{N}{1,3}"},
	{"DeepSeek's ideographs", "[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+"},
	{"DeepSeek-Coder's line ends", "[\r\n]"},
	{"DeepSeek-Coder's words", "\\s?\\p{L}+", CUT_BEFORE_WORD},
	{"BLOOM", " ?[^(\\s|[.,!?\u2026\u3002\uff0c\u3001\u0964\u06d4\u060c])]+", CUT_BEFORE_WORD},
	{"Falcon", "[0-9][0-9][0-9]"},
	{"CLIP", PATTERN_CLIP},
	{"XLM-R's spaces", " {2,}"},
	{"DeBERTa's spaces", "\\s{2,}|[\\n\\r\\t]"},
	{"CLIP's spaces", "\\s+", CUT_BEFORE_SPACE},
};
/* clang-format on */
const size_t twin_pattern_count = COUNT_OF(twin_patterns);

#define ANY_OF(list, state) (list)[twin_random(state, COUNT_OF(list))]

static void
add_item(struct buf *source, uint64_t *state)
{
	static const char *const sets[] = {" ", " ", "\\s", "\\s", "\\S", "\\p{L}", "\\p{L}",
	    "\\p{N}", "\\P{L}", "\\d", ".", "a", "b", "'", "\\.", "\\n", "[^\\s\\p{L}]", "[a-h,]",
	    "[\\p{Lu}\\p{M}]", "[^\\r\\n\\p{Ll}]", "[\\p{L}&&[^a]]", "[ \u2581]", "(?:a|ab| )",
	    "(?i:'s|th|k)"};
	static const char *const repeats[] = {"", "", "", "", "+", "+", "+", "?", "?", "*", "++",
	    "?+", "*+", "{2}", "{1,3}", "{0,2}", "{2,}"};
	static const char *const assertions[] = {
	    "(?!\\S)", "(?=\\s)", "(?!a)", "(?=\\p{L})", "$", "\\z"};

	buf_printf(source, "%s%s", ANY_OF(sets, state), ANY_OF(repeats, state));
	if (twin_random(state, 12) == 0)
		buf_add_string(source, ANY_OF(assertions, state));
}

void
twin_make_expression(struct buf *source, uint64_t *state)
{
	source->len = 0;
	for (size_t alternatives = 1 + twin_random(state, 4); alternatives-- > 0;) {
		for (size_t items = 1 + twin_random(state, 2); items > 0; items--)
			add_item(source, state);
		if (twin_random(state, 10) == 0) {
			buf_add_char(source, '(');
			add_item(source, state);
			buf_add_char(source, '|');
			add_item(source, state);
			buf_add_char(source, ')');
		}
		buf_add_string(source, alternatives > 0 ? "|" : "");
	}
	buf_add_string(source, twin_random(state, 2) == 0 ? "|\\s+" : "");
}

void
twin_compare_matches(const struct pattern *p, struct regex_state *state, struct span text)
{
	struct matches slow = {p, text, state}, fast = slow;
	struct range expected, got;
	int rc;

	twin_input = text;
	regex_allow(state, text.len);
	do {
		rc = matches_next(&slow, &expected);
		if (rc < 0 && state->problem != NULL) {
			state->problem = NULL;
			return;
		}
		REQUIRE(rc == scanner_next(&fast, &got));
		REQUIRE(rc == 0 || (got.start == expected.start && got.end == expected.end));
	} while (rc > 0);
}
