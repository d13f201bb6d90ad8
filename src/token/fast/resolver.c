#include "token/fast/resolver.h"

#include "base/utf8.h"

/* The table's entries are copied whole, and none has more text than this for each byte. */
#define EXPANSION_MAX 10
#define NORMALIZED_AT_ONCE 4096

/* A key needs the text after it. */
#define NEEDS_MORE 2

/* Append the table's text for each character, and gather their kinds. */
static inline int
append_entries(struct resolver *r, struct span key, size_t *at, bool with_sources, unsigned *kinds)
{
	struct aligned_text *normal = &r->reference.normal;
	struct char_table *table = &r->shortcuts->chars;
	size_t next = *at, end = min_size(key.len, next + NORMALIZED_AT_ONCE),
	       len = normal->text.len;
	unsigned all = 0;

	if (aligned_reserve(normal, (end - next) * EXPANSION_MAX) < 0)
		return -1;
	for (char *to = normal->text.data; next < end;) {
		uint32_t start = (uint32_t)next;
		unsigned kind;
		const struct char_entry *entry =
		    char_table_get(table, &r->reference, utf8_next(key.data, &next), &kind);

		if (unlikely(entry == NULL))
			return -1;
		memcpy(to + len, (const char *)entry, sizeof(*entry)); /* the buffer has slack */
		for (size_t i = 0; with_sources && i < entry->len; i++)
			normal->sources[len + i] = (struct range){start, (uint32_t)next};
		len += entry->len;
		all |= kind;
	}
	normal->text.len = len;
	*at = next;
	*kinds |= all;
	return 0;
}

/* Normalize a key from the table if that can be done, and else by the reference path. */
static int
normalize(struct resolver *r, struct span key, bool with_sources, unsigned *kinds)
{
	struct normalizer_state *state = &r->reference.normalizer;
	bool inner = key.data[0] == ' ';
	uint32_t space = r->reference.model->cuts.marks_spaces ? CUT_MARK : ' ';

	state->is_inner = true;
	state->ends_in_space = state->needs_whole = false;
	aligned_clear(&r->reference.normal, with_sources);
	if (r->reference.model->normalizer.count == 0 && !with_sources &&
	    (r->shortcuts->cuts.sorts & CUT_BEFORE_SPACE)) {
		*kinds = KIND_MIXED;
		buf_add(&r->reference.normal.text, key);
		return r->reference.normal.text.failed ? -1 : 0;
	}
	*kinds = inner ? KIND_MIXED : 0;
	if (inner && aligned_add(&r->reference.normal, space, (struct range){0, 1}) < 0)
		return -1;
	for (size_t at = inner; at < key.len;)
		if ((with_sources ? append_entries(r, key, &at, true, kinds) :
				    append_entries(r, key, &at, false, kinds)) < 0)
			return -1;
	state->ends_in_space = state->needs_whole = false;
	/* A lone space is all that is left, and some step may strip it. */
	if (likely((*kinds & KIND_NONLOCAL) == 0 &&
		(!inner || r->reference.normal.text.len > utf8_size(space))))
		return 0;
	counters_add(COUNTER_NORMALIZED, 1);
	return reference_normalize(&r->reference, key, with_sources);
}

static bool
is_open(const struct resolver *r)
{
	const struct reference *ref = &r->reference;

	return cuts_is_open(
	    &ref->model->cuts, buf_span(&ref->normal.text), ref->normalizer.ends_in_space);
}

static bool
has_added_token(const struct resolver *r)
{
	const struct added *added = &r->reference.model->added;
	struct added_search search = {added, &r->reference.model->vocab, &added->normalized,
	    r->kernel, buf_span(&r->reference.normal.text)};

	return added->normalized.active && added_occurs(&search);
}

