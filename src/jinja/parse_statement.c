#include "jinja/jinja.h"
#include "jinja/parser.h"

static struct node *parse_statements(struct parser *p, const char *endings);

static void
open_scope(struct parser *p, struct scope *s, bool is_in_loop)
{
	*s = (struct scope){p->scope, dict_new(p->j), .is_in_loop = is_in_loop};
	p->scope = s;
}

/* Close the innermost scope, and return all its statements. */
static struct node *
close_scope(struct parser *p, struct node *statements)
{
	struct scope *s = p->scope;
	struct node **link = &s->copies;

	while (*link != NULL)
		link = &(*link)->next;
	*link = statements;
	p->scope = s->outer;
	return s->copies;
}

/* The rest of a tag, and the rest of the innermost scope. */
static struct node *
parse_scope(struct parser *p, const char *endings)
{
	parser_expect(p, "%}");
	return close_scope(p, parse_statements(p, endings));
}

static struct node *
parse_block(struct parser *p, const char *ending, bool is_in_loop)
{
	struct scope scope;

	open_scope(p, &scope, is_in_loop);

	struct node *statements = parse_scope(p, ending);

	parser_expect(p, ending);
	return statements;
}

/* A block's text, through any filters.  They stand before it, so its node is filled in last. */
static struct node *
parse_filtered_block(struct parser *p, bool has_filters, const char *ending)
{
	struct node *capture = parser_node(p, (struct node){NODE_CAPTURE});
	struct node *n = has_filters ? parse_filters(p, capture) : capture;
	uint32_t height = n->height;

	*capture = *parser_node(p, (struct node){NODE_CAPTURE, .a = parse_block(p, ending, false)});
	n->height = height + capture->height;
	return n;
}

/* Names, perhaps in a tuple.  They get their slots later, once what they are set to is parsed. */
static struct node *
parse_target(struct parser *p)
{
	struct node head = {0}, *last = &head;

	parser_descend(p);
	do {
		bool is_nested = parser_accept(p, "(");

		last = last->next = is_nested ?
		    parse_target(p) :
		    parser_node(p, (struct node){NODE_VARIABLE, .value = parser_name(p)});
		if (is_nested)
			parser_expect(p, ")");
	} while (parser_accept(p, ","));
	p->depth--;
	return last == head.next ? last : parser_node(p, (struct node){NODE_LIST, .a = head.next});
}

static struct node *
declare_target(struct parser *p, struct node *target)
{
	if (target->kind == NODE_VARIABLE)
		target->slot = parser_declare(p, target->value);
	for (struct node *n = target->kind == NODE_LIST ? target->a : NULL; n != NULL; n = n->next)
		declare_target(p, n);
	return target;
}

static struct node *
parse_set(struct parser *p)
{
	struct node *target = parse_target(p), *value;

	if (target->kind == NODE_VARIABLE && parser_accept(p, ".")) {
		struct node *owner = parser_variable(p, target->value);

		target = parser_node(
		    p, (struct node){NODE_ATTRIBUTE, .a = owner, .value = parser_name(p)});
	}
	value = parser_accept(p, "=") ? parse_tuple(p, true) :
					parse_filtered_block(p, parser_accept(p, "|"), "endset");
	return parser_node(
	    p, (struct node){NODE_SET, target->line, .a = declare_target(p, target), .b = value});
}

static struct node *
parse_if(struct parser *p)
{
	struct node n = {NODE_IF, p->next->line, .a = parse_tuple(p, false)};

	parser_descend(p);
	p->scope->open_ifs++;
	parser_expect(p, "%}");
	n.b = parse_statements(p, "elif else endif");
	if (parser_accept(p, "elif")) {
		n.c = parse_if(p);
	} else {
		if (parser_accept(p, "else")) {
			parser_expect(p, "%}");
			n.c = parse_statements(p, "endif");
		}
		parser_expect(p, "endif");
	}
	p->scope->open_ifs--;
	p->depth--;
	return parser_node(p, n);
}

/* The condition has its own copy of the target, since `loop.last` may make it run ahead. */
static struct node *
parse_condition(struct parser *p, const struct lexeme *target)
{
	const struct lexeme *next = p->next;
	struct node n = {NODE_SET};
	struct scope scope;

	open_scope(p, &scope, false);
	p->next = target;
	n.a = declare_target(p, parse_target(p));
	p->next = next;
	n.b = parse_expression(p);
	p->scope = scope.outer;
	return parser_node(p, n);
}

static struct node *
parse_for(struct parser *p)
{
	const struct lexeme *target = p->next;
	struct node passes = {NODE_PASSES, .a = parse_target(p)}, n = {NODE_FOR, target->line};
	struct scope scope;

	parser_expect(p, "in");
	passes.b = parse_tuple(p, false);
	passes.c = parser_accept(p, "if") ? parse_condition(p, target) : NULL;
	if (parser_accept(p, "recursive"))
		jinja_lacks(p->j, "recursive loops", span_of(""));
	open_scope(p, &scope, true);
	declare_target(p, passes.a);
	n.a = parser_node(p, passes);
	n.slot = parser_declare(p, value_word(p->j, "loop"));
	n.b = parse_scope(p, "else endfor");
	if (parser_accept(p, "else"))
		n.c = parse_block(p, "endfor", p->scope->is_in_loop);
	else
		parser_expect(p, "endfor");
	return parser_node(p, n);
}

