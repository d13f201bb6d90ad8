#include "train/search.h"

#include <assert.h>
#include <stdlib.h>

/* In tokens: what it costs to make a word unknown, which loses its text. */
#define LOSS 100

#define TARGETS_MAX 40

/* What a pass needs of each candidate, kept small for the CPU's cache. */
struct node {
	uint32_t parent;
	uint32_t match; /* the longest chosen candidate that it starts with */
	uint8_t length, match_length;
	bool chosen : 1;
	bool fixed : 1;   /* the search may not change that */
	bool lacking : 1; /* its match is a character that the model being extended does not have */
};

struct rank {
	int64_t saving;
	uint64_t count;
	uint32_t candidate;
};

struct search {
	const struct lattice *lattice;
	struct node *nodes;
	int64_t *savings; /* in tokens: with the candidate, against without it */
	struct rank *ranks;
	uint32_t *costs; /* the tokens from each place of a word to its end */
	size_t chosen;
};

static void
score_word(struct search *s, const uint32_t *longest, size_t length, int64_t weight)
{
	const struct node *nodes = s->nodes;
	uint32_t *costs = s->costs;

	costs[length] = 0;
	for (size_t at = length; at-- > 0;)
		costs[at] = 1 + LOSS * (uint32_t)nodes[longest[at]].lacking +
		    costs[at + nodes[longest[at]].match_length];
	for (size_t at = 0; at < length; at += nodes[longest[at]].match_length) {
		uint32_t match = nodes[longest[at]].match;
		const struct node *shorter = &nodes[nodes[match].parent];
		int64_t rest = (int64_t)costs[at] - 1;

		/* Each longer candidate would win here, and without the match, a shorter one. */
		for (uint32_t c = longest[at]; c != match; c = nodes[c].parent)
			s->savings[c] += weight * (rest - costs[at + nodes[c].length]);
		s->savings[match] += weight *
		    (costs[at + shorter->match_length] + LOSS * (int64_t)shorter->lacking - rest);
	}
}

static void
score(struct search *s)
{
	const struct lattice *l = s->lattice;

	for (uint32_t c = 0; c < l->candidate_count; c++) {
		struct node *n = &s->nodes[c];

		n->match = n->chosen ? c : s->nodes[n->parent].match;
		n->match_length = n->chosen ? n->length : s->nodes[n->parent].match_length;
		n->lacking = n->chosen ?
		    n->length == 1 && l->base != NULL && !l->candidates[c].known :
		    s->nodes[n->parent].lacking;
		s->savings[c] = 0;
	}
	for (size_t w = 0; w < l->word_count; w++)
		score_word(s, l->longest + l->starts[w], l->starts[w + 1] - l->starts[w],
		    (int64_t)l->counts[w]);
}

/* Best first: by saving, then by count, then the shorter and earlier. */
static int
by_rank(const void *a, const void *b)
{
	const struct rank *x = a, *y = b;

	if (x->saving != y->saving)
		return x->saving > y->saving ? -1 : 1;
	if (x->count != y->count)
		return x->count > y->count ? -1 : 1;
	return (x->candidate > y->candidate) - (x->candidate < y->candidate);
}

static void
swap(struct rank *a, struct rank *b)
{
	struct rank held = *a;

	*a = *b;
	*b = held;
}

/* Quickselect: move the best `wanted` ranks to the front, in any order. */
static void
select_best(struct rank *ranks, size_t count, size_t wanted)
{
	for (uint64_t draw = MIX_A; wanted > 0 && wanted < count; draw = draw * MIX_B + 1) {
		size_t better = 0;

		assert(count > 1);
		swap(&ranks[(draw >> 32) % count], &ranks[count - 1]);
		for (size_t i = 0; i + 1 < count; i++)
			if (by_rank(&ranks[i], &ranks[count - 1]) < 0)
				swap(&ranks[i], &ranks[better++]);
		swap(&ranks[better], &ranks[count - 1]);
		if (wanted <= better) {
			count = better;
		} else {
			ranks += better + 1;
			count -= better + 1;
			wanted -= better + 1;
		}
	}
}

/* Of the candidates that are not fixed, rank those that are chosen, or those that are not. */
static size_t
rank(struct search *s, bool chosen)
{
	size_t count = 0;

	score(s);
	for (uint32_t c = 0; c < s->lattice->candidate_count; c++)
		if (s->nodes[c].chosen == chosen && !s->nodes[c].fixed)
			s->ranks[count++] =
			    (struct rank){s->savings[c], s->lattice->candidates[c].count, c};
	return count;
}

/* Add the best candidates, or drop the worst, to have about `target` chosen. */
static void
move_to(struct search *s, size_t target)
{
	bool dropping = target < s->chosen;
	size_t count = rank(s, dropping),
	       best = min_size(dropping ? target : target - s->chosen, count);

	select_best(s->ranks, count, best);
	for (size_t i = 0; i < count; i++)
		s->nodes[s->ranks[i].candidate].chosen = i < best;
	s->chosen = dropping ? best : s->chosen + best;
}

/*
 * Candidates that are added together may save the same tokens, and two that
 * are dropped together may each have counted on the other.  So overshoot, and
 * come back in steps.
 */
static void
run(struct search *s, size_t room, struct train_report report)
{
	size_t targets[TARGETS_MAX], count = 0;

	for (size_t share = 16; share > 0; share /= 2)
		targets[count++] = room / share;
	for (size_t step = room * 3 / 4; step > room / 30; step = step * 3 / 5) {
		assert(count + 4 <= TARGETS_MAX);
		targets[count++] = room + step;
		targets[count++] = room + step / 2;
		targets[count++] = room + step / 5;
		targets[count++] = room;
	}
	for (size_t i = 0; i < count; i++) {
		report.tell(report.listener, i, count);
		move_to(s, targets[i]);
	}
}

static int
prepare(struct search *s, uint64_t min_count)
{
	const struct lattice *l = s->lattice;
	size_t longest_word = 0;

	for (size_t w = 0; w < l->word_count; w++)
		longest_word = max_size(longest_word, l->starts[w + 1] - l->starts[w]);
	s->nodes = calloc(l->candidate_count + 1, sizeof(*s->nodes));
	s->savings = calloc(l->candidate_count + 1, sizeof(*s->savings));
	s->ranks = calloc(l->candidate_count + 1, sizeof(*s->ranks));
	s->costs = calloc(longest_word + 1, sizeof(*s->costs));
	if (s->nodes == NULL || s->savings == NULL || s->ranks == NULL || s->costs == NULL)
		return -1;
	for (size_t i = 0; i < l->candidate_count; i++) {
		const struct candidate *c = &l->candidates[i];
		bool given = c->length == 1 || c->known;

		s->nodes[i] = (struct node){.parent = c->parent,
		    .length = c->length,
		    .chosen = given,
		    .fixed = given || c->count < min_count};
	}
	return 0;
}

int
search_pieces(const struct lattice *l, size_t room, uint64_t min_count, struct train_report report,
    uint32_t *chosen, size_t *count)
{
	struct search s = {.lattice = l};
	int rc = prepare(&s, min_count);

	if (rc == 0) {
		run(&s, room, report);
		*count = rank(&s, true);
		qsort(s.ranks, *count, sizeof(*s.ranks), by_rank);
		for (size_t i = 0; i < *count; i++)
			chosen[i] = s.ranks[i].candidate;
	}
	free(s.nodes);
	free(s.savings);
	free(s.ranks);
	free(s.costs);
	return rc;
}
