/*
 * A batch of texts is listed as parts, and those are then run in order.  A pass through the
 * engine has a fixed cost, so short stretches are copied into one chunk, and share it.
 *
 *	texts	"a [SEP] b"				"c"		a long one
 *	parts	shared "a ", added [SEP], shared " b"	shared "c"	alone
 *	chunk	"a " END " b" END			"c" END
 */
#ifndef TOKEN_FAST_PARTS_H
#define TOKEN_FAST_PARTS_H

#include "base/counters.h"
#include "token/fast/recall.h"
#include "token/fast/stretch.h"
#include "token/stages/encoding.h"

/* Enough for a chunk of ordinary words, which a list brings one by one. */
#define PARTS_MAX (ENGINE_BYTES / 4)

enum part_kind {
	PART_SHARED, /* a stretch that is in the shared chunk */
	PART_ADDED,  /* an added token */
	PART_ALONE,  /* text that goes through on its own, and may have added tokens */
	PART_LINE_END
};

/* What is tokenized as one text: a whole cell, an item of a list, or a line. */
struct part_source {
	struct encoding *owner;
	uint32_t start; /* in the cell's text */
	int32_t item;   /* or -1 */
};

struct text_part {
	struct part_source source;
	struct range bytes; /* of the cell's text */
	enum part_kind kind;
	int32_t value; /* an added token's id, or a stretch's place in the chunk */
};

/* One thread's state. */
struct parts {
	const struct plan *plan;
	struct engine *engine;
	struct token_sink sink;
	struct recall recall;
	bool lists_places;
	struct added_place *places;
	size_t place_count, place_cap;
	struct encoding *open; /* the last text that was given tokens */

	size_t shared_count, shared_bytes; /* of the chunk's stretches */
	struct tokens shared;
	uint32_t *ends; /* -1, and then the place of each ENGINE_END_ID */
	size_t end_cap;

	size_t count;
	struct text_part list[PARTS_MAX];
};

/* As encoder_run, but each text gets only the place and the count of its tokens. */
int parts_encode(struct parts *p, struct encoding *batch, size_t count, struct tokens *store);

/* Run the parts that are listed, and empty the list.  Fails only for want of memory. */
int parts_run(struct parts *p);

/* Put the engine's chunk through, to `out`.  Return 1; 0 if its texts must go one by one; or -1. */
int parts_run_chunk(struct parts *p, size_t len, struct tokens *out);

/* Fill p->ends for tokens that have so many ends.  Fails only for want of memory. */
int parts_find_ends(struct parts *p, const struct tokens *t, size_t count);

static inline struct added_search
raw_search(const struct parts *p, const struct cell *cell, struct range bytes)
{
	const struct added *added = &p->plan->model->added;

	return (struct added_search){added, &added->raw, span_range(cell->text, bytes),
	    guarded_cell(added, cell), bytes.start};
}

/* Move the cursor to where an added token may start, and say whether there is such a place. */
static inline bool
raw_skip(const struct parts *p, struct added_search *s)
{
	if (added_may_match(s) && p->plan->takes[SHORTCUT_OPENINGS]) {
		counters_add(COUNTER_SKIPS, 1);
		s->cursor += p->engine->kernel->simd->find_opening(
		    &s->matcher->openings, span_from(s->text, s->cursor));
	}
	return added_may_match(s);
}

static inline struct added_spelling
raw_longest(struct parts *p, const struct added_search *s)
{
	return p->plan->takes[SHORTCUT_RECALL] ?
	    recall_longest(&p->recall, s, &p->plan->model->vocab) :
	    added_longest(s);
}

/* As added_next. */
static inline struct added_step
raw_next(struct parts *p, struct added_search *s)
{
	struct added_step step;

	while (raw_skip(p, s))
		if (added_match(s, raw_longest(p, s), &step))
			return step;
	return (struct added_step){{(uint32_t)s->done, (uint32_t)s->text.len}, {0, 0}, -1};
}

#endif
