/* The loops of wordpiece_batch.h, which each kernel compiles. */
#include "token/fast/wordpiece_batch.h"

#define SPELLED_AT_ONCE 256

/* Fill `char_starts`, and return how many there are. */
static inline KERNEL size_t
list_chars(struct wordpiece_batch *b, size_t len)
{
	uint16_t *start = b->char_starts;

	for (size_t at = 0; at < len; at += BLOCK) {
		uint64_t bits = 0;

#pragma GCC unroll 4
		for (size_t i = 0; i < BLOCK; i += sizeof(vec))
			bits |= vec_bits(WHEN((vec_load(b->text + at + i) & 0xc0) != 0x80)) << i;
		start = list_bits(start, bits & live_bits(len - at), at);
	}
	/* The lanes past the last character look at zeros. */
	for (size_t i = 0; i <= LANES; i++)
		start[i] = (uint16_t)len;
	memset(b->text + len, 0, sizeof(uint32_t));
	return (size_t)(start - b->char_starts);
}

/* The characters whose first four bytes these are; or the last of CODED_CHARS. */
static inline KERNEL lanes
decode_chars(lanes bytes)
{
	lanes lead = bytes & 0xff, two = (lead & 0x1f) << 6 | (bytes >> 8 & 0x3f);
	lanes three = two << 6 | (bytes >> 16 & 0x3f) | lanes_below(lanes_of(0xef), lead);

	return lanes_pick(lanes_below(lead, lanes_of(0x80)), lead,
	    lanes_pick(lanes_below(lead, lanes_of(0xe0)), two, three % CODED_CHARS));
}

/* As wordpiece_spell, for at most SPELLED_AT_ONCE characters. */
static inline KERNEL int
spell_chars(struct wordpiece_batch *b, const uint16_t *starts, size_t count)
{
	uint32_t work[SPELLED_AT_ONCE];

	for (size_t i = 0; i < count; i += LANES)
#pragma GCC unroll 16
		for (size_t k = i; k < i + LANES; k++)
			*(volatile uint32_t *)&work[k] =
			    load32((const uint8_t *)b->text + starts[k]);
	for (size_t i = 0; i < count; i += LANES)
		lanes_store(work + i, decode_chars(lanes_load(work + i)));
	for (size_t i = 0; i < count; i += LANES)
		lanes_gather(work + i, b->codes_by_char, work + i);
	for (size_t i = 0; i < count; i += LANES) {
		lanes codes = lanes_load(work + i);
		unsigned live = lanes_live(count - i),
			 kept = lanes_nonzero(codes ^ CODE_DROPPED) & live;

		if (unlikely((lanes_nonzero(codes) & live) != live)) {
			if (wordpiece_spell(b, starts + i, lanes_count(live)) < 0)
				return -1;
			continue;
		}
		if (b->engine->detailed)
			lanes_append(b->sources + b->code_count,
			    lanes_widen(starts + i) | lanes_widen(starts + i + 1) << 16, kept);
		lanes_append(b->codes + b->code_count, codes, kept);
		b->code_count += lanes_count(kept);
	}
	return 0;
}

static KERNEL int
spell_keys(struct wordpiece_batch *b, size_t len)
{
	size_t chars = list_chars(b, len);

	for (size_t i = 0; i < chars; i += SPELLED_AT_ONCE)
		if (spell_chars(b, b->char_starts + i, min_size(chars - i, SPELLED_AT_ONCE)) < 0)
			return -1;
	return 0;
}

/* As trie_child, but slot 0 for a code that is no letter. */
static inline KERNEL lanes
child_slots(const struct trie *index, lanes nodes, lanes codes)
{
	lanes slots = (nodes + codes) % TRIE_SLOTS_MAX;

	return slots & lanes_below(slots, lanes_of(index->size)) &
	    (lanes)((signed_lanes)codes >> 31);
}

/* Start a walk on each word of the codes, and return how many there are. */
static inline KERNEL size_t
start_walks(struct wordpiece_batch *b, const struct keys *s)
{
	const struct trie index = s->plan->index;
	struct walks *w = &b->walks;
	uint32_t *start = w->at, *end = w->best;
	lanes places = lanes_counting() + 1,
	      first_node = lanes_of((uint32_t)index.nodes[b->first_piece]);
	lanes longest = lanes_of(min_size(s->model->subword.wordpiece.max_word, INT32_MAX));

	for (size_t at = 1, count = b->code_count; at < count; at += LANES, places += LANES) {
		unsigned letters = lanes_bits(lanes_load(b->codes + at));
		unsigned edges =
		    (letters ^ lanes_bits(lanes_load(b->codes + at - 1))) & lanes_live(count - at);

		start = lanes_append(start, places, edges & letters);
		end = lanes_append(end, places, edges & ~letters);
	}
	for (size_t i = 0; w->at + i < start; i += LANES)
		lanes_gather(w->next_code + i, b->codes, w->at + i);
	for (size_t i = 0; w->at + i < start; i += LANES) {
		lanes at = lanes_load(w->at + i),
		      too_long = lanes_below(longest, lanes_load(w->best + i) - at);

		lanes_store(w->slot + i,
		    child_slots(&index, first_node, lanes_load(w->next_code + i)) & ~too_long);
		lanes_store(w->parent + i, lanes_of(b->first_piece));
		lanes_store(w->piece + i, at);
		lanes_store(w->best + i, at);
	}
	return (size_t)(start - w->at);
}

