/* A word's attributes, as spaCy's Token has them, and so as Python's str does. */
#ifndef WORDS_LEXICAL_H
#define WORDS_LEXICAL_H

#include "base/buf.h"

bool lexical_is_alpha(struct span word);
bool lexical_is_ascii(struct span word);
bool lexical_is_digit(struct span word);
bool lexical_is_lower(struct span word);
bool lexical_is_upper(struct span word);
bool lexical_is_title(struct span word);
bool lexical_is_punct(struct span word);
bool lexical_is_space(struct span word);
bool lexical_is_bracket(struct span word);
bool lexical_is_quote(struct span word);
bool lexical_is_left_punct(struct span word);
bool lexical_is_right_punct(struct span word);

/* These append to `out`. */
void lexical_lower(struct span word, struct buf *out);
void lexical_shape(struct span word, struct buf *out);

struct span lexical_prefix(struct span word);
struct span lexical_suffix(struct span word);

#endif
