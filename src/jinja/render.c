/* Running a template's tree. */
#include <assert.h>

#include "jinja/jinja.h"
#include "jinja/operators.h"
#include "jinja/print.h"

enum flow { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE };

/* A loop with a condition tries its items only as they are needed. */
struct loop {
	const struct node *condition;
	struct list *source, *items;
	size_t tried, index;
};

typedef struct value evaluator(struct jinja *j, const struct node *n);

/* A function for each kind has less to save and restore than one for all would. */
static evaluator *const evaluators[NODE_OUTPUT];

static enum flow execute(struct jinja *j, const struct node *n);

static inline struct value
evaluate(struct jinja *j, const struct node *n)
{
	if (n->kind == NODE_CONSTANT)
		return n->value;
	if (n->kind == NODE_VARIABLE)
		return j->slots[n->slot];
	j->steps_left--;
	return evaluators[n->kind](j, n);
}

static inline void
push(struct jinja *j, struct value v)
{
	*JINJA_APPEND(j, j->stack, j->stack_count, j->stack_cap) = v;
}

static void assign_parts(struct jinja *j, const struct node *target, struct value v);

static inline void
assign(struct jinja *j, const struct node *target, struct value v)
{
	if (likely(target->kind == NODE_VARIABLE))
		j->slots[target->slot] = v;
	else
		assign_parts(j, target, v);
}

/* Set a namespace's attribute, or unpack a list. */
static void
assign_parts(struct jinja *j, const struct node *target, struct value v)
{
	if (target->kind == NODE_ATTRIBUTE) {
		struct value owner = evaluate(j, target->a);

		if (owner.type != JINJA_NAMESPACE)
			value_refuse(j, owner, "a namespace");
		dict_set(j, owner.dict, target->value, v);
	} else {
		const struct list *items = value_items(j, v);
		size_t i = 0;

		for (target = target->a; target != NULL && i < items->count; target = target->next)
			assign(j, target, list_at(items, i++));
		jinja_spend(j, i);
		if (target != NULL || i < items->count)
			jinja_fail(j, "the names and the values to unpack differ in number");
	}
}

static bool
loop_has(struct jinja *j, struct loop *l, size_t index)
{
	while (index >= l->items->count && l->condition != NULL && l->tried < l->source->count) {
		struct value item = list_at(l->source, l->tried++);

		jinja_descend(j, l->condition->height);
		assign(j, l->condition->a, item);
		if (value_is_true(evaluate(j, l->condition->b)))
			list_add(j, l->items, item);
		j->depth -= l->condition->height;
	}
	return index < l->items->count;
}

