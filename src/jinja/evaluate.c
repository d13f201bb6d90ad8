#include "jinja/evaluate.h"

#include "jinja/operators.h"
#include "jinja/print.h"

static inline void
push(struct jinja *j, struct value v)
{
	*JINJA_APPEND(j, j->stack, j->stack_count, j->stack_cap) = v;
}

/* Jinja takes a.b for a method before a key, and a['b'] for a key before a method. */
static struct value
find_member(struct jinja *j, struct value owner, const struct node *n)
{
	bool is_method = unlikely(n->builtin != NULL) && builtin_applies(n->builtin, owner);

	if (likely(owner.type == JINJA_DICT || owner.type == JINJA_NAMESPACE) &&
	    (!is_method || n->kind == NODE_KEY)) {
		const struct value *found = dict_find_text(j, owner.dict, n->value.text->bytes);

		if (found != NULL)
			return *found;
	}
	if (is_method && n->builtin->run == NULL)
		jinja_lacks(j, "the method ", n->value.text->bytes);
	if (is_method)
		return builtin_bind(j, n->builtin, owner);
	if (owner.type == JINJA_UNDEFINED)
		value_refuse(j, owner, "a value to look into");
	return owner.type == JINJA_LOOP ? render_loop_attribute(j, owner.loop, n->slot) :
					  VALUE(UNDEFINED, text, n->value.text);
}

static NOINLINE struct value
evaluate_any_member(struct jinja *j, const struct node *n)
{
	return find_member(j, evaluate(j, n->a), n);
}

/* Most are like message.role, which needs no call, and so no registers saved. */
static struct value
evaluate_member(struct jinja *j, const struct node *n)
{
	if (n->a->kind != NODE_VARIABLE || n->builtin != NULL)
		return evaluate_any_member(j, n);

	const struct value *owner = &j->slots[n->a->slot];

	if (owner->type != JINJA_DICT && owner->type != JINJA_NAMESPACE)
		return evaluate_any_member(j, n);
	if (dict_lacks(owner->dict, n->value.text->bytes))
		return VALUE(UNDEFINED, text, n->value.text);

	const struct value *found = dict_find_short(owner->dict, n->value.text->bytes);

	return found != NULL ? *found : evaluate_any_member(j, n);
}

static struct value
evaluate_subscript(struct jinja *j, const struct node *n)
{
	struct value owner = evaluate(j, n->a), key = evaluate(j, n->b);
	struct value found = value_subscript(j, owner, key);

	if (found.type != JINJA_UNDEFINED || key.type != JINJA_TEXT)
		return found;
	jinja_spend(j, 64);
	return find_member(j, owner,
	    &(struct node){NODE_KEY, .slot = loop_attribute_of(key.text->bytes), .value = key,
		.builtin = builtin_find_method(key.text->bytes)});
}

static NOINLINE struct dict *
add_keyword(struct jinja *j, struct dict *keywords, const struct node *n)
{
	struct value v = evaluate(j, n->a);

	keywords = keywords != NULL ? keywords : dict_new(j);
	if (n->value.type == JINJA_TEXT)
		dict_set(j, keywords, n->value, v);
	else if (v.type != JINJA_DICT)
		value_refuse(j, v, "a mapping after **");
	for (size_t i = 0; n->value.type != JINJA_TEXT && i < v.dict->count; i++)
		dict_set(j, keywords, v.dict->entries[i].key, v.dict->entries[i].value);
	return keywords;
}

/* Put the values of a list of nodes on the stack, which the caller cuts back. */
static inline struct arguments
evaluate_list(struct jinja *j, const struct node *n)
{
	size_t base = j->stack_count;
	struct dict *keywords = NULL;

	for (; n != NULL; n = n->next) {
		j->steps_left--;
		if (likely(n->kind != NODE_KEYWORD))
			push(j, evaluate(j, n));
		else
			keywords = add_keyword(j, keywords, n);
	}
	return (struct arguments){
	    j->stack_count > base ? j->stack + base : NULL, j->stack_count - base, keywords};
}

