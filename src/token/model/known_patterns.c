#include "token/model/known_patterns.h"

#include "token/model/cuts.h"

#define WORDS (CUT_BEFORE_SPACE | CUT_AFTER_LETTER)
#define LOCAL (CUTS_OF_GPT2 | CUT_BEFORE_MARK)

/* clang-format off */
static const struct known_pattern known[] = {
	{PATTERN_GPT2, CUTS_OF_GPT2, CUTS_OF_GPT2, FORM_GPT2},

	/* Qwen 2 and 3; Qwen 3.5; Llama 3, Phi-4 and OLMo 2; MiniCPM. */
	{PATTERN_QWEN, WORDS, WORDS, FORM_GPT4, 1, true},
	{PATTERN_QWEN_3_5, WORDS, WORDS, FORM_GPT4, 1, true, true},
	{PATTERN_CONTRACTIONS "|" PATTERN_LEAD "\\p{L}+|\\p{N}{1,3}" PATTERN_REST(""), WORDS, WORDS, FORM_GPT4, 3, true},
	{PATTERN_CONTRACTIONS "|" PATTERN_LEAD "\\p{L}+|\\p{N}+" PATTERN_REST(""), WORDS, WORDS, FORM_GPT4, NO_LIMIT, true},

	/* Mistral's Tekken; Llama 4 and GPT-OSS. */
	{PATTERN_TEKKEN, WORDS, WORDS, FORM_GPT4O, 1},
	{PATTERN_LOWER_WORD PATTERN_CONTRACTIONS "?|" PATTERN_UPPER_WORD PATTERN_CONTRACTIONS "?|\\p{N}{1,3}"
	    PATTERN_REST("/"), WORDS, WORDS, FORM_GPT4O, 3, true},

	/* DeepSeek's three. */
	{"\\p{N}{1,3}", LOCAL, 0, FORM_DIGITS, 3},
	{"[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+", LOCAL, 0, FORM_HAN_AND_KANA},
	{"[!\"#$%&'()*+,\\-./:;<=>?@\\[\\\\\\]^_`{|}~][A-Za-z]+|[^\r\n\\p{L}\\p{P}\\p{S}]?[\\p{L}\\p{M}]+|"
	    " ?[\\p{P}\\p{S}]+[\r\n]*|\\s*[\r\n]+|" PATTERN_SPACES, WORDS, WORDS, FORM_DEEPSEEK},

	/* StarCoder, SuperBPE and Falcon. */
	{"\\p{N}", LOCAL, 0, FORM_DIGITS, 1},
	{"\\p{N}+", LOCAL, 0, FORM_DIGITS, NO_LIMIT},
	{"[0-9][0-9][0-9]", LOCAL},

	{PATTERN_CLIP_WORDS, CUT_BEFORE_SPACE, CUT_BEFORE_SPACE},
	{PATTERN_CLIP, CUT_BEFORE_SPACE, CUT_BEFORE_SPACE},

	/* For Replace. */
	{" {2,}", CUT_BEFORE_SPACE, .spaces = SPACES_RUNS},
	{"\\s{2,}|[\\n\\r\\t]", CUT_BEFORE_SPACE, .spaces = SPACES_RUNS},
	{"\\s+", CUT_BEFORE_SPACE, .spaces = SPACES_ALL},
};
/* clang-format on */

const struct known_pattern *
known_pattern_at(size_t i)
{
	return i < COUNT_OF(known) ? &known[i] : NULL;
}
