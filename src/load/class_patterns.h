/* The regular expressions that no file states: those of transformers' classes, and tiktoken's. */
#ifndef LOAD_CLASS_PATTERNS_H
#define LOAD_CLASS_PATTERNS_H

#define PATTERN_CONTRACTIONS "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
#define PATTERN_LEAD "[^\\r\\n\\p{L}\\p{N}]?"
#define PATTERN_SPACES "\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+"
#define PATTERN_REST(tail) "|\\p{N}| ?[^\\s\\p{L}\\p{N}]+[\\r\\n" tail "]*|" PATTERN_SPACES
#define PATTERN_QWEN PATTERN_CONTRACTIONS "|" PATTERN_LEAD "\\p{L}+" PATTERN_REST("")
#define PATTERN_QWEN_3_5     \
	PATTERN_CONTRACTIONS \
	"|" PATTERN_LEAD     \
	"[\\p{L}\\p{M}]+|\\p{N}| ?[^\\s\\p{L}\\p{M}\\p{N}]+[\\r\\n]*|" PATTERN_SPACES
#define PATTERN_CAPITALS "[\\p{Lu}\\p{Lt}\\p{Lm}\\p{Lo}\\p{M}]"
#define PATTERN_SMALL "[\\p{Ll}\\p{Lm}\\p{Lo}\\p{M}]"
#define PATTERN_LOWER_WORD PATTERN_LEAD PATTERN_CAPITALS "*" PATTERN_SMALL "+"
#define PATTERN_UPPER_WORD PATTERN_LEAD PATTERN_CAPITALS "+" PATTERN_SMALL "*"
#define PATTERN_TEKKEN PATTERN_LOWER_WORD "|" PATTERN_UPPER_WORD PATTERN_REST("/")
#define PATTERN_CLIP                             \
	"<\\|startoftext\\|>|<\\|endoftext\\|>|" \
	"'s|'t|'re|'ve|'m|'ll|'d|[\\p{L}]+|[\\p{N}]|[^\\s\\p{L}\\p{N}]+"

/* Oniguruma reads tiktoken's {1,3}+ and $ in other ways, so this has {1,3} and \z. */
#define PATTERN_CL100K       \
	PATTERN_CONTRACTIONS \
	"|" PATTERN_LEAD     \
	"\\p{L}+|\\p{N}{1,3}| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s++\\z|" PATTERN_SPACES
#define PATTERN_O200K                                    \
	PATTERN_LOWER_WORD PATTERN_CONTRACTIONS          \
	    "?|" PATTERN_UPPER_WORD PATTERN_CONTRACTIONS \
	    "?|\\p{N}{1,3}| ?[^\\s\\p{L}\\p{N}]+[\\r\\n/]*|" PATTERN_SPACES

#endif