static struct value
evaluate_capture(struct jinja *j, const struct node *n)
{
	struct text_store *outer = j->out, *s = store_new(j, 0);

	j->out = s;
	render_statements(j, n->a);
	j->out = outer;
	return VALUE(TEXT, text, store_finish(j, s, 0));
}

/* A macro's variables have fixed slots, so it saves them in case it is running already. */
static struct value
call_macro(struct jinja *j, const struct node *macro, struct arguments a)
{
	size_t saved = j->stack_count, given = 0, named = 0;

	jinja_descend(j, macro->height);
	jinja_spend(j, macro->slot_count);
	for (size_t i = 0; i < macro->slot_count; i++)
		push(j, j->slots[macro->slot + i]);
	for (const struct node *n = macro->a; n != NULL; n = n->next) {
		const struct value *v = given < a.count ? &a.items[given++] : NULL;

		if (v == NULL && a.keywords != NULL)
			named += (v = dict_find(j, a.keywords, n->a->value)) != NULL;
		j->slots[n->a->slot] = v != NULL ? *v : evaluate(j, n->b);
	}
	if (given < a.count || (a.keywords != NULL && named < a.keywords->count))
		jinja_fail(j, "the macro %.*s does not take all of these arguments",
		    SPAN_SHOWN(macro->value.text->bytes));

	struct value text = evaluate(j, macro->b);

	for (size_t i = 0; i < macro->slot_count; i++)
		j->slots[macro->slot + i] = j->stack[saved + i];
	j->depth -= macro->height;
	return text;
}

/* A method that is called at once need not be bound first. */
static struct value
evaluate_call(struct jinja *j, const struct node *n)
{
	bool is_member = n->kind == NODE_CALL && n->a->kind == NODE_ATTRIBUTE;
	struct value self = evaluate(j, is_member ? n->a->a : n->a);
	const struct builtin *builtin = is_member ? n->a->builtin : n->builtin;
	size_t base = j->stack_count;

	if (is_member && (builtin == NULL || !builtin_applies(builtin, self))) {
		self = find_member(j, self, n->a);
		builtin = NULL;
	}

	struct arguments a = n->b != NULL ? evaluate_list(j, n->b) : (struct arguments){0};

	j->line = n->line;
	if (builtin != NULL)
		self = builtin_call(j, builtin, self, &a);
	else if (self.type == JINJA_FUNCTION)
		self = builtin_call(j, self.function->builtin, self.function->self, &a);
	else if (self.type == JINJA_MACRO)
		self = call_macro(j, self.macro, a);
	else
		value_refuse(j, self, "a macro or a function to call");
	j->line = n->line;
	j->stack_count = base;
	return self;
}

static inline bool
compare(struct jinja *j, enum jinja_operator op, struct value left, struct value right)
{
	if (op <= OPERATOR_UNEQUAL && left.type == JINJA_TEXT && right.type == JINJA_TEXT &&
	    text_is_short(right.text->bytes))
		return text_same_short(left.text->bytes, right.text->bytes) ==
		    (op == OPERATOR_EQUAL);
	return operator_compare(j, op, left, right);
}

static struct value
evaluate_comparison(struct jinja *j, const struct node *n)
{
	struct value left = evaluate(j, n->a);

	for (n = n->b;; n = n->next) {
		struct value right = evaluate(j, n->a);
		bool holds = compare(j, n->slot, left, right);

		if (!holds || n->next == NULL)
			return value_bool(holds);
		left = right;
	}
}

static inline bool
are_plain_texts(struct arguments a)
{
	for (size_t i = 0; i < a.count; i++)
		if (a.items[i].type != JINJA_TEXT || a.items[i].is_marked)
			return false;
	return true;
}