static struct node *
parse_parameters(struct parser *p)
{
	struct node *first = NULL;

	parser_expect(p, "(");
	for (struct node **link = &first; !parser_accept(p, ")"); link = &(*link)->next) {
		if (link != &first)
			parser_expect(p, ",");

		struct node *name =
		    parser_node(p, (struct node){NODE_VARIABLE, .value = parser_name(p)});
		struct node *otherwise = parser_accept(p, "=") ?
		    parse_expression(p) :
		    parser_node(p,
			(struct node){
			    NODE_CONSTANT, .value = VALUE(UNDEFINED, text, name->value.text)});

		*link = parser_node(
		    p, (struct node){NODE_SET, .a = declare_target(p, name), .b = otherwise});
	}
	return first;
}

static struct node *
parse_macro(struct parser *p)
{
	struct node *name = declare_target(
	    p, parser_node(p, (struct node){NODE_VARIABLE, .value = parser_name(p)}));
	struct node n = {NODE_MACRO, name->line, .slot = (uint32_t)p->template->slot_count,
	    .value = name->value};
	struct scope scope;

	open_scope(p, &scope, false);
	n.a = parse_parameters(p);
	n.b = parser_node(p, (struct node){NODE_CAPTURE, .a = parse_scope(p, "endmacro")});
	parser_expect(p, "endmacro");
	n.slot_count = (uint32_t)p->template->slot_count - n.slot;

	struct node *macro = parser_node(
	    p, (struct node){NODE_CONSTANT, .value = VALUE(MACRO, macro, parser_node(p, n))});

	return parser_node(p, (struct node){NODE_SET, .a = name, .b = macro});
}

/* Everything from a statement's name to the last closing of a tag. */
static struct node *
parse_statement(struct parser *p)
{
	struct span name = parser_name(p).text->bytes;

	if (span_is(name, "if"))
		return parse_if(p);
	if (span_is(name, "for"))
		return parse_for(p);
	if (span_is(name, "set"))
		return parse_set(p);
	if (span_is(name, "macro"))
		return parse_macro(p);
	if (span_is(name, "filter"))
		return parser_node(
		    p, (struct node){NODE_OUTPUT, .a = parse_filtered_block(p, true, "endfilter")});
	if (span_is(name, "generation")) {
		p->template->has_generation = true;
		return parser_node(
		    p, (struct node){NODE_GENERATION, .a = parse_block(p, "endgeneration", false)});
	}
	if (span_is_listed(name, "break continue") && p->scope->is_in_loop)
		return parser_node(
		    p, (struct node){span_is(name, "break") ? NODE_BREAK : NODE_CONTINUE});
	if (span_is_listed(name, "break continue else elif") || span_starts(name, span_of("end")))
		jinja_fail(p->j, "{%% %.*s %%} has no place here", SPAN_SHOWN(name));
	jinja_lacks(p->j, "the statement ", name);
}

/* Stop at a statement with one of these names, the last of which is required; or at the end. */
static struct node *
parse_statements(struct parser *p, const char *endings)
{
	struct node *first = NULL;

	parser_descend(p);
	for (struct node **link = &first; p->next->kind != LEXEME_END; link = &(*link)->next) {
		const struct lexeme *l = p->next++;

		p->j->line = l->line;
		if (l->kind == LEXEME_STATEMENT) {
			if (p->next->kind == LEXEME_NAME && span_is_listed(p->next->text, endings))
				break;
			*link = parse_statement(p);
			parser_expect(p, "%}");
			continue;
		}

		struct node *n = l->kind == LEXEME_OUTPUT ?
		    parse_tuple(p, true) :
		    parser_node(p,
			(struct node){NODE_CONSTANT,
			    .value = VALUE(TEXT, text, text_of(p->j, l->text, ORIGIN_TEMPLATE))});

		*link = parser_node(p, (struct node){NODE_OUTPUT, l->line, .a = n});
		if (l->kind == LEXEME_OUTPUT)
			parser_expect(p, "}}");
	}
	p->depth--;
	return first;
}

struct jinja_template *
jinja_parse(struct jinja *j, struct span source)
{
	struct jinja_template *t = jinja_alloc(j, sizeof(*t));
	struct scope scope = {NULL, dict_new(j)};
	struct parser p = {j, t, lexer_run(j, source), &scope, dict_new(j)};

	*t = (struct jinja_template){.globals = scope.slots};
	t->statements = close_scope(&p, parse_statements(&p, ""));
	t->height = parser_node(&p, (struct node){NODE_CAPTURE, .a = t->statements})->height;
	j->line = 0;
	return t;
}

size_t
jinja_slot(struct jinja *j, struct jinja_template *t, struct value name)
{
	struct scope scope = {NULL, t->globals};

	return parser_find_slot(&(struct parser){j, t, .scope = &scope}, name);
}
