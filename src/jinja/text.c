#include "jinja/text.h"

#include "base/record.h"
#include "base/utf8.h"

/* A text that is extended again and again gets room to spare from this length on. */
#define GROWING_BYTES 256

static inline const struct text *
new_text(struct jinja *j, struct span bytes, struct text_store *store, uint32_t origin)
{
	struct text *t = jinja_alloc(j, sizeof(*t));

	*t = (struct text){bytes, store, origin};
	return t;
}

const struct text *
text_copy(struct jinja *j, struct span bytes, uint32_t origin)
{
	bytes.data = memcpy(jinja_alloc(j, bytes.len), bytes.data, bytes.len);
	return text_of(j, bytes, origin);
}

const struct text *
text_slice(struct jinja *j, const struct text *t, size_t start, size_t end)
{
	if (end - start == t->bytes.len)
		return t;
	return new_text(j, span_slice(t->bytes, start, end), t->store, t->origin);
}

static inline void
add_run(struct jinja *j, struct text_store *s, size_t end, uint32_t origin)
{
	if (s->run_count > 0 && s->runs[s->run_count - 1].origin == origin)
		s->runs[s->run_count - 1].end = (uint32_t)end;
	else
		*JINJA_APPEND(j, s->runs, s->run_count, s->run_cap) =
		    (struct origin_run){(uint32_t)end, origin};
}

/* Its store is full, so nothing writes to the bytes that it borrows. */
const struct text *
text_trace(struct jinja *j, const struct text *t, uint32_t origin)
{
	size_t end = text_trim(j, t->bytes, NULL, false, true).end;

	if (end == 0)
		return t;

	struct text_store *s = jinja_alloc(j, sizeof(*s));
	size_t start = utf8_back(t->bytes.data, end);

	*s = (struct text_store){
	    NULL, t->bytes.len, t->bytes.len, jinja_alloc(j, 3 * sizeof(*s->runs)), 0, 3};
	memcpy(&s->data, &t->bytes.data, sizeof(s->data));
	if (start > 0)
		s->runs[s->run_count++] = (struct origin_run){(uint32_t)start, ORIGIN_DATA};
	s->runs[s->run_count++] = (struct origin_run){(uint32_t)end, origin};
	if (end < s->len)
		s->runs[s->run_count++] = (struct origin_run){(uint32_t)s->len, ORIGIN_DATA};
	return store_finish(j, s, 0);
}

static char *
allocate_bytes(struct jinja *j, size_t needed, size_t *cap)
{
	if (needed > RECORD_BYTES_MAX)
		jinja_pass_limit(j, "takes too much memory");
	*cap = min_size(max_size(*cap, needed), RECORD_BYTES_MAX);
	return jinja_alloc(j, *cap);
}

struct text_store *
store_new(struct jinja *j, size_t cap)
{
	struct text_store *s = jinja_alloc(j, sizeof(*s));

	*s = (struct text_store){0};
	s->data = allocate_bytes(j, cap, &s->cap);
	return s;
}

static inline void
add_bytes(struct jinja *j, struct text_store *s, struct span bytes)
{
	if (unlikely(bytes.len > s->cap - s->len)) {
		s->cap = 2 * s->cap + GROWING_BYTES / 4;
		s->data = memcpy(allocate_bytes(j, s->len + bytes.len, &s->cap), s->data, s->len);
	}
	memcpy(s->data + s->len, bytes.data, bytes.len);
	s->len += bytes.len;
}

void
store_put(struct jinja *j, struct text_store *s, struct span bytes, uint32_t origin)
{
	if (bytes.len == 0)
		return;
	add_bytes(j, s, bytes);
	add_run(j, s, s->len, origin);
}

/* The index of the run that has a byte of the store. */
static size_t
find_run(const struct text_store *s, size_t at)
{
	size_t low = 0;

	for (size_t count = s->run_count; count > 1; count -= count / 2)
		low += s->runs[low + count / 2 - 1].end <= at ? count / 2 : 0;
	return low;
}

void
store_add_part(
    struct jinja *j, struct text_store *s, const struct text *t, size_t start, size_t end)
{
	const struct text_store *from = t->store;
	struct span bytes = span_slice(t->bytes, start, end);

	if (from == NULL || bytes.len == 0) {
		store_put(j, s, bytes, t->origin);
		return;
	}

	size_t first = (size_t)(bytes.data - from->data), base = s->len;

	add_bytes(j, s, bytes);
	for (size_t i = find_run(from, first), done = 0; done < bytes.len; i++) {
		done = min_size(from->runs[i].end - first, bytes.len);
		add_run(j, s, base + done, from->runs[i].origin);
		jinja_spend(j, 1);
	}
}

