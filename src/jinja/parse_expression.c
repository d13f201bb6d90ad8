/*
 * Expressions, from the loosest binding to the tightest:
 *
 *	if else    or    and    not    == < in    + -    ~    * / // %    **    | is    -    . [] ()
 */
#include "jinja/operators.h"
#include "jinja/parser.h"

#define LACKED_VARIABLES "caller varargs kwargs self super cycler joiner lipsum"

static struct node *parse_or(struct parser *p);

static struct node *
constant(struct parser *p, struct value v)
{
	return parser_node(p, (struct node){NODE_CONSTANT, .value = v});
}

static struct node *
parse_argument(struct parser *p)
{
	struct value name = UNDEFINED;

	if (parser_accept(p, "*"))
		jinja_lacks(p->j, "arguments of the form *list", span_of(""));
	if (p->next->kind == LEXEME_NAME && span_is(p->next[1].text, "=")) {
		name = parser_name(p);
		p->next++;
	} else if (!parser_accept(p, "**")) {
		return parse_expression(p);
	}
	return parser_node(p, (struct node){NODE_KEYWORD, .a = parse_expression(p), .value = name});
}

static struct node *
parse_pair(struct parser *p)
{
	struct node *key = parse_expression(p);

	parser_expect(p, ":");
	key->next = parse_expression(p);
	return key;
}

/* Items with commas between, up to the closing bracket. */
static struct node *
parse_list(struct parser *p, struct node *(*parse_item)(struct parser *p), const char *closing)
{
	struct node *first = NULL;

	for (struct node **link = &first; !parser_accept(p, closing);) {
		for (*link = parse_item(p); *link != NULL;)
			link = &(*link)->next;
		if (!parser_sees(p, closing) && !parser_accept(p, ","))
			parser_refuse(p, closing);
	}
	return first;
}

static struct node *
parse_named(struct parser *p)
{
	struct value name = parser_name(p);
	struct span text = name.text->bytes;

	if (span_is_listed(text, "true True false False"))
		return constant(p, value_bool(text.len == strlen("true")));
	if (span_is_listed(text, "none None"))
		return constant(p, NONE);

	struct node *n = parser_variable(p, name);
	const struct value *global = dict_find(p->j, p->template->globals, name);

	if (span_is_listed(text, LACKED_VARIABLES) && global != NULL && global->integer == n->slot)
		jinja_lacks(p->j, "the variable ", text);
	return n;
}

/* Strings that stand side by side are one. */
static struct node *
parse_constant(struct parser *p)
{
	struct value v = p->next++->value;

	if (v.type == JINJA_TEXT && p->next->value.type == JINJA_TEXT) {
		struct text_store *s = store_new(p->j, 0);

		for (store_add(p->j, s, v.text); p->next->value.type == JINJA_TEXT; p->next++)
			store_add(p->j, s, p->next->value.text);
		v.text = text_of(p->j, (struct span){s->data, s->len}, ORIGIN_TEMPLATE);
	}
	return constant(p, v);
}

static struct node *
parse_primary(struct parser *p)
{
	if (p->next->kind == LEXEME_NAME)
		return parse_named(p);
	if (p->next->kind == LEXEME_CONSTANT)
		return parse_constant(p);
	if (parser_accept(p, "["))
		return parser_node(p,
		    (struct node){
			NODE_LIST, .slot = LIST_PLAIN, .a = parse_list(p, parse_expression, "]")});
	if (parser_accept(p, "{"))
		return parser_node(
		    p, (struct node){NODE_DICT, .a = parse_list(p, parse_pair, "}")});
	if (!parser_accept(p, "("))
		parser_refuse(p, "an expression");

	struct node *n = parser_sees(p, ")") ?
	    parser_node(p, (struct node){NODE_LIST, .slot = LIST_TUPLE}) :
	    parse_tuple(p, true);

	parser_expect(p, ")");
	return n;
}

static struct node *
member(struct parser *p, enum node_kind kind, struct node *owner, struct value name)
{
	return parser_node(p,
	    (struct node){kind, .a = owner, .value = name,
		.slot = loop_attribute_of(name.text->bytes),
		.builtin = builtin_find_method(name.text->bytes)});
}

static struct node *
parse_bound(struct parser *p)
{
	return parser_sees(p, ":") || parser_sees(p, "]") ? constant(p, NONE) : parse_expression(p);
}

