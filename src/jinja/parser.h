/* What the parsers of statements and of expressions share. */
#ifndef JINJA_PARSER_H
#define JINJA_PARSER_H

#include "jinja/lexer.h"
#include "jinja/tree.h"

/* A loop's pass, a macro or a block has variables of its own.  An `if` has not. */
struct scope {
	struct scope *outer; /* NULL for the template's own */
	struct dict *slots;  /* by name */
	struct node *copies; /* statements that give some of them their first values */
	size_t open_ifs;
	bool is_in_loop;
};

struct parser {
	struct jinja *j;
	struct jinja_template *template;
	const struct lexeme *next;
	struct scope *scope;
	struct dict *mentioned; /* the names that the template's own scope has read or set so far */
	size_t depth;
};

/* Whether the next lexeme is this name or symbol.  The second steps over it, and the third must. */
bool parser_sees(const struct parser *p, const char *text);
bool parser_accept(struct parser *p, const char *text);
void parser_expect(struct parser *p, const char *text);

_Noreturn void parser_refuse(const struct parser *p, const char *expected);

/* The caller takes one off p->depth again. */
void parser_descend(struct parser *p);

struct value parser_name(struct parser *p);

/* A node on the line of the last lexeme.  Its children must be complete. */
struct node *parser_node(struct parser *p, struct node n) __attribute__((returns_nonnull));

/* The variable that a name stands for here; and the one that setting it changes. */
struct node *parser_variable(struct parser *p, struct value name);
uint32_t parser_declare(struct parser *p, struct value name);

/* The slot of a name in the innermost scope that has it, or else a new global one. */
uint32_t parser_find_slot(struct parser *p, struct value name);

/* Several with commas between make a tuple.  Without `choices`, an `if` ends it. */
struct node *parse_expression(struct parser *p);
struct node *parse_tuple(struct parser *p, bool choices);

/* Apply a filter, whose name comes next, and any that follow it. */
struct node *parse_filters(struct parser *p, struct node *operand);

#endif
