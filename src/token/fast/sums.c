#include "token/fast/sums.h"

#include <math.h>

#include "base/counters.h"

/* A doubt of n means that the key's tokens hold after any sum below 2^(SUM_BITS - 1 - n). */
#define DOUBT_SHIFT 1
#define DOUBT_MAX (MEMO_DOUBT >> DOUBT_SHIFT)
#define SUM_BITS 17

/*
 * Below 2^17, a float is rounded by at most 2^-8, on each of two tilings.  A tiling has an addition
 * for each character at most, and far fewer subtractions.
 */
#define ROUNDING_PER_CHAR (2 * 0x1p-8 * 1.25)

static inline double
sum_limit(unsigned doubt)
{
	return doubt < SUM_BITS ? 1U << (SUM_BITS - 1 - doubt) : 0;
}

uint8_t
sums_doubt(const struct model *m, double lead, size_t chars)
{
	double rounding = (double)(chars + 1) * ROUNDING_PER_CHAR;
	unsigned doubt = 0;

	for (; lead <= rounding && doubt < SUM_BITS; doubt++)
		rounding /= 2;
	/* The word's own scores may take the other half of the range. */
	if (doubt > 0 && (double)chars * m->subword.sentencepiece.score_bound >= sum_limit(doubt))
		doubt = DOUBT_MAX;
	return (uint8_t)(doubt << DOUBT_SHIFT);
}

/* Split a key into e->scratch, and take e->sum past it. */
static int
split_in_place(struct engine *e, size_t start, size_t len)
{
	struct subword_state *s = &e->keys.subword;
	bool is_open;

	e->scratch.count = 0;
	e->scratch.word_count = 0;
	s->sum_before = s->sum_after = e->sum;
	counters_add(COUNTER_RESPLIT, 1);

	int rc = keys_split(&e->keys, (struct span){e->text + start, len}, &is_open, &e->scratch);

	e->sum = s->sum_after;
	s->sum_before = 0;
	return rc;
}

/*
 * Take e->sum past a key.  Its ids do not show the score of an unknown character, nor where the
 * library takes a large sum off, and the comparison is false for both.
 */
static inline int
add_key(struct engine *e, const int32_t *ids, size_t count, size_t start, size_t len)
{
	const struct subword *s = &e->keys.model->subword;
	const double *scores = s->unigram.scores;
	const float most = SENTENCEPIECE_SUM_MAX - 2 * (float)s->sentencepiece.spread;
	float sum = e->sum;
	bool is_plain = fabsf(sum) < most;

	for (size_t i = 0; i < count; i++) {
		sum += (float)scores[ids[i]];
		is_plain &= fabsf(sum) < most;
	}
	if (unlikely(!is_plain))
		return split_in_place(e, start, len);
	e->sum = sum;
	return 0;
}

/* How far e->sum has come: the next key, and the first rare key from there on. */
struct position {
	size_t key;
	const struct rare_key *rare;
};

/* Take e->sum up to a key, from the start of its text if that is nearer. */
static int
catch_up(struct engine *e, struct position *at, size_t key)
{
	const struct rare_key *rare_end = e->rare + e->rare_count;
	size_t first = key;
	int rc = 0;

	while (first > at->key && (uint8_t)e->text[e->starts[first - 1]] != ENGINE_END_BYTE)
		first--;
	if (first > at->key)
		e->sum = 0;
	while (at->rare < rare_end && at->rare->number < first)
		at->rare++;
	for (at->key = first; rc == 0 && at->key < key;) {
		const struct rare_key *r = at->rare;
		size_t i = at->key++;

		if (r < rare_end && r->number == i) {
			rc = add_key(e, r->ids, r->count, r->start, r->len);
			*at = (struct position){r->next, r + 1};
		} else {
			rc = add_key(e, &e->front_ids[i], 1, e->starts[i],
			    (size_t)(e->ends[i] - e->starts[i]));
		}
	}
	return rc;
}

static int
settle(struct engine *e, struct position *at, struct rare_key *r)
{
	int rc = catch_up(e, at, r->number);

	if (rc != 0 || fabsf(e->sum) < sum_limit((unsigned)(r->flags & MEMO_DOUBT) >> DOUBT_SHIFT))
		return rc;
	*at = (struct position){r->next, r + 1};
	rc = split_in_place(e, r->start, r->len);
	e->rare_tokens += e->scratch.count;
	return rc != 0 ? rc : engine_store_tokens(e, r);
}

int
sums_follow(struct engine *e, bool goes_on)
{
	struct position at = {0, e->rare};
	int rc = 0;

	for (size_t i = 0; rc == 0 && i < e->rare_count; i++)
		if (unlikely(e->rare[i].flags & MEMO_DOUBT))
			rc = settle(e, &at, &e->rare[i]);
	return rc == 0 && goes_on ? catch_up(e, &at, e->key_count) : rc;
}