static struct node *
parse_subscript(struct parser *p, struct node *owner)
{
	struct node *n = parser_sees(p, ":") ? parse_bound(p) : parse_expression(p);
	bool is_slice = parser_accept(p, ":");

	if (is_slice) {
		n->next = parse_bound(p);
		n->next->next = parser_accept(p, ":") ? parse_bound(p) : constant(p, NONE);
	}
	parser_expect(p, "]");
	if (!is_slice && n->kind == NODE_CONSTANT && n->value.type == JINJA_TEXT)
		return member(p, NODE_KEY, owner, n->value);
	return parser_node(
	    p, (struct node){is_slice ? NODE_SLICE : NODE_SUBSCRIPT, .a = owner, .b = n});
}

static struct node *
parse_call(struct parser *p, struct node *callee)
{
	if (callee->kind == NODE_ATTRIBUTE && callee->builtin != NULL &&
	    callee->builtin->run == NULL)
		jinja_lacks(p->j, "the method ", callee->value.text->bytes);
	return parser_node(p,
	    (struct node){
		NODE_CALL, p->next[-1].line, .a = callee, .b = parse_list(p, parse_argument, ")")});
}

static struct node *
parse_postfixes(struct parser *p, struct node *n)
{
	for (;;)
		if (parser_accept(p, "["))
			n = parse_subscript(p, n);
		else if (parser_accept(p, "("))
			n = parse_call(p, n);
		else if (!parser_accept(p, "."))
			return n;
		else if (p->next->value.type == JINJA_INT)
			n = parser_node(
			    p, (struct node){NODE_SUBSCRIPT, .a = n, .b = parse_constant(p)});
		else
			n = member(p, NODE_ATTRIBUTE, n, parser_name(p));
}

static struct node *
parse_filter(struct parser *p, struct node *operand)
{
	const struct builtin *filter = builtin_need(p->j, builtin_filters, parser_name(p));
	struct node *arguments = parser_accept(p, "(") ? parse_list(p, parse_argument, ")") : NULL;

	builtin_check_arguments(p->j, filter, arguments);
	return parser_node(
	    p, (struct node){NODE_FILTER, .a = operand, .b = arguments, .builtin = filter});
}

struct node *
parse_filters(struct parser *p, struct node *operand)
{
	do
		operand = parse_filter(p, operand);
	while (parser_accept(p, "|"));
	return operand;
}

/* One argument needs no parentheses, as in `is sameas false`. */
static struct node *
parse_test(struct parser *p, struct node *operand)
{
	bool is_negated = parser_accept(p, "not");
	struct node n = {NODE_FILTER, .a = operand,
	    .builtin = builtin_need(p->j, builtin_tests, parser_name(p))};

	parser_descend(p);
	if (parser_accept(p, "("))
		n.b = parse_list(p, parse_argument, ")");
	else if (p->next->kind == LEXEME_NAME ?
		!span_is_listed(p->next->text, "else or and") :
		p->next->kind == LEXEME_CONSTANT || parser_sees(p, "[") || parser_sees(p, "{"))
		n.b = parse_postfixes(p, parse_primary(p));
	p->depth--;
	if (n.builtin->run == builtin_has_type && n.b == NULL)
		n = (struct node){NODE_HAS_TYPE, .a = operand, .slot = n.builtin->variant};
	operand = parser_node(p, n);
	return is_negated ? parser_node(p, (struct node){NODE_NOT, .a = operand}) : operand;
}

static struct node *
parse_signed(struct parser *p)
{
	bool is_minus = parser_accept(p, "-");

	if (!is_minus && !parser_accept(p, "+"))
		return parse_postfixes(p, parse_primary(p));
	parser_descend(p);

	struct node *n = parse_signed(p);

	p->depth--;
	return parser_node(p,
	    (struct node){NODE_OPERATION, .slot = OPERATOR_SIGN,
		.a = constant(p, VALUE(INT, integer, is_minus ? -1 : 1)), .b = n});
}

static struct node *
parse_filtered(struct parser *p)
{
	for (struct node *n = parse_signed(p);;)
		if (parser_accept(p, "|"))
			n = parse_filter(p, n);
		else if (parser_accept(p, "is"))
			n = parse_test(p, n);
		else
			return n;
}

/* Step over one of the operators from `first` to `last`. */
static bool
accept_operator(struct parser *p, enum jinja_operator first, enum jinja_operator last,
    enum jinja_operator *found)
{
	for (*found = first; *found <= last; ++*found)
		if (parser_accept(p, operator_symbols[*found]))
			return true;
	return false;
}