const struct text *
store_finish(struct jinja *j, struct text_store *s, size_t start)
{
	return new_text(j, (struct span){s->data + start, s->len - start}, s, ORIGIN_TEMPLATE);
}

/* Appending in place makes `ns.text = ns.text + more` take linear time and memory. */
struct text_store *
store_after(struct jinja *j, const struct text *t, size_t more, size_t *start)
{
	struct text_store *s = t->store;
	size_t len = t->bytes.len;

	if (s != NULL && t->bytes.data + len == s->data + s->len && more <= s->cap - s->len) {
		*start = s->len - len;
		return s;
	}
	s = store_new(j, len + more + (s != NULL && len >= GROWING_BYTES ? len / 2 : 0));
	store_add(j, s, t);
	*start = 0;
	return s;
}

struct span
text_run_at(const struct text *t, size_t at, uint32_t *origin)
{
	struct span rest = span_from(t->bytes, at);

	*origin = t->origin;
	if (t->store == NULL || rest.len == 0)
		return rest;

	size_t first = (size_t)(rest.data - t->store->data);
	const struct origin_run *run = &t->store->runs[find_run(t->store, first)];

	*origin = run->origin;
	return span_slice(rest, 0, min_size(run->end - first, rest.len));
}

/* Ask about a match that starts in data, with the data on both sides of it. */
static bool
is_hidden(struct jinja *j, const struct text *t, size_t at, size_t len)
{
	const struct text_store *s = t->store;
	size_t start = 0, end = t->bytes.len;
	uint32_t origin;

	text_run_at(t, at, &origin);
	if (j->is_hidden == NULL || len == 0 || origin == ORIGIN_TEMPLATE)
		return false;
	if (s != NULL) {
		size_t base = (size_t)(t->bytes.data - s->data), low = find_run(s, base + at),
		       high = low;

		/* One message's data has three runs at most. */
		for (size_t i = 0; i < 2; i++) {
			low -= low > 0 && s->runs[low - 1].origin != ORIGIN_TEMPLATE;
			high +=
			    high + 1 < s->run_count && s->runs[high + 1].origin != ORIGIN_TEMPLATE;
		}
		start = max_size(low > 0 ? s->runs[low - 1].end : 0, base) - base;
		end = min_size(s->runs[high].end - base, end);
	}
	jinja_spend(j, 8);
	return j->is_hidden(j->owner, span_slice(t->bytes, start, end),
	    (struct range){(uint32_t)(at - start), (uint32_t)(min_size(at + len, end) - start)});
}

bool
text_has_at(struct jinja *j, const struct text *t, struct span wanted, size_t at)
{
	jinja_scan(j, wanted.len);
	return span_starts(span_from(t->bytes, at), wanted) && !is_hidden(j, t, at, wanted.len);
}

size_t
text_find(struct jinja *j, const struct text *t, struct span wanted, size_t at)
{
	for (; at + wanted.len <= t->bytes.len; at++) {
		size_t skipped =
		    wanted.len > 0 ? span_find(span_from(t->bytes, at), wanted.data[0]) : 0;

		jinja_scan(j, skipped);
		if (text_has_at(j, t, wanted, at += skipped))
			return at;
	}
	return TEXT_NOT_FOUND;
}

bool
text_is_space(uint32_t cp)
{
	if (likely(cp < 0x80))
		return cp == ' ' || (cp >= '\t' && cp <= '\r') || (cp >= 0x1c && cp <= 0x1f);
	return cp == 0x85 || cp == 0xa0 || cp == 0x1680 || (cp >= 0x2000 && cp <= 0x200a) ||
	    cp == 0x2028 || cp == 0x2029 || cp == 0x202f || cp == 0x205f || cp == 0x3000;
}

static inline bool
is_trimmed(struct jinja *j, uint32_t cp, const struct text *chars)
{
	jinja_spend(j, chars != NULL ? 1 + chars->bytes.len : 1);
	if (chars == NULL)
		return text_is_space(cp);
	for (size_t at = 0; at < chars->bytes.len;)
		if (utf8_next(chars->bytes.data, &at) == cp)
			return true;
	return false;
}

struct range
text_trim(struct jinja *j, struct span text, const struct text *chars, bool left, bool right)
{
	size_t start = 0, end = text.len;

	while (left && start < end && is_trimmed(j, utf8_at(text.data, start), chars))
		utf8_next(text.data, &start);
	while (right && start < end &&
	    is_trimmed(j, utf8_at(text.data, utf8_back(text.data, end)), chars))
		end = utf8_back(text.data, end);
	return (struct range){(uint32_t)start, (uint32_t)end};
}
