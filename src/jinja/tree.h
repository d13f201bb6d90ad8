/* A parsed template.  Each variable has been given a slot, so running it looks up no name. */
#ifndef JINJA_TREE_H
#define JINJA_TREE_H

#include "jinja/builtins.h"

/* The comments say what a, b and c are.  A list is linked by `next`. */
enum node_kind {
	NODE_CONSTANT,
	NODE_VARIABLE,  /* `value` is its name */
	NODE_ATTRIBUTE, /* a.value */
	NODE_KEY,       /* a[value], for a text */
	NODE_SUBSCRIPT, /* a[b] */
	NODE_SLICE,     /* a, and a list of three bounds */
	NODE_CALL,      /* a, and a list of arguments */
	NODE_FILTER,    /* the same, for a filter or a test */
	NODE_HAS_TYPE,  /* a test of a's type alone; `slot` has a bit for each that passes */
	NODE_KEYWORD,   /* an argument value=a, or **a */
	NODE_LIST,      /* its items; `slot` is the list's kind */
	NODE_DICT,      /* its keys and values in turn */
	NODE_NOT,
	NODE_AND,
	NODE_OR,
	NODE_CHOICE,    /* b if a else c */
	NODE_COMPARE,   /* a, and a list of NODE_OPERANDs */
	NODE_OPERAND,   /* `slot` is an operator, and a is what follows it */
	NODE_SUM,       /* a list, joined by + */
	NODE_CONCAT,    /* a list, joined by ~ */
	NODE_OPERATION, /* a and b, and the operator in `slot` */
	NODE_CAPTURE,   /* what the statements write, as a text */

	NODE_OUTPUT,
	NODE_IF,     /* a condition, and two lists of statements */
	NODE_FOR,    /* a NODE_PASSES, its statements, and those for no pass; `slot` has `loop` */
	NODE_PASSES, /* for a in b, and perhaps a NODE_SET whose value is the condition */
	NODE_SET,    /* a = b, where a is a variable, a list of them, or a namespace's attribute */
	NODE_MACRO,  /* a NODE_SET for each parameter's default, and a NODE_CAPTURE */
	NODE_GENERATION,
	NODE_BREAK,
	NODE_CONTINUE
};

struct node {
	enum node_kind kind;
	uint32_t line, height;
	uint32_t slot, slot_count; /* a macro's own variables */
	struct node *a, *b, *c, *next;
	struct value value;
	const struct builtin
	    *builtin; /* a filter, a test, or the method that an attribute may be */
};

/* The most that expressions and statements nest. */
#define TREE_HEIGHT_MAX 200

struct jinja_template {
	struct node *statements;
	uint32_t height;
	struct dict *globals; /* a slot for each name */
	struct value *slots;  /* as each rendering starts */
	size_t slot_count, slot_cap;
	bool has_generation;
};

#endif
