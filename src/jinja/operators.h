#ifndef JINJA_OPERATORS_H
#define JINJA_OPERATORS_H

#include "jinja/value.h"

/* Those that bind alike stand together. */
enum jinja_operator {
	OPERATOR_EQUAL,
	OPERATOR_UNEQUAL,
	OPERATOR_LESS,
	OPERATOR_AT_MOST,
	OPERATOR_MORE,
	OPERATOR_AT_LEAST,
	OPERATOR_IN,
	OPERATOR_NOT_IN,
	OPERATOR_PLUS,
	OPERATOR_MINUS,
	OPERATOR_TIMES,
	OPERATOR_DIVIDE,
	OPERATOR_FLOOR_DIVIDE,
	OPERATOR_MODULO,
	OPERATOR_POWER,
	OPERATOR_SIGN /* a number times 1 or -1 */
};

extern const char *const operator_symbols[];

/* For those up to OPERATOR_NOT_IN, and for the rest. */
bool operator_compare(struct jinja *j, enum jinja_operator op, struct value a, struct value b);
struct value operator_apply(
    struct jinja *j, enum jinja_operator op, struct value a, struct value b);

/* Several texts as one. */
struct value operator_join(struct jinja *j, const struct value *texts, size_t count);

#endif