/* Append the tokens of the key that has just been normalized. */
static int
split_normalized(struct resolver *r, size_t at, bool one_word, struct tokens *out)
{
	struct reference *reference = &r->reference;
	struct range all = {0, (uint32_t)reference->normal.text.len};
	size_t first = out->count;

	counters_add(COUNTER_MISSES, 1);
	counters_add(COUNTER_INDEXED, reference->subword.index != NULL);
	if (all.end == 0)
		return 0;
	if ((one_word ? reference_word(reference, &reference->normal, all, out) :
			reference_split(reference, out)) < 0)
		return -1;
	if (out->detailed)
		tokens_shift(out, first, at);
	return 0;
}

/* Append a part of a key, which has no added token and no character to cut at. */
static int
resolve_part(struct resolver *r, size_t start, size_t end, struct tokens *out)
{
	struct cache_query q = cache_query(&r->cache, span_slice(r->stretch, start, end), start);
	size_t first = out->count;
	int32_t first_word = out->word_count;
	int found = cache_get(&r->cache, &q, out);
	unsigned kinds;

	if (found != 0)
		return found < 0 ? -1 : 0;
	if (normalize(r, q.text, out->detailed, &kinds) < 0 ||
	    split_normalized(r, start, kinds == KIND_IN_WORD, out) < 0)
		return -1;
	if (!is_open(r))
		cache_put(&r->cache, &q, out, first, first_word);
	return 0;
}

/* Append the characters from *at on that are known to be a token each.  There is room for them. */
static inline void
emit_alone(const struct resolver *r, size_t *at, size_t end, bool detailed, struct tokens *out)
{
	const struct char_table *table = &r->shortcuts->chars;
	const char *text = r->stretch.data;
	struct tokens local = *out;
	size_t start = *at;

	for (size_t next = start; start < end; start = next) {
		const struct char_entry *entry = char_table_peek(table, utf8_next(text, &next));

		if (entry == NULL ||
		    atomic_load_explicit(&entry->kind, memory_order_acquire) != KIND_ALONE)
			break;
		if (detailed) {
			local.words[local.count] = local.word_count++;
			local.offsets[local.count] =
			    (struct range){(uint32_t)start, (uint32_t)next};
		}
		local.ids[local.count++] = entry->id;
	}
	out->count = local.count;
	out->word_count = local.word_count;
	*at = start;
}

/* Cut a key at its ideographs, and at punctuation and spaces beyond ASCII. */
static int
resolve_parts(struct resolver *r, const struct cache_query *q, size_t limit, struct tokens *out)
{
	size_t part = q->at, at = part, end = part + q->text.len;

	while (at < end) {
		size_t start = at;
		unsigned kind;
		const struct char_entry *entry = char_table_get(
		    &r->shortcuts->chars, &r->reference, utf8_next(r->stretch.data, &at), &kind);

		if (unlikely(entry == NULL))
			return -1;
		if ((kind & (KIND_ALONE | KIND_SEPARATOR)) == 0)
			continue;
		if (part < start && resolve_part(r, part, start, out) < 0)
			return -1;
		if (kind == KIND_ALONE && tokens_push_word(out, entry->id, start, at) < 0)
			return -1;
		if (tokens_reserve(out, SCAN_BYTES) < 0)
			return -1;
		if (out->detailed)
			emit_alone(r, &at, min_size(end, at + SCAN_BYTES), true, out);
		else
			emit_alone(r, &at, min_size(end, at + SCAN_BYTES), false, out);
		if (unlikely(out->count >= limit))
			return 0;
		part = at;
	}
	return part < at ? resolve_part(r, part, at, out) : 0;
}

/* Such a key seldom recurs, and its characters are quicker to look up one by one. */
static bool
is_better_cut(const struct resolver *r, struct span key)
{
	uint8_t first = (uint8_t)key.data[0];
	bool ideograph = first >= 0xe4 && first <= 0xe9;

	return (ideograph || key.len > CACHE_TEXT_BYTES) &&
	    (r->shortcuts->cuts.sorts & CUT_AROUND_SPACE) &&
	    !r->reference.model->added.normalized.active;
}

