/* The classes of character that published regular expressions tell apart, as Oniguruma has them. */
#ifndef TOKEN_STAGES_CHAR_CLASS_H
#define TOKEN_STAGES_CHAR_CLASS_H

#include <stdatomic.h>

#include "base/utf8.h"

/* Each character is of one class. */
enum {
	UPPER = 1,
	LOWER = 2,
	CASELESS = 4,
	MARK = 8,
	NUMBER = 16,
	SYMBOL = 32, /* or punctuation */
	SPACE = 64,
	LINE_END = 128,
	OTHER = 256,
	LETTER = UPPER | LOWER | CASELESS,
	WHITE = SPACE | LINE_END
};

/* Each character's class, or 0 until it has been looked up. */
extern _Atomic uint16_t char_classes[0x110000];
unsigned char_class_look_up(uint32_t cp);

static inline unsigned
class_of(uint32_t cp)
{
	unsigned class = atomic_load_explicit(&char_classes[cp], memory_order_relaxed);

	return likely(class != 0) ? class : char_class_look_up(cp);
}

static inline bool
char_is_letter(uint32_t cp)
{
	return (class_of(cp) & LETTER) != 0;
}

/* The class at *at, which this steps over; 0 at the end. */
static inline unsigned
next_class(struct span text, size_t *at)
{
	return *at < text.len ? class_of(utf8_next(text.data, at)) : 0;
}

/* The end of at most so many characters of some classes. */
static inline size_t
skip_some(struct span text, size_t at, unsigned wanted, size_t most)
{
	for (size_t next = at; most > 0 && (next_class(text, &next) & wanted); most--)
		at = next;
	return at;
}

static inline size_t
skip(struct span text, size_t at, unsigned wanted)
{
	return skip_some(text, at, wanted, NO_LIMIT);
}

/* "\s*[ENDS]+|\s+(?!\S)|\s+" */
static inline size_t
scan_white(struct span text, unsigned ends)
{
	size_t end = 0, line_end = 0, last = 0;
	unsigned class;

	for (size_t next = 0; (class = next_class(text, &next)) & WHITE; end = next) {
		last = end;
		line_end = class & ends ? next : line_end;
	}
	return line_end > 0 ? line_end : end < text.len && last > 0 ? last : end;
}

#endif
