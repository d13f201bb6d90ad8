/*
 * Unicode as Hugging Face sees it.  No id depends on the version of
 * utf8proc: it is asked only for properties that Unicode never changes, and
 * only about characters that the pinned tables list.
 */
#ifndef TOKEN_UNICODE_H
#define TOKEN_UNICODE_H

#include <stdatomic.h>

#include "base/span.h"

#define UNICODE_DECOMPOSITION_MAX 18

enum unicode_form { UNICODE_NFD, UNICODE_NFKD_14 };

/* The classes that the pre-tokenizer splits at. */
enum unicode_class {
	UNICODE_SPACE = 1,
	UNICODE_ASCII_SPACE = 2,
	UNICODE_PUNCTUATION = 4,       /* category P, which lacks $+<=>^`|~ */
	UNICODE_ASCII_PUNCTUATION = 8, /* which has them */
	UNICODE_CLASSES_KNOWN = 128
};

/* Each character's classes once they have been looked up, and 0 before. */
extern _Atomic uint8_t unicode_class_memo[0x110000];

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
bool unicode_is_word(uint32_t cp);       /* \w */
bool unicode_is_ideograph(uint32_t cp);
bool unicode_is_android_ideograph(uint32_t cp);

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

/* Compose decomposed, ordered code points in place; return the new count. */
size_t unicode_compose(uint32_t *cps, size_t count);

/* Where the white space that starts at, or ends at, text[at] stops. */
size_t unicode_skip_space(struct span text, size_t at);
size_t unicode_skip_space_back(struct span text, size_t at);

#endif
