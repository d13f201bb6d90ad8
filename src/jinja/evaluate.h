/* Expressions (evaluate.c) and statements (render.c), which each run the other. */
#ifndef JINJA_EVALUATE_H
#define JINJA_EVALUATE_H

#include <assert.h>

#include "jinja/tree.h"

typedef struct value evaluator(struct jinja *j, const struct node *n);

/* A function for each kind has fewer registers to save than one for all would. */
extern evaluator *const evaluators[NODE_OUTPUT];

static inline struct value
evaluate(struct jinja *j, const struct node *n)
{
	if (n->kind == NODE_CONSTANT)
		return n->value;
	if (n->kind == NODE_VARIABLE)
		return j->slots[n->slot];
	assert(n->kind < NODE_OUTPUT && evaluators[n->kind] != NULL);
	j->steps_left--;
	return evaluators[n->kind](j, n);
}

/* Write an expression's value to j->out. */
void evaluate_to_output(struct jinja *j, const struct node *n);

enum flow { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE };

/* Run a list of statements, up to its end or to a `break` or a `continue`. */
enum flow render_statements(struct jinja *j, const struct node *n);

struct value render_loop_attribute(struct jinja *j, struct loop *l, enum loop_attribute which);

#endif
