/* What may follow `is`. */
#include "jinja/builtins.h"
#include "jinja/operators.h"

#define IS(type) (1U << JINJA_##type)

struct value
builtin_has_type(const struct call *c)
{
	return value_bool(c->builtin->variant >> c->self.type & 1);
}

static struct value
is_sequence(const struct call *c)
{
	return c->self.type == JINJA_LIST ? value_bool(c->self.list->kind <= LIST_RANGE) :
					    builtin_has_type(c);
}

static struct value
is_boolean(const struct call *c)
{
	return value_bool(c->self.type == JINJA_BOOL && c->self.integer == c->builtin->variant);
}

static struct value
compares(const struct call *c)
{
	return value_bool(operator_compare(c->j, c->builtin->variant, c->self, c->args[0]));
}

static struct value
is_same(const struct call *c)
{
	struct value a = c->self, b = c->args[0];

	return value_bool(a.type == b.type &&
	    (a.type == JINJA_NONE ||
		(value_is_whole(a) ? a.integer == b.integer :
				     a.type > JINJA_FLOAT && a.list == b.list)));
}

/* The variant is the remainder that passes. */
static struct value
has_remainder(const struct call *c)
{
	struct value divisor = c->builtin->parameters[0] != '\0' ? c->args[0] : value_size(2);

	return value_bool(value_equal(c->j, operator_apply(c->j, OPERATOR_MODULO, c->self, divisor),
	    value_size(c->builtin->variant)));
}

/* clang-format off */
const struct builtin builtin_tests[] = {
	{"defined", builtin_has_type, "", ~IS(UNDEFINED)},
	{"undefined", builtin_has_type, "", IS(UNDEFINED)},
	{"none", builtin_has_type, "", IS(NONE)},
	{"boolean", builtin_has_type, "", IS(BOOL)},
	{"integer", builtin_has_type, "", IS(INT) | IS(HUGE)},
	{"float", builtin_has_type, "", IS(FLOAT)},
	{"number", builtin_has_type, "", IS(BOOL) | IS(INT) | IS(HUGE) | IS(FLOAT)},
	{"string", builtin_has_type, "", IS(TEXT)},
	{"mapping", builtin_has_type, "", IS(DICT)},
	{"iterable", builtin_has_type, "", IS(UNDEFINED) | IS(TEXT) | IS(LIST) | IS(DICT) | IS(LOOP)},
	{"callable", builtin_has_type, "", IS(UNDEFINED) | IS(LOOP) | IS(MACRO) | IS(FUNCTION)},
	{"sequence", is_sequence, "", IS(UNDEFINED) | IS(TEXT) | IS(DICT)},
	{"true", is_boolean, "", true},
	{"false", is_boolean, "", false},
	{"sameas", is_same, "other"},
	{"even", has_remainder, "", 0},
	{"odd", has_remainder, "", 1},
	{"divisibleby", has_remainder, "num", 0},
	{"in", compares, "seq", OPERATOR_IN},
	{"==", compares, "b", OPERATOR_EQUAL},
	{"eq", compares, "b", OPERATOR_EQUAL},
	{"equalto", compares, "b", OPERATOR_EQUAL},
	{"!=", compares, "b", OPERATOR_UNEQUAL},
	{"ne", compares, "b", OPERATOR_UNEQUAL},
	{"<", compares, "b", OPERATOR_LESS},
	{"lt", compares, "b", OPERATOR_LESS},
	{"<=", compares, "b", OPERATOR_AT_MOST},
	{"le", compares, "b", OPERATOR_AT_MOST},
	{">", compares, "b", OPERATOR_MORE},
	{"gt", compares, "b", OPERATOR_MORE},
	{">=", compares, "b", OPERATOR_AT_LEAST},
	{"ge", compares, "b", OPERATOR_AT_LEAST},
	{NULL}
};
/* clang-format on */
