#include "rows/spans.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "rows/number.h"
#include "rows/position.h"
#include "token/model/unicode.h"

#define MISPLACED "a span's own text is not at its position; "

/* A part of a span: by its place in an array, or by one of the names that annotation tools use. */
static struct span
part_of(struct span item, size_t place, const char *name, const char *other)
{
	if (json_type(item) == JSON_ARRAY)
		return json_index(item, place);
	return json_get(item, json_get(item, name).len > 0 ? name : other);
}

static int32_t
find_label(struct spans *s, const struct label_spec *spec, const char *prefix, struct span label,
    struct buf *store)
{
	bool lone;

	s->name.len = 0;
	buf_add_string(&s->name, prefix);
	buf_add(&s->name, json_type(label) == JSON_STRING ? json_text(label, store, &lone) : label);
	return strset_find(&spec->names, buf_span(&s->name));
}

/* Label Studio lists relations and choices among its spans, whose types end in "labels". */
static bool
is_other_result(struct span item)
{
	struct span type = json_get(item, "type");

	return json_type(type) == JSON_STRING && !span_ends(type, "labels\"") &&
	    json_get(item, "start").len == 0 &&
	    (json_get(item, "value").len > 0 || json_get(item, "from_id").len > 0);
}

static int
add_span(struct spans *s, const struct label_spec *spec, struct span item, struct buf *store,
    struct error *err)
{
	if (json_get(item, "start").len == 0 && json_type(json_get(item, "value")) == JSON_OBJECT)
		item = json_get(item, "value");
	struct span label = part_of(item, 2, "label", "labels");
	int64_t start, end;

	if (json_type(label) == JSON_ARRAY && json_index(label, 1).len == 0)
		label = json_index(label, 0);
	if (!number_read_whole(part_of(item, 0, "start", "start_offset"), &start) ||
	    !number_read_whole(part_of(item, 1, "end", "end_offset"), &end) ||
	    json_index(item, 3).len > 0 ||
	    (json_type(label) != JSON_STRING && json_type(label) != JSON_NUMBER))
		return error_set(err,
		    "the span %.*s is not [start, end, label], nor an object with those keys",
		    SPAN_SHOWN(item));
	if (start < 0 || end < start)
		return error_set(err,
		    "the span %.*s must start at 0 or later, and not end before that",
		    SPAN_SHOWN(item));
	if (ARRAY_RESERVE(s->items, s->cap, s->count + 1) < 0)
		return error_memory(err);
	s->items[s->count] = (struct labelled_range){(uint64_t)start, (uint64_t)end, s->count,
	    .label = label, .text = json_get(item, "text")};
	s->items[s->count].begins = find_label(s, spec, "B-", label, store);
	s->items[s->count++].continues = find_label(s, spec, "I-", label, store);
	return s->name.failed || store->failed ? error_memory(err) : 0;
}

static int
by_start(const void *a, const void *b)
{
	const struct labelled_range *x = a, *y = b;

	if (x->start != y->start)
		return x->start < y->start ? -1 : 1;
	return x->end != y->end ? (x->end < y->end ? -1 : 1) :
				  (x->number > y->number) - (x->number < y->number);
}

static int
parse_spans(struct spans *s, const struct label_spec *spec, const struct cell *cell,
    struct buf *store, struct error *err)
{
	struct span list;

	if (labels_as_json(cell, &s->json, &list) < 0)
		return error_memory(err);
	if (span_trim(cell->text).len == 0 || json_type(list) == JSON_NULL)
		return 0;
	if (json_type(list) != JSON_ARRAY)
		return error_set(
		    err, "the spans are not a JSON array: %.*s", SPAN_SHOWN(cell->text));

	struct json j = json_open(list);

	for (json_enter(&j, JSON_ARRAY); json_element(&j);) {
		struct span item = json_value(&j);

		if (!is_other_result(item) && add_span(s, spec, item, store, err) < 0)
			return -1;
	}
	if (s->count > 1)
		qsort(s->items, s->count, sizeof(*s->items), by_start);
	return 0;
}

/* White space does not count, since tools trim it, and Label Studio spells a line end as \n. */
static bool
is_own_text(struct span found, struct span own)
{
	while (found.len > 0 || own.len > 0)
		if (found.len > 0 && own.len > 0 && found.data[0] == own.data[0]) {
			found = span_from(found, 1);
			own = span_from(own, 1);
		} else if ((span_starts(found, span_of("\n")) && span_skip(&own, "\\n")) ||
		    (found.len > 0 && ascii_is_space(found.data[0]))) {
			found = span_from(found, 1);
		} else if (own.len > 0 && ascii_is_space(own.data[0])) {
			own = span_from(own, 1);
		} else {
			return false;
		}
	return true;
}

/* Whether each span that has a text of its own finds it at its position. */
static bool
texts_fit(const struct spans *s, struct position at, struct buf *store)
{
	struct error ignored;
	bool lone;

	for (const struct labelled_range *span = s->items; span != s->items + s->count; span++) {
		if (json_type(span->text) != JSON_STRING || span->start < at.units)
			continue;
		if (position_seek(&at, span->start, "", &ignored) < 0)
			return false;
		size_t start = at.byte;

		if (position_seek(&at, span->end, "", &ignored) < 0 ||
		    !is_own_text(
			span_slice(at.text, start, at.byte), json_text(span->text, store, &lone)))
			return false;
	}
	return true;
}

