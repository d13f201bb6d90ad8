#include "jinja/operators.h"

#include "jinja/print.h"

const char *const operator_symbols[] = {
    "==", "!=", "<", "<=", ">", ">=", "in", "not", "+", "-", "*", "/", "//", "%", "**"};

bool
operator_compare(struct jinja *j, enum jinja_operator op, struct value a, struct value b)
{
	if (op <= OPERATOR_UNEQUAL)
		return value_equal(j, a, b) == (op == OPERATOR_EQUAL);
	if (op >= OPERATOR_IN)
		return value_contains(j, b, a) == (op == OPERATOR_IN);
	return (op <= OPERATOR_AT_MOST ? value_less(j, a, b) : value_less(j, b, a)) ||
	    ((op == OPERATOR_AT_MOST || op == OPERATOR_AT_LEAST) && value_equal(j, a, b));
}

struct value
operator_join(struct jinja *j, const struct value *texts, size_t count)
{
	size_t more = 0, start;

	for (size_t i = 1; i < count; i++)
		more += texts[i].text->bytes.len;

	struct text_store *s = store_after(j, texts[0].text, more, &start);

	for (size_t i = 1; i < count; i++)
		store_add(j, s, texts[i].text);
	return VALUE(TEXT, text, store_finish(j, s, start));
}

static struct value
add_texts(struct jinja *j, struct value a, struct value b)
{
	bool is_safe = a.is_marked || b.is_marked;
	struct value both[] = {
	    is_safe ? print_escaped(j, a) : a, is_safe ? print_escaped(j, b) : b};

	return (struct value){
	    JINJA_TEXT, is_safe, .text = operator_join(j, both, COUNT_OF(both)).text};
}

static bool
is_sequence(struct value v)
{
	return v.type == JINJA_TEXT || (v.type == JINJA_LIST && v.list->kind <= LIST_TUPLE);
}

/*
 * A list with room to spare has a mark in its first free place.  Whichever sum comes first takes
 * that place, so `ns.list = ns.list + [item]` takes linear time and memory.
 */
static struct value
add_lists(struct jinja *j, const struct list *a, const struct list *b)
{
	struct list *l = list_new(j, a->kind);
	size_t count = a->count + b->count;

	*l = *a;
	if (!a->may_grow || count >= a->cap || a->items[a->count].type != JINJA_ABSENT) {
		l->cap = count + count / 2 + 1;
		l->items = jinja_alloc(j, l->cap * sizeof(*l->items));
		for (l->count = 0; l->count < a->count; l->count++)
			l->items[l->count] = a->items[l->count];
	}
	for (size_t i = 0; i < b->count; i++)
		l->items[l->count++] = b->items[i];
	l->items[count].type = JINJA_ABSENT;
	l->may_grow = true;
	return VALUE(LIST, list, l);
}

static struct value
repeat(struct jinja *j, struct value v, int64_t times)
{
	struct text_store *s = store_new(j, 0);
	struct list *l = v.type == JINJA_LIST ? list_new(j, v.list->kind) : NULL;

	for (; times > 0; times--) {
		jinja_spend(j, 1);
		for (size_t i = 0; l != NULL && i < v.list->count; i++)
			list_add(j, l, v.list->items[i]);
		if (l == NULL)
			store_add(j, s, v.text);
	}
	return l != NULL ? VALUE(LIST, list, l) :
			   (struct value){JINJA_TEXT, v.is_marked, .text = store_finish(j, s, 0)};
}

/* Division rounds down, as in Python. */
static int64_t
calculate_whole(struct jinja *j, enum jinja_operator op, int64_t a, int64_t b)
{
	int64_t result = 1;
	bool overflows = false;

	if (op == OPERATOR_PLUS)
		overflows = __builtin_add_overflow(a, b, &result);
	else if (op == OPERATOR_MINUS)
		overflows = __builtin_sub_overflow(a, b, &result);
	else if (op == OPERATOR_TIMES || op == OPERATOR_SIGN ||
	    (op == OPERATOR_FLOOR_DIVIDE && b == -1))
		overflows = __builtin_mul_overflow(a, b, &result);
	else if (op == OPERATOR_FLOOR_DIVIDE)
		result = a / b - (a % b != 0 && (a < 0) != (b < 0));
	else if (op == OPERATOR_MODULO)
		result = b == -1 ? 0 : a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0);
	for (; op == OPERATOR_POWER && b > 0 && !overflows; b--, jinja_spend(j, 1))
		overflows = __builtin_mul_overflow(result, a, &result);
	if (overflows)
		jinja_lacks(j, "integers beyond 64 bits", span_of(""));
	return result;
}

static struct value
calculate(struct jinja *j, enum jinja_operator op, struct value a, struct value b)
{
	double x = value_real(a), y = value_real(b);

	if (op >= OPERATOR_DIVIDE && op <= OPERATOR_MODULO && y == 0)
		jinja_fail(j, "division by zero");
	if (value_is_whole(a) && value_is_whole(b) && op != OPERATOR_DIVIDE &&
	    (op != OPERATOR_POWER || y >= 0))
		return VALUE(INT, integer, calculate_whole(j, op, a.integer, b.integer));
	if (op > OPERATOR_DIVIDE && op != OPERATOR_SIGN)
		jinja_lacks(j, "floats in the operator ", span_of(operator_symbols[op]));
	return VALUE(FLOAT, real,
	    op == OPERATOR_PLUS       ? x + y :
		op == OPERATOR_MINUS  ? x - y :
		op == OPERATOR_DIVIDE ? x / y :
					x * y);
}

static NOINLINE struct value
apply_to_any(struct jinja *j, enum jinja_operator op, struct value a, struct value b)
{
	if (value_is_number(a) && value_is_number(b)) {
		struct value result = calculate(j, op, a, b);

		result.is_marked = a.is_marked | b.is_marked;
		return result;
	}
	if (op == OPERATOR_TIMES && (is_sequence(a) || is_sequence(b)))
		return is_sequence(a) ? repeat(j, a, value_need_whole(j, b)) :
					repeat(j, b, value_need_whole(j, a));
	if (op == OPERATOR_MODULO && a.type == JINJA_TEXT)
		jinja_lacks(j, "the formatting of strings with %", span_of(""));
	if (op != OPERATOR_PLUS || !is_sequence(a))
		value_refuse(j, value_is_number(a) ? b : a,
		    op == OPERATOR_PLUS ? "a number, or a string to add" : "a number");
	if (a.type != b.type || (a.type == JINJA_LIST && a.list->kind != b.list->kind))
		value_refuse(j, b, a.type == JINJA_TEXT ? "a string to add" : "a list to add");
	return a.type == JINJA_TEXT ? add_texts(j, a, b) : add_lists(j, a.list, b.list);
}

/* Most arithmetic in a template counts its messages. */
struct value
operator_apply(struct jinja *j, enum jinja_operator op, struct value a, struct value b)
{
	struct value n = {JINJA_INT, a.is_marked | b.is_marked};

	if (op > OPERATOR_MINUS || a.type != JINJA_INT || b.type != JINJA_INT ||
	    (op == OPERATOR_PLUS ? __builtin_add_overflow(a.integer, b.integer, &n.integer) :
				   __builtin_sub_overflow(a.integer, b.integer, &n.integer)))
		return apply_to_any(j, op, a, b);
	return n;
}