static struct value
loop_attribute(struct jinja *j, struct loop *l, enum loop_attribute which)
{
	size_t i = l->index;

	if (which == LOOP_LENGTH || which == LOOP_REVINDEX || which == LOOP_REVINDEX0)
		loop_has(j, l, SIZE_MAX);
	switch (which) {
	case LOOP_INDEX0:
	case LOOP_INDEX:
		return value_size(i + (which == LOOP_INDEX));
	case LOOP_FIRST:
		return value_bool(i == 0);
	case LOOP_LAST:
		return value_bool(!loop_has(j, l, i + 1));
	case LOOP_LENGTH:
		return value_size(l->items->count);
	case LOOP_REVINDEX0:
	case LOOP_REVINDEX:
		return value_size(l->items->count - i - (which == LOOP_REVINDEX0));
	case LOOP_PREVITEM:
		return i > 0 ? list_at(l->items, i - 1) : UNDEFINED;
	case LOOP_NEXTITEM:
		return loop_has(j, l, i + 1) ? list_at(l->items, i + 1) : UNDEFINED;
	case LOOP_DEPTH0:
	case LOOP_DEPTH:
		return value_size(which == LOOP_DEPTH);
	case LOOP_OTHER:
		break;
	}
	return UNDEFINED;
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
	return owner.type == JINJA_LOOP ? loop_attribute(j, owner.loop, n->slot) :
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
	const struct value *owner = n->a->kind == NODE_VARIABLE ? &j->slots[n->a->slot] : NULL;

	if (owner == NULL || n->builtin != NULL ||
	    (owner->type != JINJA_DICT && owner->type != JINJA_NAMESPACE))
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
	execute(j, n->a);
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
		self = builtin_call(j, builtin, self, a);
	else if (self.type == JINJA_FUNCTION)
		self = builtin_call(j, self.function->builtin, self.function->self, a);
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

static evaluator *const evaluators[NODE_OUTPUT] = {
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
static NOINLINE void
output(struct jinja *j, const struct node *n)
{
	if (n->kind != NODE_SUM && n->kind != NODE_CONCAT) {
		output_value(j, evaluate(j, n));
		return;
	}

	struct arguments a = evaluate_list(j, n->a);

	j->stack_count -= a.count;
	if (n->kind == NODE_SUM && !are_plain_texts(a))
		output_value(j, combine(j, n, a));
	else
		for (size_t i = 0; i < a.count; i++)
			output_value(j, a.items[i]);
}

static void
add_turn(struct jinja *j, size_t start, size_t end)
{
	struct rendering *r = j->rendering;

	if (start < end)
		*JINJA_APPEND(j, r->turns, r->turn_count, r->turn_cap) =
		    (struct range){(uint32_t)start, (uint32_t)end};
}

/* Note a pass of a loop over messages, unless a loop around it is on one already. */
static inline void
begin_pass(struct jinja *j, const struct node *loop, struct value item)
{
	struct rendering *r = j->rendering;
	const struct value *role;

	if (r->loop == NULL && item.type == JINJA_DICT && r->follows_loops &&
	    loop->a->a->kind == NODE_VARIABLE &&
	    (role = dict_find_text(j, item.dict, span_of("role"))) != NULL) {
		r->loop = loop;
		r->pass_start = (uint32_t)r->text->len;
		r->is_assistant =
		    role->type == JINJA_TEXT && span_is(role->text->bytes, "assistant");
	}
}

static inline void
end_pass(struct jinja *j, const struct node *loop)
{
	struct rendering *r = j->rendering;

	if (r->loop != loop)
		return;
	if (r->is_assistant)
		add_turn(j, r->pass_start, r->text->len);
	r->loop = NULL;
}

/* A loop's `else` runs if it made no pass to its end. */
static NOINLINE enum flow
run_loop(struct jinja *j, const struct node *n)
{
	struct list *source = value_items(j, evaluate(j, n->a->b));
	struct loop *l = jinja_alloc(j, sizeof(*l));
	enum flow flow = FLOW_ON;
	bool has_ended_pass = false;

	*l = (struct loop){n->a->c, source, n->a->c != NULL ? list_new(j, LIST_PLAIN) : source};
	for (size_t i = 0; flow != FLOW_BREAK && loop_has(j, l, i); i++) {
		l->index = i;
		j->line = n->line;
		jinja_spend(j, 1);
		j->slots[n->slot] = VALUE(LOOP, loop, l);
		assign(j, n->a->a, list_at(l->items, i));
		end_pass(j, n);
		begin_pass(j, n, list_at(l->items, i));
		has_ended_pass |= (flow = execute(j, n->b)) == FLOW_ON;
	}
	flow = has_ended_pass ? FLOW_ON : execute(j, n->c);
	end_pass(j, n);
	return flow;
}

/* As transformers does, take a block in a macro to come out next.  That is checked at the end. */
static NOINLINE void
run_generation(struct jinja *j, const struct node *n)
{
	struct rendering *r = j->rendering;
	size_t start = j->out->len, place = r->text->len;

	execute(j, n->a);
	add_turn(j, place, place + j->out->len - start);
	if (j->out != r->text)
		list_add(j, r->awaited,
		    list_pair(j, value_size(place),
			VALUE(TEXT, text,
			    text_copy(j, (struct span){j->out->data + start, j->out->len - start},
				ORIGIN_TEMPLATE))));
}

static enum flow
execute(struct jinja *j, const struct node *n)
{
	enum flow flow = FLOW_ON;

	for (const struct node *next; n != NULL && flow == FLOW_ON; n = next) {
		j->line = n->line;
		j->steps_left--;
		next = n->next;
		if (n->kind == NODE_IF) {
			const struct node *branch = value_is_true(evaluate(j, n->a)) ? n->b : n->c;

			/* The last statement of a list, such as an `elif`, needs no call. */
			if (next == NULL)
				next = branch;
			else if (branch != NULL)
				flow = execute(j, branch);
		} else if (n->kind == NODE_OUTPUT) {
			output(j, n->a);
		} else if (n->kind == NODE_SET) {
			assign(j, n->a, evaluate(j, n->b));
		} else if (n->kind == NODE_FOR) {
			flow = run_loop(j, n);
		} else if (n->kind == NODE_GENERATION) {
			run_generation(j, n);
		} else {
			assert(n->kind == NODE_BREAK || n->kind == NODE_CONTINUE);
			flow = n->kind == NODE_BREAK ? FLOW_BREAK : FLOW_CONTINUE;
		}
	}
	return flow;
}

struct value *
jinja_variables(struct jinja *j, const struct jinja_template *t)
{
	size_t size = t->slot_count * sizeof(*t->slots);

	return size > 0 ? memcpy(jinja_alloc(j, size), t->slots, size) : NULL;
}

struct rendering
jinja_render(
    struct jinja *j, const struct jinja_template *t, struct value *variables, size_t likely_bytes)
{
	struct rendering r = {store_new(j, likely_bytes), .follows_loops = !t->has_generation,
	    .awaited = list_new(j, LIST_PLAIN)};

	j->slots = variables;
	j->rendering = &r;
	j->out = r.text;
	j->depth = t->height;
	execute(j, t->statements);
	j->rendering = NULL;
	j->line = 0;
	for (size_t i = 0; i < r.awaited->count; i++) {
		const struct value *pair = r.awaited->items[i].list->items;

		if (!span_starts(span_from((struct span){r.text->data, r.text->len},
				     (size_t)pair[0].integer),
			pair[1].text->bytes))
			jinja_fail(j,
			    "%s: a generation block in a macro or a set is not where its text comes out",
			    j->name);
	}
	return r;
}
