#include "jinja/parser.h"

bool
parser_sees(const struct parser *p, const char *text)
{
	return p->next->kind >= LEXEME_CLOSE && p->next->kind <= LEXEME_SYMBOL &&
	    span_is(p->next->text, text);
}

bool
parser_accept(struct parser *p, const char *text)
{
	if (!parser_sees(p, text))
		return false;
	p->j->line = p->next++->line;
	return true;
}

void
parser_refuse(const struct parser *p, const char *expected)
{
	p->j->line = p->next->line;
	if (p->next->kind == LEXEME_END)
		jinja_fail(p->j, "the template ends where it needs %s", expected);
	jinja_fail(p->j, "%s is expected, not %.*s", expected, SPAN_SHOWN(p->next->text));
}

void
parser_expect(struct parser *p, const char *text)
{
	if (!parser_accept(p, text))
		parser_refuse(p, text);
}

void
parser_descend(struct parser *p)
{
	if (++p->depth > TREE_HEIGHT_MAX)
		jinja_pass_limit(p->j, "nests too deeply");
}

struct value
parser_name(struct parser *p)
{
	if (p->next->kind != LEXEME_NAME)
		parser_refuse(p, "a name");
	p->j->line = p->next->line;
	return VALUE(TEXT, text, text_of(p->j, p->next++->text, ORIGIN_TEMPLATE));
}

struct node *
parser_node(struct parser *p, struct node n)
{
	const struct node *children[] = {n.a, n.b, n.c};

	for (size_t i = 0; i < COUNT_OF(children); i++)
		for (const struct node *child = children[i]; child != NULL; child = child->next)
			n.height = child->height > n.height ? child->height : n.height;
	if (++n.height > TREE_HEIGHT_MAX)
		jinja_pass_limit(p->j, "nests too deeply");
	n.line = n.line > 0 ? n.line : p->j->line;

	struct node *made = jinja_alloc(p->j, sizeof(n));

	*made = n;
	return made;
}

static uint32_t
add_slot(struct parser *p, struct dict *slots, struct value name)
{
	struct jinja_template *t = p->template;

	dict_set(p->j, slots, name, value_size(t->slot_count));
	*JINJA_APPEND(p->j, t->slots, t->slot_count, t->slot_cap) =
	    VALUE(UNDEFINED, text, name.text);
	return (uint32_t)t->slot_count - 1;
}

uint32_t
parser_find_slot(struct parser *p, struct value name)
{
	for (const struct scope *s = p->scope; s != NULL; s = s->outer) {
		const struct value *found = dict_find(p->j, s->slots, name);

		if (found != NULL)
			return (uint32_t)found->integer;
	}

	uint32_t slot = add_slot(p, p->template->globals, name);
	const struct builtin *global = builtin_find(builtin_globals, name.text->bytes);

	if (global != NULL)
		p->template->slots[slot] = builtin_bind(p->j, global, UNDEFINED);
	return slot;
}

struct node *
parser_variable(struct parser *p, struct value name)
{
	if (p->scope->outer == NULL)
		dict_set(p->j, p->mentioned, name, NONE);
	return parser_node(
	    p, (struct node){NODE_VARIABLE, .slot = parser_find_slot(p, name), .value = name});
}

static uint32_t
start_as(struct parser *p, struct value name, struct node *value)
{
	struct scope *s = p->scope;

	s->copies = parser_node(p,
	    (struct node){NODE_SET, .a = parser_variable(p, name), .b = value, .next = s->copies});
	return s->copies->a->slot;
}

/*
 * What is read before its scope sets it is the outer variable, since no scope runs backward.  But
 * if the template's own scope starts by setting a variable, Jinja never looks at the caller's.
 */
uint32_t
parser_declare(struct parser *p, struct value name)
{
	struct scope *s = p->scope;
	bool is_known = dict_find(p->j, s->slots, name) != NULL;

	if (s->outer == NULL && is_known && s->open_ifs == 0 &&
	    dict_find(p->j, p->mentioned, name) == NULL)
		return start_as(p, name,
		    parser_node(p,
			(struct node){NODE_CONSTANT, .value = VALUE(UNDEFINED, text, name.text)}));
	if (s->outer == NULL || is_known)
		return parser_variable(p, name)->slot;
	if (s->open_ifs == 0)
		return add_slot(p, s->slots, name);

	struct node *outer = parser_variable(p, name);

	add_slot(p, s->slots, name);
	return start_as(p, name, outer);
}