static struct node *
parse_operations(struct parser *p, struct node *(*parse_operand)(struct parser *p),
    enum jinja_operator first, enum jinja_operator last)
{
	struct node *n = parse_operand(p);

	for (enum jinja_operator op; accept_operator(p, first, last, &op);)
		n = parser_node(
		    p, (struct node){NODE_OPERATION, .slot = op, .a = n, .b = parse_operand(p)});
	return n;
}

static struct node *
parse_power(struct parser *p)
{
	return parse_operations(p, parse_filtered, OPERATOR_POWER, OPERATOR_POWER);
}

static struct node *
parse_product(struct parser *p)
{
	return parse_operations(p, parse_power, OPERATOR_TIMES, OPERATOR_MODULO);
}

/* A chain of + or of ~ is one node, so that its texts are copied once. */
static struct node *
parse_chain(struct parser *p, struct node *first, const char *symbol,
    struct node *(*parse_operand)(struct parser *p))
{
	for (struct node *last = first; parser_accept(p, symbol); last = last->next)
		last->next = parse_operand(p);
	return first->next == NULL ?
	    first :
	    parser_node(p, (struct node){symbol[0] == '+' ? NODE_SUM : NODE_CONCAT, .a = first});
}

static struct node *
parse_concat(struct parser *p)
{
	return parse_chain(p, parse_product(p), "~", parse_product);
}

static struct node *
parse_sum(struct parser *p)
{
	struct node *n = parse_concat(p);

	for (n = parse_chain(p, n, "+", parse_concat); parser_accept(p, "-");
	     n = parse_chain(p, n, "+", parse_concat))
		n = parser_node(p,
		    (struct node){
			NODE_OPERATION, .slot = OPERATOR_MINUS, .a = n, .b = parse_concat(p)});
	return n;
}

static struct node *
parse_comparison(struct parser *p)
{
	struct node *first = parse_sum(p), *others = NULL;
	enum jinja_operator op;

	for (struct node **link = &others; accept_operator(p, OPERATOR_EQUAL, OPERATOR_NOT_IN, &op);
	     link = &(*link)->next) {
		if (op == OPERATOR_NOT_IN)
			parser_expect(p, "in");
		*link = parser_node(p, (struct node){NODE_OPERAND, .slot = op, .a = parse_sum(p)});
	}
	return others == NULL ?
	    first :
	    parser_node(p, (struct node){NODE_COMPARE, .a = first, .b = others});
}

static struct node *
parse_not(struct parser *p)
{
	size_t count = 0;

	while (parser_accept(p, "not"))
		count++;

	struct node *n = parse_comparison(p);

	while (count-- > 0)
		n = parser_node(p, (struct node){NODE_NOT, .a = n});
	return n;
}

static struct node *
parse_and(struct parser *p)
{
	struct node *n = parse_not(p);

	while (parser_accept(p, "and"))
		n = parser_node(p, (struct node){NODE_AND, .a = n, .b = parse_not(p)});
	return n;
}

static struct node *
parse_or(struct parser *p)
{
	parser_descend(p);

	struct node *n = parse_and(p);

	while (parser_accept(p, "or"))
		n = parser_node(p, (struct node){NODE_OR, .a = n, .b = parse_and(p)});
	p->depth--;
	return n;
}

struct node *
parse_expression(struct parser *p)
{
	struct node *n = parse_or(p);

	parser_descend(p);
	while (parser_accept(p, "if")) {
		struct node *condition = parse_or(p);

		n = parser_node(p,
		    (struct node){NODE_CHOICE, .a = condition, .b = n,
			.c = parser_accept(p, "else") ? parse_expression(p) :
							constant(p, UNDEFINED)});
	}
	p->depth--;
	return n;
}

struct node *
parse_tuple(struct parser *p, bool choices)
{
	struct node *first = choices ? parse_expression(p) : parse_or(p);

	if (!parser_sees(p, ","))
		return first;
	for (struct node *last = first;
	     parser_accept(p, ",") && p->next->kind != LEXEME_CLOSE && !parser_sees(p, ")");
	     last = last->next)
		last->next = choices ? parse_expression(p) : parse_or(p);
	return parser_node(p, (struct node){NODE_LIST, .slot = LIST_TUPLE, .a = first});
}