static struct value
combine(struct jinja *j, const struct node *n, struct arguments a)
{
	assert(a.items != NULL || (a.count == 0 && (n->kind == NODE_LIST || n->kind == NODE_DICT)));

	struct value v = n->kind == NODE_LIST ? VALUE(LIST, list, list_new(j, n->slot)) :
	    n->kind == NODE_DICT              ? VALUE(DICT, dict, dict_new(j)) :
						a.items[0];

	for (size_t i = 0; n->kind == NODE_CONCAT && i < a.count; i++)
		a.items[i] = VALUE(TEXT, text, print_to_text(j, a.items[i]));
	if (n->kind >= NODE_SUM && are_plain_texts(a))
		return operator_join(j, a.items, a.count);
	for (size_t i = 0; i < a.count; i++)
		if (n->kind == NODE_LIST)
			list_add(j, v.list, a.items[i]);
		else if (n->kind == NODE_DICT && i % 2 == 1)
			dict_set(j, v.dict, a.items[i - 1], a.items[i]);
		else if (n->kind == NODE_SUM && i > 0)
			v = operator_apply(j, OPERATOR_PLUS, v, a.items[i]);
	return v;
}

static struct value
evaluate_items(struct jinja *j, const struct node *n)
{
	size_t base = j->stack_count;
	struct value v = n->kind == NODE_SLICE ? evaluate(j, n->a) : UNDEFINED;
	struct arguments a = evaluate_list(j, n->kind == NODE_SLICE ? n->b : n->a);

	j->stack_count = base;
	return n->kind == NODE_SLICE ? value_slice(j, v, a.items) : combine(j, n, a);
}

static struct value
evaluate_type_test(struct jinja *j, const struct node *n)
{
	return value_bool(n->slot >> evaluate(j, n->a).type & 1);
}

static struct value
evaluate_not(struct jinja *j, const struct node *n)
{
	return value_bool(!value_is_true(evaluate(j, n->a)));
}

static struct value
evaluate_and_or(struct jinja *j, const struct node *n)
{
	struct value v = evaluate(j, n->a);

	return value_is_true(v) == (n->kind == NODE_OR) ? v : evaluate(j, n->b);
}

static struct value
evaluate_choice(struct jinja *j, const struct node *n)
{
	return evaluate(j, value_is_true(evaluate(j, n->a)) ? n->b : n->c);
}

static struct value
evaluate_operation(struct jinja *j, const struct node *n)
{
	struct value v = evaluate(j, n->a);

	return operator_apply(j, n->slot, v, evaluate(j, n->b));
}

evaluator *const evaluators[NODE_OUTPUT] = {
    [NODE_ATTRIBUTE] = evaluate_member,
    [NODE_KEY] = evaluate_member,
    [NODE_SUBSCRIPT] = evaluate_subscript,
    [NODE_SLICE] = evaluate_items,
    [NODE_CALL] = evaluate_call,
    [NODE_FILTER] = evaluate_call,
    [NODE_HAS_TYPE] = evaluate_type_test,
    [NODE_LIST] = evaluate_items,
    [NODE_DICT] = evaluate_items,
    [NODE_NOT] = evaluate_not,
    [NODE_AND] = evaluate_and_or,
    [NODE_OR] = evaluate_and_or,
    [NODE_CHOICE] = evaluate_choice,
    [NODE_COMPARE] = evaluate_comparison,
    [NODE_SUM] = evaluate_items,
    [NODE_CONCAT] = evaluate_items,
    [NODE_OPERATION] = evaluate_operation,
    [NODE_CAPTURE] = evaluate_capture,
};

static inline void
output_value(struct jinja *j, struct value v)
{
	if (likely(v.type == JINJA_TEXT))
		store_add(j, j->out, v.text);
	else
		print_value(j, j->out, v);
}

/* The texts of a sum go straight to the output. */
void
evaluate_to_output(struct jinja *j, const struct node *n)
{
	if (n->kind != NODE_SUM && n->kind != NODE_CONCAT) {
		output_value(j, evaluate(j, n));
		return;
	}

	struct arguments a = evaluate_list(j, n->a);

	assert(a.items != NULL);
	j->stack_count -= a.count;
	if (n->kind == NODE_SUM && !are_plain_texts(a))
		output_value(j, combine(j, n, a));
	else
		for (size_t i = 0; i < a.count; i++)
			output_value(j, a.items[i]);
}
