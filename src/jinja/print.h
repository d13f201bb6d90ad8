/* Values as text: as Python's str() and json.dumps() spell them. */
#ifndef JINJA_PRINT_H
#define JINJA_PRINT_H

#include "jinja/value.h"

void print_value(struct jinja *j, struct text_store *s, struct value v);

/* The same, as a text of its own. */
const struct text *print_to_text(struct jinja *j, struct value v);

/* With HTML's five characters escaped, unless it is marked as safe. */
struct value print_escaped(struct jinja *j, struct value v);

struct json_style {
	const struct text *comma, *colon;
	const struct text *indent; /* NULL for one line */
	bool is_ascii, sorts_keys;
};

void print_json(
    struct jinja *j, struct text_store *s, struct value v, const struct json_style *style);

#endif