static int
check_texts(
    const struct spans *s, enum unit unit, struct span text, struct buf *store, struct error *err)
{
	static const char *const names[] = {
	    [UNIT_CHAR] = "char", [UNIT_BYTE] = "byte", [UNIT_UTF16] = "utf16"};

	if (texts_fit(s, (struct position){text, unit}, store))
		return buf_check(store, err);
	if (buf_check(store, err) < 0)
		return -1;
	for (unit = UNIT_CHAR; unit < COUNT_OF(names); unit++)
		if (texts_fit(s, (struct position){text, unit}, store))
			return error_set(err, MISPLACED "use --position-unit %s", names[unit]);
	return error_set(err,
	    MISPLACED
	    "no --position-unit fits, so check that the text is as it was when annotated");
}

static int
convert_to_bytes(struct spans *s, struct position at, struct error *err)
{
	for (struct labelled_range *span = s->items; span != s->items + s->count; span++) {
		if (span->start < at.units)
			return error_set(err,
			    "the span from %" PRIu64 " to %" PRIu64
			    " overlaps one that ends at %" PRIu64,
			    span->start, span->end, at.units);
		if (position_seek(&at, span->start, "a span", err) < 0)
			return -1;
		span->start = at.byte;
		if (position_seek(&at, span->end, "a span", err) < 0)
			return -1;
		span->end = at.byte;
	}
	return 0;
}

/* A token's own white space, as in "▁York", does not count. */
static bool
splits_token(
    struct span text, const struct labelled_range *span, struct range first, struct range last)
{
	return unicode_skip_space(span_slice(text, 0, first.end), first.start) < span->start ||
	    last.start + unicode_skip_space_back(span_range(text, last), last.end - last.start) >
	    span->end;
}

/* Where two spans share a token, the later one in the record's list labels it. */
static int
label_tokens(struct spans *s, const struct label_spec *spec, const struct labelled_range *span,
    const struct tokens *tokens, int32_t *labels, struct error *err)
{
	for (size_t i = span->tokens.first; i < span->tokens.first + span->tokens.count; i++) {
		if (s->owners[i] > span->number ||
		    (spec->alignment == ALIGN_FIRST && !tokens_starts_word(tokens, i)))
			continue;
		s->owners[i] = span->number + 1;
		labels[i] = i == span->tokens.first ? span->begins : span->continues;
		if (labels[i] < 0)
			return error_set(err,
			    "--labels lacks the %c- form of the span's label %.*s",
			    i == span->tokens.first ? 'B' : 'I', SPAN_SHOWN(span->label));
	}
	return 0;
}

static void
find_tokens(struct spans *s, struct span text, const struct tokens *tokens)
{
	size_t first = 0;

	for (struct labelled_range *span = s->items; span != s->items + s->count; span++) {
		while (first < tokens->count && tokens->offsets[first].end <= span->start)
			first++;

		size_t end = first;

		while (end < tokens->count && tokens->offsets[end].start < span->end)
			end++;
		span->tokens = (struct slice){first, end - first};
		s->tokenless += end == first;
		s->splitting += end > first &&
		    splits_token(text, span, tokens->offsets[first], tokens->offsets[end - 1]);
	}
}

int
spans_read(struct spans *s, const struct label_spec *spec, const struct record *r,
    const struct tokens *tokens, struct labels *labels, struct error *err)
{
	int32_t outside = strset_find(&spec->names, span_of("O"));

	s->count = s->next = s->splitting = s->tokenless = 0;
	if (ARRAY_RESERVE(s->items, s->cap, 1) < 0 ||
	    ARRAY_RESERVE(labels->aligned, labels->aligned_cap, tokens->count + 1) < 0 ||
	    ARRAY_RESERVE(s->owners, s->owner_cap, tokens->count + 1) < 0)
		return error_memory(err);
	if (parse_spans(s, spec, r->cells[COLUMN_SPANS], &labels->scratch, err) < 0)
		return -1;
	if (check_texts(s, spec->position_unit, r->texts[0].text, &labels->scratch, err) < 0 ||
	    convert_to_bytes(s, (struct position){r->texts[0].text, spec->position_unit}, err) < 0)
		return -1;
	find_tokens(s, r->texts[0].text, tokens);
	for (size_t i = 0; i < tokens->count; i++) {
		s->owners[i] = 0;
		labels->aligned[i] =
		    spec->alignment == ALIGN_FIRST && !tokens_starts_word(tokens, i) ?
		    ROW_NO_LABEL :
		    outside;
	}
	for (size_t i = 0; i < s->count; i++)
		if (label_tokens(s, spec, &s->items[i], tokens, labels->aligned, err) < 0)
			return -1;
	return 0;
}

void
spans_note_row(struct spans *s, struct slice tokens)
{
	for (; s->next < s->count; s->next++) {
		struct labelled_range *span = &s->items[s->next];

		if (span->tokens.first + span->tokens.count > tokens.first + tokens.count)
			break;
		span->held = span->tokens.first >= tokens.first;
	}
}

uint64_t
spans_count_cut(const struct spans *s)
{
	uint64_t cut = 0;

	for (size_t i = 0; i < s->count; i++)
		cut += s->items[i].tokens.count > 0 && !s->items[i].held;
	return cut;
}

void
spans_free(struct spans *s)
{
	free(s->items);
	free(s->owners);
	buf_free(&s->json);
	buf_free(&s->name);
}
