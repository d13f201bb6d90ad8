/*
 * One thread's state for Jinja.  A template is a stranger's program, so all its memory comes from
 * one arena, and its steps and depth are counted.  Since nothing else needs to be freed, a failure
 * jumps straight back to jinja_try, and no function in between returns an error.
 */
#ifndef JINJA_CONTEXT_H
#define JINJA_CONTEXT_H

#include <setjmp.h>
#include <time.h>

#include "base/buf.h"

/* The allowance for one record is so much, and so much more for each of its bytes. */
#define JINJA_STEPS 100000000
#define JINJA_STEPS_PER_BYTE 16
#define JINJA_BYTES ((size_t)128 << 20)
#define JINJA_BYTES_PER_BYTE 32

/* Levels of nested syntax, over all the macros that are running; or of nested values. */
#define JINJA_DEPTH_MAX 2048

/* A zeroed one is ready for jinja_reset. */
struct jinja {
	struct jinja_block *blocks;
	char *free;
	size_t room, bytes_left, depth;
	int64_t steps_left;
	bool passed_limit;

	jmp_buf *exit;
	struct error *err;
	const char *name; /* of the template */
	uint32_t line;    /* in it; or 0 while none runs */
	struct buf scratch;

	/* Optional: whether a search must pass over this match in the data. */
	bool (*is_hidden)(const void *owner, struct span data, struct range match);
	const void *owner;

	time_t now;
	bool now_is_utc;

	/* For render.c and evaluate.c. */
	struct value *slots, *stack;
	size_t stack_count, stack_cap;
	struct text_store *out;
	struct rendering *rendering;
};

/* Forget every value, and grant the allowance for a record of so many bytes. */
void jinja_reset(struct jinja *j, size_t bytes);

/* Run a function that may call any of those that take a struct jinja. */
int jinja_try(
    struct jinja *j, void (*run)(struct jinja *j, void *arg), void *arg, struct error *err);

_Noreturn void jinja_fail(struct jinja *j, const char *format, ...) PRINTF_LIKE(2);

/* For what Jinja can do, but this cannot. */
_Noreturn void jinja_lacks(struct jinja *j, const char *kind, struct span name);

_Noreturn void jinja_pass_limit(struct jinja *j, const char *how);
_Noreturn void jinja_lack_memory(struct jinja *j);

void *jinja_grow(struct jinja *j, size_t size);

/* Memory that is not cleared, and lasts until the next reset. */
static inline void *
jinja_alloc(struct jinja *j, size_t size)
{
	char *start = j->free;

	size += -size % sizeof(uint64_t);
	if (unlikely(size >= j->room))
		return jinja_grow(j, size);
	j->free += size;
	j->room -= size;
	return start;
}

/* Return an array with room for one more item.  The old one stays readable. */
void *jinja_extend(struct jinja *j, void *items, size_t count, size_t *cap, size_t size);

#define JINJA_APPEND(j, items, count, cap)                               \
	((items) = likely((count) < (cap)) ?                             \
		(items) :                                                \
		jinja_extend(j, items, count, &(cap), sizeof(*(items))), \
	    &(items)[(count)++])

static inline void
jinja_spend(struct jinja *j, size_t steps)
{
	if (unlikely((j->steps_left -= (int64_t)steps) < 0))
		jinja_pass_limit(j, "takes too many steps");
}

/* For a quick pass over bytes. */
static inline void
jinja_scan(struct jinja *j, size_t bytes)
{
	jinja_spend(j, 1 + bytes / 16);
}

/* The caller takes the levels off j->depth again. */
static inline void
jinja_descend(struct jinja *j, size_t levels)
{
	jinja_spend(j, 1);
	if (unlikely((j->depth += levels) > JINJA_DEPTH_MAX))
		jinja_pass_limit(j, "nests or recurses too deeply");
}

void jinja_free(struct jinja *j);

#endif
