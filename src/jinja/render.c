/* Running a template's statements, and noting where the assistant's turns come out. */
#include "jinja/evaluate.h"
#include "jinja/jinja.h"

/* A loop with a condition tries its items only as they are needed. */
struct loop {
	const struct node *condition;
	struct list *source, *items;
	size_t tried, index;
};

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

static void
try_items(struct jinja *j, struct loop *l, size_t index)
{
	while (index >= l->items->count && l->tried < l->source->count) {
		struct value item = list_at(l->source, l->tried++);

		jinja_descend(j, l->condition->height);
		assign(j, l->condition->a, item);
		if (value_is_true(evaluate(j, l->condition->b)))
			list_add(j, l->items, item);
		j->depth -= l->condition->height;
	}
}

static inline bool
loop_has(struct jinja *j, struct loop *l, size_t index)
{
	if (unlikely(l->condition != NULL))
		try_items(j, l, index);
	return index < l->items->count;
}

struct value
render_loop_attribute(struct jinja *j, struct loop *l, enum loop_attribute which)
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
		struct value item = list_at(l->items, i);

		l->index = i;
		j->line = n->line;
		jinja_spend(j, 1);
		j->slots[n->slot] = VALUE(LOOP, loop, l);
		assign(j, n->a->a, item);
		end_pass(j, n);
		begin_pass(j, n, item);
		has_ended_pass |= (flow = render_statements(j, n->b)) == FLOW_ON;
	}
	flow = has_ended_pass ? FLOW_ON : render_statements(j, n->c);
	end_pass(j, n);
	return flow;
}

/* As transformers does, take a block in a macro to come out next.  That is checked at the end. */
static NOINLINE void
run_generation(struct jinja *j, const struct node *n)
{
	struct rendering *r = j->rendering;
	size_t start = j->out->len, place = r->text->len;

	render_statements(j, n->a);
	add_turn(j, place, place + j->out->len - start);
	if (j->out != r->text)
		list_add(j, r->awaited,
		    list_pair(j, value_size(place),
			VALUE(TEXT, text,
			    text_copy(j, (struct span){j->out->data + start, j->out->len - start},
				ORIGIN_TEMPLATE))));
}

enum flow
render_statements(struct jinja *j, const struct node *n)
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
				flow = render_statements(j, branch);
		} else if (n->kind == NODE_OUTPUT) {
			evaluate_to_output(j, n->a);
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
	render_statements(j, t->statements);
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
