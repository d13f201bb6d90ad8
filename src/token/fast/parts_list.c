/* Listing a batch's parts.  Whenever the list or the chunk is full, the parts so far are run. */
#include "token/fast/parts.h"

static inline int
add_part(struct parts *p, struct text_part part)
{
	p->list[p->count++] = part;
	return likely(p->count < PARTS_MAX) ? 0 : parts_run(p);
}

static inline int
share(struct parts *p, struct part_source source, struct range bytes)
{
	struct span text = span_range(source.owner->cell->text, bytes);
	char *chunk = p->engine->text;

	if (text.len == 0)
		return 0;
	if (p->shared_bytes + text.len + 2 > ENGINE_BYTES && parts_run(p) < 0)
		return -1;

	size_t at = p->shared_bytes +
	    stretch_put_mark(p->engine, bytes.start == source.start, chunk + p->shared_bytes);

	copy_short(chunk + at, text.data, text.len);
	chunk[at + text.len] = (char)ENGINE_END_BYTE;
	p->shared_bytes = at + text.len + 1;
	p->shared_count++;
	return add_part(p, (struct text_part){source, bytes, PART_SHARED, (int32_t)at});
}

/* Where the first added token is spelled, even if its flags would reject it there; or the end. */
static size_t
first_spelling(const struct parts *p, const struct cell *cell, struct range bytes)
{
	struct added_search s = raw_search(p, cell, bytes);

	for (; raw_skip(p, &s); s.cursor++)
		if (added_longest(&s).len > 0)
			return bytes.start + s.cursor;
	return bytes.end;
}

/*
 * Share as much of a long text's start as its limit is likely to need.  That ends
 * at a word's end, since an added token after it may strip white space.
 */
static int
list_long_text(struct parts *p, struct part_source source, uint32_t end, size_t most)
{
	const struct cell *cell = source.owner->cell;
	uint32_t cut = source.start;

	if (most < ENGINE_BYTES - 2 && model_cuts_at_spaces(p->plan->model)) {
		struct range head = {cut, (uint32_t)min_size(end, cut + most + ADDED_BYTES_MAX)};
		struct span text = span_slice(
		    cell->text, cut, min_size(cut + most, first_spelling(p, cell, head)));
		size_t len = span_through_last(text, ' ');

		if (len-- > 0 && unicode_skip_space_back(text, len) == len)
			cut += (uint32_t)len;
	}
	return share(p, source, (struct range){source.start, cut}) < 0 ?
	    -1 :
	    add_part(p, (struct text_part){source, {cut, end}, PART_ALONE});
}

static inline struct range
shifted(struct range r, uint32_t by)
{
	return (struct range){r.start + by, r.end + by};
}

static inline int
list_text(struct parts *p, struct part_source source, uint32_t end)
{
	struct added_search search =
	    raw_search(p, source.owner->cell, (struct range){source.start, end});
	size_t most = min_size(bytes_for_tokens(source.owner->limit), ENGINE_BYTES - 2);

	if (unlikely(!p->plan->takes[SHORTCUT_SHARING]))
		return add_part(p, (struct text_part){source, {source.start, end}, PART_ALONE});
	if (search.text.len > most)
		return list_long_text(p, source, end, most);
	for (;;) {
		struct added_step step = raw_next(p, &search);

		if (share(p, source, shifted(step.before, source.start)) < 0)
			return -1;
		if (step.id < 0)
			return 0;
		if (add_part(p,
			(struct text_part){
			    source, shifted(step.match, source.start), PART_ADDED, step.id}) < 0)
			return -1;
	}
}

/* One search for added tokens serves all the items, since there is seldom any. */
static int
list_items(struct parts *p, struct encoding *text)
{
	const struct cell *c = text->cell;
	size_t needed = p->plan->takes[SHORTCUT_SHARING] ? min_size(c->item_count, text->limit) : 0;
	size_t plain_end =
	    first_spelling(p, c, (struct range){0, needed > 0 ? c->items[needed - 1].end : 0});
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < c->item_count; i++) {
		struct range item = c->items[i];
		struct part_source source = {text, item.start, (int32_t)i};

		if (i >= needed)
			rc = add_part(p, (struct text_part){source, item, PART_ALONE});
		else if (item.end <= plain_end && item.end - item.start < ENGINE_BYTES - 2)
			rc = share(p, source, item);
		else
			rc = list_text(p, source, item.end);
	}
	return rc;
}

/* Lines with no added token are a chunk as they stand.  Return as parts_run_chunk does. */
static int
run_plain_lines(struct parts *p, struct encoding *lines)
{
	struct span text = lines->cell->text;

	if (text.len > ENGINE_BYTES || p->plan->model->cuts.sees_start ||
	    text.len > lines->line_count * bytes_for_tokens(lines->limit) ||
	    first_spelling(p, lines->cell, (struct range){0, (uint32_t)text.len}) < text.len)
		return 0;
	p->engine->kernel->copy_lines(p->engine->text, text);

	int rc = parts_run_chunk(p, text.len, p->sink.tokens);

	lines->tokens.count = p->sink.tokens->count;
	return rc;
}

static int
encode_lines(struct parts *p, struct encoding *lines)
{
	struct span text = lines->cell->text;

	lines->line_count = p->engine->kernel->simd->count(text, '\n');

	int rc = run_plain_lines(p, lines);

	for (uint32_t start = 0, end; rc == 0 && start < text.len; start = end + 1) {
		struct part_source source = {lines, start, -1};

		end = start + (uint32_t)span_find(span_from(text, start), '\n');
		rc = list_text(p, source, end) < 0 ?
		    -1 :
		    add_part(p, (struct text_part){source, .kind = PART_LINE_END});
	}
	if (rc < 0 || parts_run(p) < 0 ||
	    (!p->sink.only_counts && parts_find_ends(p, p->sink.tokens, lines->line_count) < 0))
		return -1;
	lines->line_ends = p->ends;
	return 0;
}

int
parts_encode(struct parts *p, struct encoding *batch, size_t count, struct tokens *store)
{
	int rc = 0;

	p->sink.tokens = store;
	p->open = NULL;
	p->count = p->shared_count = p->shared_bytes = 0;
	if (count == 1 && batch->is_lines)
		return encode_lines(p, batch);
	for (struct encoding *text = batch; rc == 0 && text < batch + count; text++) {
		struct part_source source = {text, 0, -1};
		uint32_t end = (uint32_t)text->cell->text.len;

		if (text->cell->is_list)
			rc = list_items(p, text);
		else if (count == 1)
			rc = add_part(p, (struct text_part){source, {0, end}, PART_ALONE});
		else
			rc = list_text(p, source, end);
	}
	return rc < 0 ? -1 : parts_run(p);
}
