#include "token/model/expression.h"

#include "token/model/char_set.h"

#define SOURCE_BYTES_MAX 4096
#define GROUP_DEPTH_MAX 8

struct group {
	size_t start, sequence; /* in the program: of the group, and of its last alternative */
	bool ignores_case;
	bool is_repeatable;
};

struct parser {
	struct expression *e;
	struct char_set_reader reader;
	struct group groups[GROUP_DEPTH_MAX], *group;
	bool after_s_or_f;
	bool failed; /* for want of memory */
};

struct repeat {
	uint64_t least, most;
	bool is_possessive;
};

/* The functions that return bool give false for what is beyond the grammar or the limits. */
static bool
emit(struct parser *p, enum operator op, int operand)
{
	if (p->e->length == EXPRESSION_LENGTH_MAX)
		return false;
	p->e->program[p->e->length++] = (struct instruction){op, operand};
	return true;
}

/* Put a fork before the program from `at` on, which leads past it and `beyond` more. */
static bool
insert_fork(struct parser *p, size_t at, size_t beyond)
{
	struct instruction *code = p->e->program + at;
	size_t len = p->e->length - at;

	if (!emit(p, OP_FORK, 0))
		return false;
	memmove(code + 1, code, len * sizeof(*code));
	*code = (struct instruction){OP_FORK, (int)(1 + len + beyond)};
	return true;
}

static bool
emit_set(struct parser *p, struct char_set_reader *r, enum operator op)
{
	struct buf set = {0};

	r->ignores_case = p->group->ignores_case;

	bool is_known = char_set_read(r, &set);
	int32_t number = set.failed ? -1 : strset_add(&p->e->sets, buf_span(&set));

	buf_free(&set);
	p->failed |= number < 0;
	return is_known && number >= 0 && number < EXPRESSION_SETS_MAX && emit(p, op, number);
}

/* Take a repeat, or make it one of exactly once. */
static bool
read_repeat(struct span *rest, struct repeat *r)
{
	*r = (struct repeat){1, 1};
	if (rest->len > 0 && ascii_is_in(rest->data[0], "?*+")) {
		*r = (struct repeat){rest->data[0] == '+', rest->data[0] == '?' ? 1 : UINT64_MAX};
		*rest = span_from(*rest, 1);
		r->is_possessive = span_skip(rest, "+");
		return true;
	}
	if (!span_skip(rest, "{"))
		return true;
	if (!span_has(*rest, '}'))
		return false;

	struct span bounds = span_take(rest, '}');
	bool has_comma = span_has(bounds, ',');

	if (!span_number(span_take(&bounds, ','), EXPRESSION_LENGTH_MAX, &r->least))
		return false;
	r->most = has_comma ? UINT64_MAX : r->least;
	return (bounds.len == 0 || span_number(bounds, EXPRESSION_LENGTH_MAX, &r->most)) &&
	    r->most >= max_size(r->least, 1);
}

/* Replace the program from `start` on with its repeat.  A possessive one is of a single set. */
static bool
emit_repeat(struct parser *p, size_t start, struct repeat r)
{
	struct instruction body[EXPRESSION_LENGTH_MAX];
	size_t len = p->e->length - start;
	bool is_open = r.most == UINT64_MAX, fits = true;
	size_t copies = is_open ? r.least + 1 : r.most;

	memcpy(body, p->e->program + start, len * sizeof(*body));
	p->e->length = start;
	for (size_t i = 0; fits && i < copies; i++) {
		if (i >= r.least)
			fits = emit(p, OP_FORK,
			    (int)((copies - i) * (len + 1) + (is_open || r.is_possessive)));
		for (size_t k = 0; fits && k < len; k++)
			fits = emit(p, body[k].op, body[k].operand);
	}
	if (is_open || r.is_possessive)
		fits = fits && emit(p, OP_JUMP, is_open ? -(int)len - 1 : 2);
	return fits && (!r.is_possessive || emit(p, OP_FORBID, body->operand));
}

