#include "token/fast/parts.h"

static const char *
take_problem(const struct parts *p)
{
	return word_stream_problem(&p->engine->keys.stream, &p->engine->keys.subword);
}

/* If the model refuses some text of the chunk, running them one by one shows which. */
int
parts_run_chunk(struct parts *p, size_t len, struct tokens *out)
{
	p->engine->sum = 0;

	int rc = engine_run(p->engine, &len, false, 0, out);

	return rc < 0 && take_problem(p) == NULL ? -1 : rc == 0;
}

int
parts_find_ends(struct parts *p, const struct tokens *t, size_t count)
{
	if (ARRAY_RESERVE(p->ends, p->end_cap, count + ENGINE_SLACK) < 0)
		return -1;
	p->ends[0] = UINT32_MAX;
	count -= p->engine->kernel->find_ids(t->ids, t->count, ENGINE_END_ID, p->ends + 1);
	assert(count == 0);
	return 0;
}

/* Append the tokens of the shared chunk's nth stretch. */
static inline int
take_shared(const struct parts *p, const struct text_part *part, size_t n)
{
	const struct tokens *t = &p->shared;
	struct tokens *out = p->sink.tokens;
	size_t first = (uint32_t)(p->ends[n] + 1), count = p->ends[n + 1] - first;

	if (tokens_reserve(out, count + 16) < 0)
		return -1;
	memcpy(out->ids + out->count, t->ids + first, 16 * sizeof(*t->ids));
	if (count > 16)
		memcpy(out->ids + out->count, t->ids + first, count * sizeof(*t->ids));
	if (out->detailed) {
		/* The engine numbers ENGINE_END_ID as it does a one-token key; undo that. */
		int32_t word_shift = out->word_count - (first > 0 ? t->words[first - 1] + 1 : 0);

		tokens_copy_details(
		    out, t, first, count, word_shift, part->bytes.start - (uint32_t)part->value);
		out->word_count = t->words[first + count] + 1 - p->engine->word_step + word_shift;
	}
	out->count += count;
	return 0;
}

static int
add_added(struct parts *p, int32_t id, struct range bytes, size_t origin)
{
	struct encoding *text = p->open;

	if (p->plan->words != NULL)
		return 0;
	if (p->lists_places) {
		if (ARRAY_RESERVE(p->places, p->place_cap, p->place_count + 1) < 0)
			return -1;
		text->first_place = p->place_count - text->place_count++;
		p->places[p->place_count++] = (struct added_place){
		    {bytes.start + (uint32_t)origin, bytes.end + (uint32_t)origin},
		    (uint32_t)(p->sink.tokens->count - text->first)};
	}
	return tokens_push_word(p->sink.tokens, id, bytes.start, bytes.end);
}

static int
encode_alone(struct parts *p, struct added_search search)
{
	p->engine->keys.stream.cell = search.cell;
	for (;;) {
		struct added_step step = raw_next(p, &search);

		if (step.before.end > step.before.start &&
		    stretch_encode(p->engine, search.text, step.before, &p->sink) < 0)
			return -1;
		if (step.id < 0 || p->sink.tokens->count >= p->sink.stop)
			return 0;
		if (add_added(p, step.id, step.match, search.origin) < 0)
			return -1;
	}
}

/* A part that the shared chunk does not give. */
static int
run_unshared(struct parts *p, const struct text_part *part)
{
	const struct cell *cell = part->source.owner->cell;
	struct range bytes = part->bytes;
	uint32_t origin = part->kind == PART_ALONE ? bytes.start : part->source.start;
	size_t first = p->sink.tokens->count;

	if (part->kind == PART_ADDED)
		return add_added(p, part->value, bytes, 0);

	int rc = part->kind == PART_ALONE ?
	    encode_alone(p, raw_search(p, cell, bytes)) :
	    stretch_encode(p->engine, span_from(cell->text, origin),
		(struct range){bytes.start - origin, bytes.end - origin}, &p->sink);

	tokens_shift(p->sink.tokens, first, origin);
	return rc;
}

static inline void
set_stop(struct parts *p, const struct encoding *text)
{
	size_t count = p->sink.tokens->count;

	p->sink.stop = count + min_size(text->limit, NO_LIMIT - count);
}

#define CHUNK_FAILED SIZE_MAX

/* `n` counts the shared stretches so far, or is CHUNK_FAILED. */
static inline int
run_part(struct parts *p, const struct text_part *part, size_t n)
{
	struct encoding *text = part->source.owner;
	struct tokens *out = p->sink.tokens;
	size_t first = out->count;
	int rc = 0;

	if (text != p->open) {
		p->open = text;
		p->sink.dropped = 0;
		text->first = first;
		out->word_count = 0;
		set_stop(p, text);
	}
	if (part->kind == PART_LINE_END) {
		rc = tokens_push(out, ENGINE_END_ID, 0, 0);
		set_stop(p, text);
	} else if (likely(first < p->sink.stop)) {
		rc = likely(part->kind == PART_SHARED && n != CHUNK_FAILED) ?
		    take_shared(p, part, n) :
		    run_unshared(p, part);
	}
	if (unlikely(rc < 0)) {
		p->sink.stop = 0;
		return (text->problem = take_problem(p)) == NULL ? -1 : 0;
	}
	if (part->source.item >= 0)
		tokens_set_word(out, first, part->source.item);
	text->tokens.count = out->count - text->first + p->sink.dropped;
	text->tokens.word_count = out->word_count;
	return 0;
}

int
parts_run(struct parts *p)
{
	int rc = 0;

	p->shared.count = 0;
	p->shared.word_count = 0;
	if (p->shared_count > 0)
		rc = parts_run_chunk(p, p->shared_bytes, &p->shared);
	if (rc < 0 || (rc > 0 && parts_find_ends(p, &p->shared, p->shared_count) < 0))
		return -1;
	for (size_t i = 0, n = 0; i < p->count; n += p->list[i++].kind == PART_SHARED)
		if (run_part(p, &p->list[i], rc > 0 ? n : CHUNK_FAILED) < 0)
			return -1;
	p->count = p->shared_count = p->shared_bytes = 0;
	return 0;
}
