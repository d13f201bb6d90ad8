/* Filters, tests, methods and global functions, each sort in a table of its own. */
#ifndef JINJA_BUILTINS_H
#define JINJA_BUILTINS_H

#include "jinja/value.h"

#define BUILTIN_PARAMETERS_MAX 4

struct arguments {
	struct value *items;
	size_t count;
	struct dict *keywords; /* or NULL */
};

/* `self` is what is filtered or tested, or a method's owner. */
struct call {
	struct jinja *j;
	const struct builtin *builtin;
	struct value self;
	struct value args[BUILTIN_PARAMETERS_MAX]; /* by parameter; JINJA_ABSENT if not given */
	struct arguments given;
};

struct builtin {
	const char *name;
	struct value (*run)(const struct call *c);
	const char
	    *parameters;  /* their names, with spaces between; or NULL to take any arguments */
	unsigned variant; /* for a function that serves several rows */
	unsigned owners;  /* of a method: a bit for each enum value_type */
};

/* A global function, or a method with its owner. */
struct function {
	const struct builtin *builtin;
	struct value self;
};

/* Each ends with a row that has no name. */
extern const struct builtin builtin_filters[], builtin_tests[], builtin_methods[],
    builtin_globals[];

/* The first gives NULL for a name that the table lacks, and the second fails. */
const struct builtin *builtin_find(const struct builtin *table, struct span name);
const struct builtin *builtin_need(struct jinja *j, const struct builtin *table, struct value name);

/* A method that Python has, but this lacks, has no `run`. */
const struct builtin *builtin_find_method(struct span name);

static inline bool
builtin_applies(const struct builtin *method, struct value owner)
{
	return method->owners >> owner.type & 1;
}

/* Fail if the arguments of a filter such as `map` name a filter or a test that is lacking. */
void builtin_check_arguments(
    struct jinja *j, const struct builtin *filter, const struct node *first);

/* Most tests are this one.  Their variant has a bit for each type that passes. */
struct value builtin_has_type(const struct call *c);

struct value builtin_bind(struct jinja *j, const struct builtin *b, struct value self);
struct value builtin_call(
    struct jinja *j, const struct builtin *b, struct value self, const struct arguments *a);

enum loop_attribute {
	LOOP_INDEX0,
	LOOP_INDEX,
	LOOP_FIRST,
	LOOP_LAST,
	LOOP_LENGTH,
	LOOP_REVINDEX0,
	LOOP_REVINDEX,
	LOOP_PREVITEM,
	LOOP_NEXTITEM,
	LOOP_DEPTH0,
	LOOP_DEPTH,
	LOOP_OTHER
};

enum loop_attribute loop_attribute_of(struct span name);

/* The items in the order of their keys, which keeps that of equal ones. */
struct list *list_sorted(
    struct jinja *j, const struct list *items, const struct list *keys, bool is_reversed);

/* Methods that filters use too.  In letter_case.c and methods.c. */
enum letter_case { CASE_LOWER, CASE_UPPER, CASE_CAPITAL, CASE_TITLE, CASE_JINJA_TITLE };

const struct text *text_recase(struct jinja *j, const struct text *t, enum letter_case wanted);
const struct text *text_replace(struct jinja *j, const struct text *t, const struct text *old,
    const struct text *new, struct value most);
struct list *text_lines(struct jinja *j, const struct text *t);
const struct text *list_joined(
    struct jinja *j, const struct list *items, const struct text *separator);

#endif