/* Past the last walk lie earlier ones, or zeros, so every load is within its array. */
static inline KERNEL void
load_nodes(struct wordpiece_batch *b, const uint64_t *nodes, size_t count)
{
	struct walks *w = &b->walks;

#pragma GCC unroll 4
	for (size_t i = 0; i < count; i++)
		prefetch_far(&nodes[w->slot[i]]);
	for (size_t i = 0; i < count; i += LANES) {
#pragma GCC unroll 16
		for (size_t k = i; k < i + LANES; k++) {
			uint64_t node = nodes[w->slot[k]];

			*(volatile uint32_t *)&w->node_low[k] = (uint32_t)node;
			*(volatile uint32_t *)&w->node_high[k] = (uint32_t)(node >> 32);
		}
		lanes_gather(w->next_code + i, b->codes + 1, w->at + i);
	}
}

/*
 * Take each word one letter on, and return how many are unfinished.  A walk
 * that finds no child starts the next piece, after its longest match.
 */
static inline KERNEL size_t
step_walks(struct wordpiece_batch *b, const struct keys *s, size_t count)
{
	const struct trie index = s->plan->index;
	const lanes later = lanes_of(b->later_piece),
		    later_node = lanes_of((uint32_t)index.nodes[b->later_piece]);
	struct walks *w = &b->walks;
	size_t kept = 0, matches = 0;

	for (size_t i = 0; i < count; i += LANES) {
		lanes slot = lanes_load(w->slot + i), next = lanes_load(w->at + i) + 1;
		lanes piece = lanes_load(w->piece + i), best = lanes_load(w->best + i);
		lanes low = lanes_load(w->node_low + i), high = lanes_load(w->node_high + i);
		lanes lost = (lanes)(high >> (TRIE_PARENT_SHIFT - 32) != lanes_load(w->parent + i));
		lanes value = (low >> TRIE_SLOT_BITS | high << (32 - TRIE_SLOT_BITS)) %
		    (1U << TRIE_VALUE_BITS);
		lanes matched = (lanes)(value != 0) & ~lost;
		unsigned live = lanes_live(count - i), matching = lanes_bits(matched) & live;
		unsigned failed = lanes_bits(lost & (lanes)(best == piece)) & live;

		for (unsigned rest = failed; unlikely(rest != 0); rest &= rest - 1)
			wordpiece_give_up(b, w->piece[i + (size_t)__builtin_ctz(rest)]);
		lanes_append(w->matched_at + matches, piece, matching);
		lanes_append(
		    w->matched_codes + matches, value + (CODE_LETTER + CODE_HAS_ID - 1), matching);
		matches += lanes_count(matching);
		best = lanes_pick(matched, next, best);
		next = lanes_pick(lost, best, next);

		lanes next_code = lanes_load(w->next_code + i);
		lanes best_code = lanes_pick(matched, next_code, lanes_load(w->best_code + i));
		lanes codes = lanes_pick(lost, best_code, next_code);
		unsigned going = lanes_bits(codes | (lanes)(best != next)) & live & ~failed;

		lanes_append(w->slot + kept,
		    child_slots(&index, lanes_pick(lost, later_node, low), codes), going);
		lanes_append(w->parent + kept, lanes_pick(lost, later, slot), going);
		lanes_append(w->at + kept, next, going);
		lanes_append(w->piece + kept, lanes_pick(lost, best, piece), going);
		lanes_append(w->best + kept, best, going);
		lanes_append(w->best_code + kept, best_code, going);
		kept += lanes_count(going);
	}
	for (size_t i = 0; i < matches; i++)
		b->codes[w->matched_at[i]] = w->matched_codes[i];
	return kept;
}

static KERNEL void
match_pieces(struct wordpiece_batch *b)
{
	const struct keys *s = &b->engine->keys;

	for (size_t count = start_walks(b, s); count > 0; count = step_walks(b, s, count))
		load_nodes(b, s->plan->index.nodes, count);
}

/* Compact the sources of the codes that start tokens, and list those of their last codes. */
static inline KERNEL void
list_sources(struct wordpiece_batch *b)
{
	for (size_t at = 1, firsts = 1, lasts = 1, count = b->code_count; at < count; at += LANES) {
		lanes codes = lanes_load(b->codes + at), next = lanes_load(b->codes + at + 1),
		      sources = lanes_load(b->sources + at);
		unsigned live = lanes_live(count - at), is_first = lanes_bits(codes << 1) & live;
		unsigned is_last =
		    lanes_bits((codes | codes << 1) & ~(codes & next & ~(next << 1))) & live;

		lanes_append(b->sources + firsts, sources, is_first);
		lanes_append(b->last_sources + lasts, sources, is_last);
		lanes_append(b->ends_word + lasts, ~(codes & next) >> 31, is_last);
		firsts += lanes_count(is_first);
		lasts += lanes_count(is_last);
	}
}

/* Compact the codes to just the ids, and point each new key at its own. */
static KERNEL void
scatter_ids(struct wordpiece_batch *b)
{
	struct engine *e = b->engine;
	const int32_t *ids = (const int32_t *)b->codes + 1;
	uint32_t *to = b->codes + 1;

	if (e->detailed)
		list_sources(b);
	for (size_t at = 1, count = b->code_count; at < count; at += LANES) {
		lanes v = lanes_load(b->codes + at);

		to = lanes_append(to, v & CODE_VALUE, lanes_bits(v << 1) & lanes_live(count - at));
	}
	find_ids(ids, (size_t)(to - b->codes) - 1, CODE_KEY_END, b->key_ends);
	for (size_t i = 0, first = 0; i < e->misses.count; first = b->key_ends[i++] + 1) {
		struct rare_key *r = &e->rare[e->misses.items[i]];

		r->ids = ids + first;
		r->count = b->key_ends[i] - (uint32_t)first;
	}
}
