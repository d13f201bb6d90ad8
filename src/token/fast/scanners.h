/*
 * Hand-written matchers for the commonest published regular expressions.  They are many times as
 * fast as Oniguruma, and never backtrack over a long word.  test_patterns.c compares the two.
 */
#ifndef TOKEN_FAST_SCANNERS_H
#define TOKEN_FAST_SCANNERS_H

#include "token/model/step.h"

/* The first match at or after `at`, or an empty range.  The form must not be FORM_OTHER. */
struct range scanner_find(const struct known_pattern *p, struct span text, size_t at);

/* Make a step split with the scanner of this pattern, keeping each match as a word. */
void scanner_use(struct step *step, const struct known_pattern *p);

/*
 * Whether the steps leave a word whole if this holds for all its characters.  The word
 * may have a space in front, and `is_first` is for the character after that.
 */
bool scanners_leave_whole(const struct steps *steps, uint32_t cp, bool is_first);

#endif
