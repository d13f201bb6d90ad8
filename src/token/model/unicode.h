/*
 * Unicode as Hugging Face sees it.  No id depends on the version of
 * utf8proc: it is asked only for properties that Unicode never changes, and
 * only about characters that the pinned tables list.
 */
#ifndef TOKEN_MODEL_UNICODE_H
#define TOKEN_MODEL_UNICODE_H

#include <stdatomic.h>

#include "base/span.h"

#define UNICODE_DECOMPOSITION_MAX 18

/* The first two are Hugging Face's. */
enum unicode_form { UNICODE_NFD, UNICODE_NFKD, UNICODE_NFKD_14 };

enum unicode_class {
	/* What the pre-tokenizer splits at. */
	UNICODE_SPACE = 1 << 0,
	UNICODE_ASCII_SPACE = 1 << 1,
	UNICODE_PUNCTUATION = 1 << 2,       /* category P, which lacks $+<=>^`|~ */
	UNICODE_ASCII_PUNCTUATION = 1 << 3, /* which has them */
	UNICODE_NON_WORD = 1 << 4,          /* \W */
	UNICODE_NUMERIC = 1 << 5,

	/* For grapheme clusters; unicode_tables.h describes each. */
	UNICODE_JOINER = 1 << 6,
	UNICODE_SPACING = 1 << 7,
	UNICODE_UNLINKING = 1 << 8,
	UNICODE_LINKER = 1 << 9,
	UNICODE_CONSONANT = 1 << 10,
	UNICODE_PREPEND = 1 << 11,
	UNICODE_BREAKING = 1 << 12,
	UNICODE_PICTOGRAPH = 1 << 13,

	/* What each normal form decomposes or reorders. */
	UNICODE_CANONICAL = 1 << 14,
	UNICODE_COMPATIBLE = 1 << 15,
	UNICODE_LATELY = 1 << 16,

	UNICODE_CLASSES_KNOWN = 1 << 17
};

/* Each character's classes once they have been looked up, and 0 before. */
extern _Atomic uint32_t unicode_class_memo[0x110000];

unsigned unicode_look_up_classes(uint32_t cp);

static inline unsigned
unicode_classes(uint32_t cp)
{
	unsigned classes = atomic_load_explicit(&unicode_class_memo[cp], memory_order_relaxed);

	return classes != 0 ? classes : unicode_look_up_classes(cp);
}

bool unicode_is_space(uint32_t cp);      /* the White_Space property */
bool unicode_is_control(uint32_t cp);    /* what BERT's cleaning removes */
bool unicode_is_nonspacing(uint32_t cp); /* Mn */
bool unicode_is_accent(uint32_t cp);     /* any mark: what StripAccents removes */
bool unicode_is_word(uint32_t cp);       /* \w */
bool unicode_is_letter(uint32_t cp);     /* \p{L} */
bool unicode_is_ideograph(uint32_t cp);
bool unicode_is_android_ideograph(uint32_t cp);

/*
 * For a character that is newer than Unicode 14, an older one of its category and length; else cp.
 */
uint32_t unicode_stand_in(uint32_t cp);

/* The first such character from cp on, or UINT32_MAX. */
uint32_t unicode_next_recent(uint32_t cp);

/* As Python's str methods have them.  These do follow utf8proc's version. */
bool unicode_is_digit(uint32_t cp);
bool unicode_is_lowercase(uint32_t cp);
bool unicode_is_uppercase(uint32_t cp);

/* These write code points to `out` and return how many. */
size_t unicode_lower(uint32_t cp, uint32_t out[2]);
size_t unicode_decompose(
    uint32_t cp, enum unicode_form form, uint32_t out[UNICODE_DECOMPOSITION_MAX]);

uint8_t unicode_combining_class(uint32_t cp, enum unicode_form form);

/* Whether cp can combine with, or be reordered around, what precedes it. */
bool unicode_may_combine(uint32_t cp);

/* The composite of two characters in Hugging Face's NFC, or 0. */
uint32_t unicode_composite(uint32_t first, uint32_t second);

/* Compose decomposed, ordered code points in place; return the new count. */
size_t unicode_compose(uint32_t *cps, size_t count);

/* Where the white space that starts at, or ends at, text[at] stops. */
size_t unicode_skip_space(struct span text, size_t at);
size_t unicode_skip_space_back(struct span text, size_t at);

/* The text less the white space at both its ends. */
struct span unicode_trim(struct span text);

#endif
