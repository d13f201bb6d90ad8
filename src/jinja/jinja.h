/*
 * As much of Jinja as chat templates use.  It renders what transformers does, or fails by line.
 * Call these under jinja_try.
 *
 *	source -> lexer -> parse_statement, parse_expression -> tree -> render, evaluate -> text
 */
#ifndef JINJA_JINJA_H
#define JINJA_JINJA_H

#include "jinja/tree.h"

struct rendering {
	struct text_store *text;

	/*
	 * What the `generation` blocks wrote.  If the template has none: what it wrote while a loop
	 * was on a mapping whose role is "assistant", and no loop around that was on any role.
	 */
	struct range *turns;
	size_t turn_count, turn_cap;

	/* For render.c: the loop that is on a role, and where its pass began. */
	const struct node *loop;
	uint32_t pass_start;
	bool is_assistant, follows_loops;

	/* Where a `generation` block within a macro should come out, and what it wrote. */
	struct list *awaited;
};

/* The template lasts until j is reset.  Other threads may render it, each with its own j. */
struct jinja_template *jinja_parse(struct jinja *j, struct span source);

/* The index of a global variable in t->slots.  Call it before any rendering. */
size_t jinja_slot(struct jinja *j, struct jinja_template *t, struct value name);

/* A copy of t->slots, for the caller to set variables in, which one rendering uses up. */
struct value *jinja_variables(struct jinja *j, const struct jinja_template *t);

struct rendering jinja_render(
    struct jinja *j, const struct jinja_template *t, struct value *variables, size_t likely_bytes);

#endif
