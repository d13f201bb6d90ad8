#include "jinja/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define BLOCK_BYTES ((size_t)128 << 10)

struct jinja_block {
	struct jinja_block *earlier;
	size_t size;
	max_align_t bytes[];
};

/* Keep one block of the usual size, which is all that most records need. */
void
jinja_reset(struct jinja *j, size_t bytes)
{
	for (struct jinja_block *b;
	     (b = j->blocks) != NULL && (b->earlier != NULL || b->size > BLOCK_BYTES); free(b))
		j->blocks = b->earlier;
	j->free = j->blocks != NULL ? (char *)j->blocks->bytes : NULL;
	j->room = j->blocks != NULL ? BLOCK_BYTES : 0;
	j->bytes_left =
	    JINJA_BYTES - j->room + JINJA_BYTES_PER_BYTE * min_size(bytes, SIZE_MAX / 64);
	j->steps_left = JINJA_STEPS + JINJA_STEPS_PER_BYTE * (int64_t)bytes;
	j->passed_limit = false;
	j->stack_cap = 0;
}

int
jinja_try(struct jinja *j, void (*run)(struct jinja *j, void *arg), void *arg, struct error *err)
{
	jmp_buf exit;

	j->exit = &exit;
	j->err = err;
	j->line = 0;
	j->depth = j->stack_count = 0;
	if (setjmp(exit) != 0) {
		j->exit = NULL;
		return -1;
	}
	run(j, arg);
	j->exit = NULL;
	return 0;
}

void
jinja_fail(struct jinja *j, const char *format, ...)
{
	char text[sizeof(j->err->text)];
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	if (j->line > 0)
		error_format(j->err, false, "%s: line %u: %s", j->name, (unsigned)j->line, text);
	else
		error_format(j->err, false, "%s", text);
	longjmp(*j->exit, 1);
}

void
jinja_lacks(struct jinja *j, const char *kind, struct span name)
{
	jinja_fail(j, "wptok's Jinja lacks %s%.*s", kind, SPAN_SHOWN(name));
}

void
jinja_pass_limit(struct jinja *j, const char *how)
{
	j->passed_limit = true;
	jinja_fail(j, "the %s %s; see LIMITS in man wptok",
	    j->line > 0 ? "template" : "conversation", how);
}

void
jinja_lack_memory(struct jinja *j)
{
	(void)error_memory(j->err);
	longjmp(*j->exit, 1);
}

void *
jinja_grow(struct jinja *j, size_t size)
{
	bool is_large = size > BLOCK_BYTES / 4;
	size_t bytes = is_large ? max_size(size, BLOCK_BYTES + 1) : BLOCK_BYTES;

	if (bytes > j->bytes_left)
		jinja_pass_limit(j, "takes too much memory");

	struct jinja_block *b = malloc(sizeof(*b) + bytes + BUF_SLACK);

	if (b == NULL)
		jinja_lack_memory(j);
	*b = (struct jinja_block){j->blocks, bytes};
	j->blocks = b;
	j->bytes_left -= bytes;
	if (bytes - size > j->room) {
		j->free = (char *)b->bytes + size;
		j->room = bytes - size;
	}
	return b->bytes;
}

void *
jinja_extend(struct jinja *j, void *items, size_t count, size_t *cap, size_t size)
{
	void *longer = jinja_alloc(j, (*cap = max_size(2 * count, 4)) * size);

	return count > 0 ? memcpy(longer, items, count * size) : longer;
}

void
jinja_free(struct jinja *j)
{
	for (struct jinja_block *b; (b = j->blocks) != NULL; free(b))
		j->blocks = b->earlier;
	buf_free(&j->scratch);
}
