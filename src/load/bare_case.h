/* The case of a vocabulary whose file does not state it, as its entries show. */
#ifndef LOAD_BARE_CASE_H
#define LOAD_BARE_CASE_H

#include "token/model/vocab.h"
#include "token/stages/recipe.h"

/* Set the recipe's case, and its accents unless those are set. */
void bare_case_infer(struct recipe *r, const struct vocab *v);

#endif