/* Repeat the program from `start` on, if a repeat comes next. */
static bool
take_repeat(struct parser *p, size_t start, bool may_repeat, bool is_set)
{
	size_t before = p->reader.rest.len;
	struct repeat r;

	if (!read_repeat(&p->reader.rest, &r))
		return false;
	if (p->reader.rest.len == before)
		return true;
	p->group->is_repeatable = false;
	return may_repeat && (is_set || (r.most != UINT64_MAX && !r.is_possessive)) &&
	    emit_repeat(p, start, r);
}

/* Where case is ignored, Oniguruma matches "ss" with the sharp s, and "fi" with its ligature. */
static bool
take_set(struct parser *p)
{
	char first = p->reader.rest.data[0];
	bool ignores_case = p->group->ignores_case;

	if (ignores_case && p->after_s_or_f && (ascii_is_letter(first) || first == '['))
		return false;
	if (!emit_set(p, &p->reader, OP_TAKE))
		return false;
	p->after_s_or_f = ascii_is_in(first, "sSfF[");
	return take_repeat(p, p->e->length - 1, !ignores_case, true);
}

static bool
take_look_ahead(struct parser *p, enum operator op)
{
	p->group->is_repeatable = false;
	return emit_set(p, &p->reader, op) && span_skip(&p->reader.rest, ")");
}

/* The end of a line or of the text is where no character of some set follows. */
static bool
emit_end(struct parser *p, const char *set)
{
	p->group->is_repeatable = false;
	return emit_set(p, &(struct char_set_reader){span_of(set)}, OP_FORBID);
}

static bool
open_group(struct parser *p, bool ignores_case)
{
	if (p->group + 1 == p->groups + GROUP_DEPTH_MAX)
		return false;
	p->group[1] = (struct group){
	    p->e->length, p->e->length, ignores_case || p->group->ignores_case, true};
	p->group++;
	return true;
}

/* The jump gets its distance when the group ends. */
static bool
start_alternative(struct parser *p)
{
	size_t start = p->group->sequence;

	p->after_s_or_f = false;
	if (start == p->e->length || !insert_fork(p, start, 1) || !emit(p, OP_JUMP, 0))
		return false;
	p->group->sequence = p->e->length;
	return true;
}

static bool
end_alternatives(struct parser *p)
{
	for (size_t at = p->group->start; at < p->e->length; at++)
		if (p->e->program[at].op == OP_JUMP && p->e->program[at].operand == 0)
			p->e->program[at].operand = (int)(p->e->length - at);
	return p->group->sequence < p->e->length;
}

static bool
close_group(struct parser *p)
{
	if (p->group == p->groups || !end_alternatives(p))
		return false;

	struct group closed = *p->group--;
	bool is_optional = span_starts(p->reader.rest, span_of("?"));

	p->group->is_repeatable &= closed.is_repeatable;
	return take_repeat(
	    p, closed.start, closed.is_repeatable && (is_optional || !closed.ignores_case), false);
}

static bool
take_item(struct parser *p)
{
	struct span *rest = &p->reader.rest;

	if (span_skip(rest, "|"))
		return start_alternative(p);
	if (span_skip(rest, ")"))
		return close_group(p);
	if (span_skip(rest, "(?="))
		return take_look_ahead(p, OP_REQUIRE);
	if (span_skip(rest, "(?!"))
		return take_look_ahead(p, OP_FORBID);
	if (span_skip(rest, "(?i:"))
		return open_group(p, true);
	if (span_skip(rest, "(?:") || span_skip(rest, "("))
		return open_group(p, false);
	if (span_skip(rest, "$"))
		return emit_end(p, ".");
	return span_skip(rest, "\\z") ? emit_end(p, "[\\s\\S]") : take_set(p);
}

int
expression_compile(struct expression *e, struct span source)
{
	struct parser p = {e, {source}};
	bool is_known = source.len <= SOURCE_BYTES_MAX;

	p.group = p.groups;
	while (is_known && p.reader.rest.len > 0)
		is_known = take_item(&p);
	e->uses_properties = p.reader.uses_properties;
	/* With both, regex.h refuses a text in which a recent character might be mistaken. */
	is_known &= !(p.reader.uses_properties && p.reader.spells_beyond_ascii);
	return p.failed ?
	    -1 :
	    is_known && p.group == p.groups && end_alternatives(&p) && emit(&p, OP_MATCH, 0);
}
