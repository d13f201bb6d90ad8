/*
 * Strings whose bytes remember where they came from, through every operation.
 *
 *	'<s>' + content | trim	->	"<s>Hi"	with the runs {3, ORIGIN_TEMPLATE}, {5, ORIGIN_DATA}
 */
#ifndef JINJA_TEXT_H
#define JINJA_TEXT_H

#include "jinja/context.h"

/* The caller may use higher numbers, for data that it wants to trace. */
enum { ORIGIN_TEMPLATE, ORIGIN_DATA, ORIGIN_TRACED };

struct origin_run {
	uint32_t end, origin;
};

/* Where a text is built.  Its bytes may move until a struct text points to them. */
struct text_store {
	char *data;
	size_t len, cap;
	struct origin_run *runs;
	size_t run_count, run_cap;
};

/* Valid UTF-8, which never changes. */
struct text {
	struct span bytes;
	struct text_store *store; /* that has them; or NULL if they have one origin */
	uint32_t origin;
};

#define TEXT_NOT_FOUND SIZE_MAX

/* Most keys and roles are, and templates compare those all the time. */
static inline bool
text_is_short(struct span text)
{
	return text.len >= 4 && text.len <= 16;
}

/* As span_equal, for a short b, without a call. */
static inline bool
text_same_short(struct span a, struct span b)
{
	const uint8_t *x = (const uint8_t *)a.data, *y = (const uint8_t *)b.data;

	if (a.len != b.len)
		return false;
	return b.len > 8 ?
	    load64(x) == load64(y) && load64(x + b.len - 8) == load64(y + b.len - 8) :
	    load32(x) == load32(y) && load32(x + b.len - 4) == load32(y + b.len - 4);
}

/* The bytes must last as long as the text.  text_copy copies them. */
static inline const struct text *
text_of(struct jinja *j, struct span bytes, uint32_t origin)
{
	struct text *t = jinja_alloc(j, sizeof(*t));

	t->bytes = bytes;
	t->store = NULL;
	t->origin = origin;
	return t;
}

const struct text *text_copy(struct jinja *j, struct span bytes, uint32_t origin);

const struct text *text_slice(struct jinja *j, const struct text *t, size_t start, size_t end);

/* A copy of data in which the last character that is no white space has an origin of its own. */
const struct text *text_trace(struct jinja *j, const struct text *t, uint32_t origin);

struct text_store *store_new(struct jinja *j, size_t cap);
void store_put(struct jinja *j, struct text_store *s, struct span bytes, uint32_t origin);
void store_add_part(
    struct jinja *j, struct text_store *s, const struct text *t, size_t start, size_t end);
const struct text *store_finish(struct jinja *j, struct text_store *s, size_t start);

static inline void
store_add(struct jinja *j, struct text_store *s, const struct text *t)
{
	if (t->store == NULL)
		store_put(j, s, t->bytes, t->origin);
	else
		store_add_part(j, s, t, 0, t->bytes.len);
}

/* A store that ends with the text, and has room for more.  Set where in it the text starts. */
struct text_store *store_after(struct jinja *j, const struct text *t, size_t more, size_t *start);

/* The bytes from `at` on that have one origin, which is set. */
struct span text_run_at(const struct text *t, size_t at, uint32_t *origin);

/* Whether the text has these bytes at that place; and the first such place from `at` on. */
bool text_has_at(struct jinja *j, const struct text *t, struct span wanted, size_t at);
size_t text_find(struct jinja *j, const struct text *t, struct span wanted, size_t at);

/* As Python's str.isspace. */
bool text_is_space(uint32_t cp);

/* What is left without these characters at its ends, or without white space if they are NULL. */
struct range text_trim(
    struct jinja *j, struct span text, const struct text *chars, bool left, bool right);

#endif
