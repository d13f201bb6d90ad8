/* The regular expressions of published models, and what has been shown of each. */
#ifndef TOKEN_MODEL_KNOWN_PATTERNS_H
#define TOKEN_MODEL_KNOWN_PATTERNS_H

#include "base/span.h"

#define PATTERN_SPACES "\\s+(?!\\S)|\\s+"
#define PATTERN_GPT2 \
	"'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|" PATTERN_SPACES

#define PATTERN_CONTRACTIONS "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
#define PATTERN_LEAD "[^\\r\\n\\p{L}\\p{N}]?"
#define PATTERN_REST(tail) "| ?[^\\s\\p{L}\\p{N}]+[\\r\\n" tail "]*|\\s*[\\r\\n]+|" PATTERN_SPACES
#define PATTERN_QWEN PATTERN_CONTRACTIONS "|" PATTERN_LEAD "\\p{L}+|\\p{N}" PATTERN_REST("")
#define PATTERN_QWEN_3_5     \
	PATTERN_CONTRACTIONS \
	"|" PATTERN_LEAD     \
	"[\\p{L}\\p{M}]+|\\p{N}| ?[^\\s\\p{L}\\p{M}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|" PATTERN_SPACES
#define PATTERN_CAPITALS "[\\p{Lu}\\p{Lt}\\p{Lm}\\p{Lo}\\p{M}]"
#define PATTERN_SMALL "[\\p{Ll}\\p{Lm}\\p{Lo}\\p{M}]"
#define PATTERN_LOWER_WORD PATTERN_LEAD PATTERN_CAPITALS "*" PATTERN_SMALL "+"
#define PATTERN_UPPER_WORD PATTERN_LEAD PATTERN_CAPITALS "+" PATTERN_SMALL "*"
#define PATTERN_TEKKEN PATTERN_LOWER_WORD "|" PATTERN_UPPER_WORD "|\\p{N}" PATTERN_REST("/")
#define PATTERN_CLIP_WORDS "'s|'t|'re|'ve|'m|'ll|'d|[\\p{L}]+|[\\p{N}]|[^\\s\\p{L}\\p{N}]+"
#define PATTERN_CLIP "<\\|startoftext\\|>|<\\|endoftext\\|>|" PATTERN_CLIP_WORDS

/* Expressions of one form differ only in the settings that follow `form` below. */
enum pattern_form {
	FORM_OTHER,
	FORM_GPT2,
	FORM_GPT4,
	FORM_GPT4O,
	FORM_DEEPSEEK,
	FORM_DIGITS,
	FORM_HAN_AND_KANA
};

struct known_pattern {
	const char *source; /* only the same bytes are taken for it */
	unsigned keeps;     /* the sorts of cut that no match crosses or looks across */
	unsigned splits;    /* those at which a match also starts or ends */

	enum pattern_form form;
	size_t digits;     /* that one match takes at most */
	bool contractions; /* such as 's, in any case */
	bool marks;        /* count as letters */

	/* It matches only white space: runs of it, or a lone space too. */
	enum { SPACES_NOT, SPACES_RUNS, SPACES_ALL } spaces;
};

/* The ith of the table, or NULL past the last.  GPT-2's is the first. */
const struct known_pattern *known_pattern_at(size_t i);

#endif
