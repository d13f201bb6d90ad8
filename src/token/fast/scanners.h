/*
 * Matching by an expression's automaton.
 * It is many times as fast as Oniguruma, and needs no limit.
 */
#ifndef TOKEN_FAST_SCANNERS_H
#define TOKEN_FAST_SCANNERS_H

#include "token/model/pattern.h"

/* As `next` in struct pattern, for one that has an automaton. */
int scanner_next(struct matches *m, struct range *match);

#endif
