#include "token/model/char_set.h"

#include "base/utf8.h"
#include "token/model/regex.h"

#define CLASS_DEPTH_MAX 4
#define NO_LITERAL UINT32_MAX

/*
 * Truth tables.  A character's bit is 1 if it is in the first set, plus 2 if it is in the second.
 */
enum operation { UNION = 0xe, INTERSECTION = 0x8, EITHER_ALONE = 0x6 };

static void
combine(struct buf *set, struct span other, enum operation op)
{
	size_t a_count, b_count, i = 0, k = 0;
	const uint32_t *a = char_set_edges(buf_span(set), &a_count),
		       *b = char_set_edges(other, &b_count);
	struct buf result = {.failed = set->failed};

	for (bool inside = false; i < a_count || k < b_count;) {
		uint32_t edge = k == b_count || (i < a_count && a[i] < b[k]) ? a[i] : b[k];

		i += i < a_count && a[i] == edge;
		k += k < b_count && b[k] == edge;
		if (inside == ((unsigned)op >> (i % 2 + k % 2 * 2) & 1))
			continue;
		buf_add(&result, (struct span){(const char *)&edge, sizeof(edge)});
		inside = !inside;
	}
	buf_swap(set, &result);
	buf_free(&result);
}

/* Combine another set into this one, and free it. */
static void
absorb(struct buf *set, struct buf *other, enum operation op)
{
	set->failed |= other->failed;
	combine(set, buf_span(other), op);
	buf_free(other);
}

static void
combine_range(struct buf *set, uint32_t first, uint32_t last, enum operation op)
{
	const uint32_t edges[] = {first, last + 1};

	combine(set, (struct span){(const char *)edges, sizeof(edges)}, op);
}

static void
complement(struct buf *set)
{
	combine_range(set, 0, CHAR_SET_END - 1, EITHER_ALONE);
}

/* Case is ignored only for ASCII.  The long s and the Kelvin sign fold to it too. */
static bool
add_range(struct char_set_reader *r, struct buf *set, uint32_t first, uint32_t last)
{
	if (first > last || (r->ignores_case && last >= 0x80))
		return false;
	r->spells_beyond_ascii |= last >= 0x80;
	combine_range(set, first, last, UNION);
	for (uint32_t c = first; r->ignores_case && c <= last; c++) {
		uint32_t variant = (c | 0x20) == 's' ? 0x17f : (c | 0x20) == 'k' ? 0x212a : c;

		if (ascii_is_letter((char)c)) {
			combine_range(set, c ^ 0x20, c ^ 0x20, UNION);
			combine_range(set, variant, variant, UNION);
		}
	}
	return true;
}

/* Take \s, \d, \p{NAME} or the opposite of one, if that comes next. */
static bool
add_property(struct char_set_reader *r, struct buf *set)
{
	struct span rest = r->rest, name;
	struct buf members = {0};

	if (r->ignores_case || !span_skip(&rest, "\\") || rest.len == 0 ||
	    !ascii_is_in(rest.data[0], "sSdDpP"))
		return false;

	char letter = rest.data[0], small = (char)(letter | 0x20);

	rest = span_from(rest, 1);
	if (small == 'p' && (!span_skip(&rest, "{") || !span_has(rest, '}')))
		return false;
	name = small == 'p' ? span_take(&rest, '}') : span_of(small == 's' ? "Space" : "Digit");
	if (!regex_list_property(name, &members))
		return false;
	if (letter != small)
		complement(&members);
	absorb(set, &members, UNION);
	r->uses_properties |= small != 's';
	r->rest = rest;
	return true;
}

/* Take a character that stands for itself, or an escaped one.  Those in `specials` do not. */
static uint32_t
take_literal(struct char_set_reader *r, const char *specials)
{
	static const char letters[] = "tnvfr";
	bool is_escaped = span_skip(&r->rest, "\\");

	if (r->rest.len == 0)
		return NO_LITERAL;

	char c = r->rest.data[0];
	uint32_t cp = utf8_at(r->rest.data, 0);

	r->rest = span_from(r->rest, utf8_size(cp));
	if (!is_escaped)
		return ascii_is_in(c, specials) ? NO_LITERAL : cp;
	if (ascii_is_in(c, letters))
		return '\t' + (uint32_t)(strchr(letters, c) - letters);
	return cp >= 0x80 || ascii_is_alphanumeric(c) ? NO_LITERAL : cp;
}

/* Take a property, a character or a range.  A hyphen stands for itself only at the class's end. */
static bool
add_class_item(struct char_set_reader *r, struct buf *set)
{
	if (add_property(r, set))
		return true;

	uint32_t first = take_literal(r, span_starts(r->rest, span_of("-]")) ? "" : "-]"),
		 last = first;

	if (!span_starts(r->rest, span_of("-]")) && span_skip(&r->rest, "-"))
		last = take_literal(r, "-[]&");
	return last != NO_LITERAL && add_range(r, set, first, last);
}

/* A class whose closing bracket is yet to come. */
struct open_class {
	struct buf operand,
	    earlier; /* what follows the last &&, and the intersection before that */
	bool has_operand, has_earlier, is_negated;
};

static bool
end_operand(struct open_class *c)
{
	absorb(&c->earlier, &c->operand, c->has_earlier ? INTERSECTION : UNION);
	c->has_earlier = c->has_operand;
	c->has_operand = false;
	return c->has_earlier;
}

/* The first of `open` gets the class as its operand. */
static bool
read_class(struct char_set_reader *r, struct open_class open[CLASS_DEPTH_MAX + 1])
{
	struct open_class *c = open;
	bool is_known = true;

	do {
		if (span_skip(&r->rest, "[")) {
			if (c == open + CLASS_DEPTH_MAX || span_starts(r->rest, span_of(":")))
				return false;
			*++c = (struct open_class){.is_negated = span_skip(&r->rest, "^")};
			is_known = !(r->ignores_case && (c->is_negated || c > open + 1));
		} else if (span_skip(&r->rest, "&&")) {
			is_known = end_operand(c) && !r->ignores_case;
		} else if (span_skip(&r->rest, "]")) {
			is_known = end_operand(c);
			if (c->is_negated)
				complement(&c->earlier);
			absorb(&c[-1].operand, &c->earlier, UNION);
			(--c)->has_operand = true;
		} else {
			is_known = c->has_operand = add_class_item(r, &c->operand);
		}
	} while (is_known && c > open);
	return is_known;
}

static bool
add_class(struct char_set_reader *r, struct buf *set)
{
	struct open_class open[CLASS_DEPTH_MAX + 1] = {0};
	bool is_known = read_class(r, open);

	buf_swap(set, &open->operand);
	for (size_t i = 0; i < COUNT_OF(open); i++) {
		buf_free(&open[i].operand);
		buf_free(&open[i].earlier);
	}
	return is_known;
}

bool
char_set_read(struct char_set_reader *r, struct buf *set)
{
	if (span_starts(r->rest, span_of("[")))
		return add_class(r, set);
	if (span_skip(&r->rest, ".")) {
		combine_range(set, '\n', '\n', UNION);
		complement(set);
		return true;
	}
	if (add_property(r, set))
		return true;

	uint32_t cp = take_literal(r, "^$|()[]{}*+?");

	return cp != NO_LITERAL && add_range(r, set, cp, cp);
}