/* Append a key that neither the normalizer nor the pre-tokenizer would touch. */
static int
resolve_simple(struct resolver *r, const struct cache_query *q, struct tokens *out)
{
	size_t first = out->count;

	counters_add(COUNTER_MISSES, 1);
	counters_add(COUNTER_SIMPLE, 1);
	counters_add(COUNTER_INDEXED, r->reference.subword.index != NULL);
	if (subword_split(&r->reference.subword, q->text, out) < 0)
		return -1;
	if (out->detailed)
		tokens_shift(out, first, q->at);
	out->word_count++;
	cache_put(&r->cache, q, out, first, out->word_count - 1);
	return 0;
}

/* Return as resolver_run does, or NEEDS_MORE. */
static int
resolve(struct resolver *r, const struct cache_query *q, struct tokens *out)
{
	size_t first = out->count;
	int32_t first_word = out->word_count;
	int rc = cache_get(&r->cache, q, out);
	unsigned kinds;

	if (rc != 0)
		return rc < 0 ? -1 : 0;
	if (ascii_is_letter(q->text.data[0]) &&
	    r->kernel->find(&r->shortcuts->not_simple, q->text) == q->text.len)
		return resolve_simple(r, q, out);
	if (normalize(r, q->text, out->detailed, &kinds) < 0)
		return -1;

	bool open = is_open(r), cuttable = (r->shortcuts->cuts.sorts & CUT_AROUND_SPACE);

	if (unlikely(r->reference.normalizer.needs_whole))
		return RESOLVER_NEEDS_WHOLE;
	if (open && q->at + q->text.len < r->stretch.len)
		return NEEDS_MORE;
	if ((cuttable || kinds == KIND_IN_WORD) && unlikely(has_added_token(r)))
		rc = split_normalized(r, q->at, false, out);
	else if (cuttable && (kinds & (KIND_ALONE | KIND_SEPARATOR)) != 0)
		rc = resolve_parts(r, q, NO_LIMIT, out);
	else
		rc = split_normalized(r, q->at, kinds == KIND_IN_WORD, out);
	if (rc == 0 && !open)
		cache_put(&r->cache, q, out, first, first_word);
	return rc;
}

/* Take in the next word.  A long key doubles, so that the work stays linear. */
static size_t
extend(struct span text, size_t start, size_t end)
{
	if (end - start > CACHE_TEXT_BYTES)
		end = min_size(end + (end - start), text.len);
	while (end < text.len && text.data[end] == ' ')
		end++;
	return end + span_find(span_from(text, end), ' ');
}

int
resolver_run(struct resolver *r, const struct cache_query *q, size_t *end, struct tokens *out)
{
	*end = q->at + q->text.len;
	if (is_better_cut(r, q->text))
		return resolve_parts(r, q, r->limit, out);

	int rc = resolve(r, q, out);

	while (rc == NEEDS_MORE) {
		*end = extend(r->stretch, q->at, *end);

		struct cache_query longer =
		    cache_query(&r->cache, span_slice(r->stretch, q->at, *end), q->at);

		rc = resolve(r, &longer, out);
	}
	return rc;
}

int
resolver_run_first(struct resolver *r, struct range *stretch, struct tokens *out)
{
	struct range key = {stretch->start, stretch->start};
	size_t count = out->count;
	int32_t word_count = out->word_count;

	do {
		out->count = count;
		out->word_count = word_count;
		key.end = (uint32_t)extend(r->stretch, key.start, key.end);
		if (reference_stretch(&r->reference, r->stretch, key, false, out) < 0)
			return -1;
	} while (key.end < stretch->end && is_open(r));
	r->reference.pretokenizer.opens_text = false;
	stretch->start = key.end;
	return r->reference.normalizer.needs_whole ? RESOLVER_NEEDS_WHOLE : 0;
}
