#include "token/fast/stretch.h"

#include "base/counters.h"
#include "token/fast/tables.h"

/*
 * The end of the last character in text[start..end) that is a word of
 * its own or a space; or `start`; or NO_LIMIT for want of memory.
 */
static size_t
last_isolated_char(struct engine *e, struct span text, size_t start, size_t end)
{
	if (!(e->keys.model->cuts.sorts & CUT_AROUND_SYMBOL) ||
	    e->keys.model->added.normalized.active)
		return start;
	for (end = utf8_back(text.data, end + 1); end > start; end = utf8_back(text.data, end)) {
		unsigned kind;

		if (char_table_get(&e->keys.plan->chars, &e->keys,
			utf8_at(text.data, utf8_back(text.data, end)), &kind) == NULL)
			return NO_LIMIT;
		if (kind & (KIND_ALONE | KIND_SEPARATOR))
			break;
	}
	return end;
}

/* The first space from `at` on that a cut may precede, or the text's end. */
static size_t
next_space(const struct cuts *cuts, struct span text, size_t at)
{
	for (;; at++) {
		at += span_find(span_from(text, at), ' ');
		if (at == text.len || cuts->sorts != CUT_BEFORE_WORD ||
		    (at + 1 < text.len && ascii_is_letter(text.data[at + 1])))
			return at;
	}
}

/*
 * Append the key at text[*at], which is longer than a chunk, and step
 * over it.  If the cut at its end proves void, retry with twice the length.
 */
static int
run_long_key(
    struct engine *e, struct span text, struct range stretch, size_t *at, struct tokens *out)
{
	size_t count = out->count, start = *at;
	int32_t word_count = out->word_count;
	struct subword_state *subword = &e->keys.subword;
	int rc = 0;

	subword->sum_before = subword->sum_after = e->sum;

	for (bool is_open = true; rc == 0 && is_open && *at < stretch.end;) {
		*at = min_size(*at + max_size(*at - start, ENGINE_BYTES), stretch.end);
		*at = next_space(&e->keys.model->cuts, span_slice(text, 0, stretch.end), *at);
		out->count = count;
		out->word_count = word_count;
		if (start == stretch.start && e->keys.model->cuts.sees_start) {
			rc = keys_split_stretch(
			    &e->keys, text, (struct range){stretch.start, (uint32_t)*at}, out);
			rc = rc == 0 ? keys_check_end(&e->keys, &is_open) : rc;
		} else if ((rc = keys_split(
				&e->keys, span_slice(text, start, *at), &is_open, out)) == 0) {
			tokens_shift(out, count, start);
		}
	}
	e->sum = subword->sum_after;
	subword->sum_before = 0;
	return rc;
}

/* Put text[*at..end) through the engine, and step over what it takes. */
static int
run_chunk(struct engine *e, struct span text, struct range stretch, size_t *at, size_t end,
    bool goes_on, struct tokens *out)
{
	char *chunk = e->text;
	size_t mark = *at == stretch.start ? stretch_put_mark(e, stretch.start == 0, chunk) : 0,
	       len = mark + end - *at;

	memcpy(chunk + mark, text.data + *at, end - *at);

	int rc = engine_run(e, &len, goes_on, (uint32_t)(*at - mark), out);

	*at += len - min_size(len, mark);
	return rc;
}

/* This returns as keys_split does, and so do those that it calls. */
static int
run_chunks(struct engine *e, struct span text, struct range stretch, struct token_sink *sink)
{
	struct tokens *out = sink->tokens;
	size_t least = 0, first = out->count;
	int rc = 0;

	e->sum = 0;
	for (size_t at = stretch.start; rc == 0 && at < stretch.end && out->count < sink->stop;) {
		size_t start = at,
		       size = min_size(max_size(bytes_for_tokens(sink->stop - out->count), least),
			   ENGINE_BYTES - 1);
		size_t end = min_size(start + size, stretch.end);

		if (unlikely(sink->only_counts)) {
			sink->dropped += out->count - first;
			out->count = first;
		}
		rc = run_chunk(e, text, stretch, &at, end, end < stretch.end, out);
		least = at > start ? 0 : 2 * size;
		if (rc != 0 || at > start)
			continue;
		/* One key fills the chunk, as Chinese does. */
		if ((end = last_isolated_char(e, text, start, end)) > start)
			rc = end == NO_LIMIT ? -1 :
					       run_chunk(e, text, stretch, &at, end, false, out);
		else if (size == ENGINE_BYTES - 1)
			rc = run_long_key(e, text, stretch, &at, out);
	}
	return rc;
}

int
stretch_encode(struct engine *e, struct span text, struct range stretch, struct token_sink *out)
{
	struct tokens *t = out->tokens;
	size_t count = t->count, dropped = out->dropped;
	int32_t word_count = t->word_count;
	int rc = e->keys.plan->takes[SHORTCUT_KEYS] ? run_chunks(e, text, stretch, out) :
						      KEYS_NEED_WHOLE;

	if (likely(rc != KEYS_NEED_WHOLE))
		return rc;
	t->count = count;
	t->word_count = word_count;
	out->dropped = dropped;
	counters_add(COUNTER_UNCUT, 1);
	return tables_count(&e->keys, stretch.end - stretch.start) < 0 ?
	    -1 :
	    keys_split_stretch(&e->keys, text, stretch, t);
}
