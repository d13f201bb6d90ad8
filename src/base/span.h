/* Text travels as pointer and length, since it may contain NUL. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define NO_LIMIT SIZE_MAX

/* Bytes that someone else owns. */
struct span {
	const char *data;
	size_t len;
};

/* The bytes [start, end) of some text. */
struct range {
	uint32_t start, end;
};

/* The arguments for "%.*s", cut to a length that suits a message. */
#define SPAN_SHOWN(s) (int)min_size((s).len, 60), (s).len > 0 ? (s).data : ""

static inline size_t
min_size(size_t a, size_t b)
{
	return a < b ? a : b;
}

static inline size_t
max_size(size_t a, size_t b)
{
	return a > b ? a : b;
}

static inline bool
ascii_is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool
ascii_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool
ascii_is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool
ascii_is_alphanumeric(char c)
{
	return ascii_is_letter(c) || ascii_is_digit(c);
}

/* Unlike strchr, this does not find NUL in every set. */
static inline bool
ascii_is_in(char c, const char *set)
{
	return c != '\0' && strchr(set, c) != NULL;
}

static inline struct span
span_of(const char *string)
{
	return (struct span){string, strlen(string)};
}

static inline struct span
span_slice(struct span s, size_t start, size_t end)
{
	return (struct span){s.data + start, end - start};
}

static inline struct span
span_from(struct span s, size_t start)
{
	return span_slice(s, start, s.len);
}

static inline struct span
span_range(struct span s, struct range r)
{
	return span_slice(s, r.start, r.end);
}

static inline bool
span_starts(struct span s, struct span prefix)
{
	return prefix.len == 0 ||
	    (s.len >= prefix.len && memcmp(s.data, prefix.data, prefix.len) == 0);
}

static inline bool
span_equal(struct span a, struct span b)
{
	return a.len == b.len && span_starts(a, b);
}

static inline bool
span_is(struct span s, const char *string)
{
	return span_equal(s, span_of(string));
}

/* The position of the first c, or s.len. */
static inline size_t
span_find(struct span s, char c)
{
	const char *at = s.len > 0 ? memchr(s.data, c, s.len) : NULL;

	return at != NULL ? (size_t)(at - s.data) : s.len;
}

/* The length up to and including the last c; 0 if there is none. */
static inline size_t
span_through_last(struct span s, char c)
{
	while (s.len > 0 && s.data[s.len - 1] != c)
		s.len--;
	return s.len;
}

static inline bool
span_has(struct span s, char c)
{
	return span_find(s, c) < s.len;
}

/* Remove what precedes the first c, and c, from *s; return the former. */
static inline struct span
span_take(struct span *s, char c)
{
	struct span head = {s->data, span_find(*s, c)};

	if (s->len > 0)
		*s = span_from(*s, min_size(head.len + 1, s->len));
	return head;
}

/* Remove and return the first run without ASCII white space; empty at the end. */
struct span span_take_word(struct span *s);

/* Whether it is one of the words of a list, which has spaces between them. */
bool span_is_listed(struct span word, const char *list);

/* Drop ASCII white space from the end. */
static inline struct span
span_trim_end(struct span s)
{
	while (s.len > 0 && ascii_is_space(s.data[s.len - 1]))
		s.len--;
	return s;
}

/* And from both ends. */
struct span span_trim(struct span s);

/* Remove prefix from *s, and say whether it was there. */
bool span_skip(struct span *s, const char *prefix);

bool span_ends(struct span s, const char *suffix);
size_t span_count(struct span s, char c);

/* Byte order, as strcmp. */
int span_compare(struct span a, struct span b);

/* Read s as decimal digits alone.  Fails above max. */
bool span_number(struct span s, uint64_t max, uint64_t *value);

#endif
