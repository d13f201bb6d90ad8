/* The options in force.  Values are checked when set, so reading cannot fail. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/buf.h"
#include "cli/table.h"
#include "load/config.h"

struct setting {
	const char *value; /* NULL if unset; "" for a flag */
	uint64_t number;   /* or the index of a choice */
	const char *file;  /* NULL for the command line */
	uint64_t line;
	size_t depth;    /* 0 for the command line, 1 for its -c, and so on */
	bool is_default; /* it comes from a built-in profile */
};

struct options {
	enum command command;
	bool command_typed;
	const char *detached_choice; /* an operand that the option before it could take */
	enum option_id detached_from;
	struct setting settings[OPT_COUNT];
	bool set_aside[OPT_COUNT]; /* if it is unset: a file has the key, but not for this run */
	const char **operands;
	size_t operand_count;
	struct config configs[8]; /* what the settings from YAML point into */
};

/* Fill a zeroed struct options from the command line, into which it goes on pointing. */
int arguments_parse(struct options *o, int argc, char **argv, struct error *err);

/* In "--pack stream", stream is a file.  If the run failed for want of it, say so in the error. */
void arguments_explain(const struct options *o, struct error *err);

/* Add the options of -c's YAML, beneath those of the command line. */
int configure_options(struct options *o, struct error *err);

int options_set(struct options *o, enum option_id id, struct setting s, struct error *err);

/* Apply the table's rules on which options go together. */
int options_check(struct options *o, struct error *err);

/* Whether one side of a conflict holds: the option is set, and to one of any `values`. */
bool option_holds(const struct options *o, enum option_id id, const char *values);

/*
 * Whether it is an error for the option to have no effect.  It is not for a profile's, or if
 * the cause is a `rival` that was set nearer the command line.  That may be OPT_COUNT.
 */
bool option_is_insisted(const struct options *o, enum option_id id, enum option_id rival);

/* Bad usage: the option's name, or its file, line and key, then the reason. */
void option_format_error(const struct options *o, enum option_id id, struct error *err,
    const char *format, ...) PRINTF_LIKE(4);
#define option_error(...) (option_format_error(__VA_ARGS__), -1)

static inline const char *
option_text(const struct options *o, enum option_id id)
{
	return o->settings[id].value;
}

static inline bool
option_is_set(const struct options *o, enum option_id id)
{
	return o->settings[id].value != NULL;
}

/* On the command line, and not in YAML. */
static inline bool
option_is_typed(const struct options *o, enum option_id id)
{
	return option_is_set(o, id) && o->settings[id].file == NULL;
}

/* A number, or the index of a choice. */
static inline size_t
option_number(const struct options *o, enum option_id id, size_t fallback)
{
	return option_is_set(o, id) ? (size_t)o->settings[id].number : fallback;
}

static inline bool
option_is(const struct options *o, enum option_id id, const char *value)
{
	return option_is_set(o, id) && strcmp(option_text(o, id), value) == 0;
}

/* A walk over the items of a list.  An unset option has none. */
struct items {
	struct span rest;
	bool more;
	char separator;
};

struct items option_items(const struct options *o, enum option_id id);
bool items_next(struct items *items, struct span *item);

/* Gives the ith of some names, or NULL past the last. */
typedef const char *name_list(size_t i);

bool name_find(name_list *names, struct span name, size_t *index);

/* Append "; choose from" and the names to an error, and return -1. */
int name_list_choices(name_list *names, struct error *err);

/* Read --fields as distinct indexes for `name_at`.  `chosen` has room for all of them. */
int option_fields(
    const struct options *o, name_list *name_at, size_t *chosen, size_t *count, struct error *err);

void options_free(struct options *o);

#endif
