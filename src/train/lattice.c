#include "train/lattice.h"

#include <stdlib.h>

#include "base/utf8.h"

#define PLACES_MAX ((size_t)1 << 30)

/* In place of a parent, for single characters. */
#define FIRST_CHAR UINT32_MAX
#define LATER_CHAR (UINT32_MAX - 1)

/*
 * There are at most this many candidates of several characters, and one more for
 * every few places.  The search needs about 70 bytes for each.
 */
#define CANDIDATES_BASE ((size_t)1 << 20)
#define PLACES_PER_CANDIDATE 8

/* A place whose longest candidate may yet grow. */
struct cursor {
	uint32_t place, word;
	uint32_t slot; /* of its string in the level */
};

/* The strings of one length: a hash table keyed by (parent, last character). */
struct level {
	struct level_slot {
		uint32_t place_plus_one; /* where the string was first seen; 0 once it is judged */
		uint32_t value; /* its count, which saturates; then its candidate plus one, or 0 */
	} * slots;
	size_t slot_count;
	size_t length;
	size_t roots[2]; /* where the base has later pieces, and first ones */
};

/* Whether pieces of this word can be written to a vocab.txt, and be matched. */
static bool
is_usable(struct span word, const struct wordpiece *r)
{
	for (size_t i = 0; i < word.len; i++)
		if (ascii_is_space(word.data[i]) ||
		    (r->marker.len > 0 && span_starts(span_from(word, i), marker_text(&r->marker))))
			return false;
	return !wordpiece_too_long(r, word);
}

static int
lay_out_words(struct lattice *l, const struct word_counts *words, const struct wordpiece *r,
    struct error *err)
{
	size_t places = 0;

	for (size_t i = 0; i < words->count; i++)
		if (is_usable(word_counts_word(words, i), r))
			places += utf8_length(word_counts_word(words, i));
	if (places > PLACES_MAX)
		return error_set(err,
		    "the distinct words have more than %zu characters; train on a sample",
		    PLACES_MAX);
	l->starts = calloc(words->count + 1, sizeof(*l->starts));
	l->counts = calloc(words->count + 1, sizeof(*l->counts));
	l->chars = calloc(places + 1, sizeof(*l->chars));
	l->longest = calloc(places + 1, sizeof(*l->longest));
	if (l->starts == NULL || l->counts == NULL || l->chars == NULL || l->longest == NULL)
		return error_memory(err);
	places = 0;
	for (size_t i = 0; i < words->count; i++) {
		struct span word = word_counts_word(words, i);

		if (!is_usable(word, r))
			continue;
		for (size_t at = 0; at < word.len;)
			l->chars[places++] = utf8_next(word.data, &at);
		l->counts[l->word_count++] = words->entries[i].count;
		l->starts[l->word_count] = (uint32_t)places;
	}
	return 0;
}

static void
count_level(const struct lattice *l, struct level *level, struct cursor *cursors, size_t count)
{
	const uint32_t *chars = l->chars + level->length - 1;

	for (struct cursor *s = cursors; s < cursors + count; s++) {
		uint32_t parent = l->longest[s->place], cp = chars[s->place], seen;
		uint64_t hash = ((uint64_t)parent << 21 | cp) * MIX_A;
		size_t i = (size_t)(((hash ^ hash >> 32) * MIX_B >> 32) * level->slot_count >> 32);

		while ((seen = level->slots[i].place_plus_one) != 0 &&
		    (l->longest[seen - 1] != parent || chars[seen - 1] != cp))
			i = i + 1 < level->slot_count ? i + 1 : 0;

		uint64_t sum = level->slots[i].value + l->counts[s->word];

		level->slots[i] = (struct level_slot){
		    seen != 0 ? seen : s->place + 1, sum < UINT32_MAX ? (uint32_t)sum : UINT32_MAX};
		s->slot = (uint32_t)i;
	}
}

/* Raise min_count until at most `room` of the level's strings reach it. */
static uint64_t
count_to_fit(const struct level *level, uint64_t min_count, size_t room)
{
	for (;; min_count += 1 + min_count / 2) {
		size_t count = 0;

		for (size_t i = 0; i < level->slot_count; i++)
			count += level->slots[i].value >= min_count;
		if (count <= room)
			return min_count;
	}
}

static int
add_candidate(struct lattice *l, uint32_t place, size_t length, uint64_t count)
{
	uint32_t parent = l->longest[place], number = (uint32_t)l->candidate_count;

	if (ARRAY_RESERVE(l->candidates, l->candidate_cap, l->candidate_count + 1) < 0)
		return -1;
	l->candidates[l->candidate_count++] =
	    (struct candidate){count, length == 1 ? number : parent, place, (uint8_t)length,
		length == 1 ? parent == FIRST_CHAR : l->candidates[parent].first};
	return 0;
}

/* The base's slot for the string at a place, or TRIE_NOWHERE if none of its entries starts so. */
static size_t
find_in_base(const struct lattice *l, const struct level *level, uint32_t place)
{
	uint32_t parent = l->longest[place];
	size_t slot =
	    level->roots[level->length == 1 ? parent == FIRST_CHAR : l->candidates[parent].first];
	uint64_t node = l->base->nodes[slot];

	for (size_t i = 0; i < level->length; i++)
		if (!trie_step(l->base, &slot, &node, l->chars[place + i]))
			return TRIE_NOWHERE;
	return slot;
}

/* Make candidates of the strings that are common enough, and keep their cursors. */
static int
keep_level(struct lattice *l, struct level *level, struct cursor *cursors, size_t *count,
    uint64_t min_count)
{
	size_t kept = 0;

	for (const struct cursor *s = cursors; s < cursors + *count; s++) {
		struct level_slot *slot = &level->slots[s->slot];

		if (slot->place_plus_one != 0) {
			size_t in_base =
			    l->base != NULL ? find_in_base(l, level, s->place) : TRIE_NOWHERE;
			bool common = slot->value >= min_count || in_base != TRIE_NOWHERE;

			if (common && add_candidate(l, s->place, level->length, slot->value) < 0)
				return -1;
			if (in_base != TRIE_NOWHERE)
				l->candidates[l->candidate_count - 1].known =
				    trie_value(l->base->nodes[in_base]) >= 0;
			*slot = (struct level_slot){0, common ? (uint32_t)l->candidate_count : 0};
		}
		if (slot->value == 0)
			continue;
		l->longest[s->place] = slot->value - 1;
		if (s->place + level->length < l->starts[s->word + 1])
			cursors[kept++] = *s;
	}
	*count = kept;
	return 0;
}

static size_t
place_cursors(struct lattice *l, struct cursor *cursors, const struct wordpiece *r)
{
	size_t count = 0;

	for (uint32_t word = 0; word < l->word_count; word++)
		for (uint32_t place = l->starts[word]; place < l->starts[word + 1]; place++) {
			l->longest[place] =
			    place == l->starts[word] && r->marker.len > 0 ? FIRST_CHAR : LATER_CHAR;
			cursors[count++] = (struct cursor){place, word, 0};
		}
	return count;
}

/*
 * A string is common only if its start is, so candidates grow a character at a
 * time.  No length may take over a third of the room that is left, so on text
 * of long, rare words the rarest strings are the ones left out.
 */
static int
grow(struct lattice *l, struct cursor *cursors, const struct wordpiece *r, uint64_t min_count)
{
	size_t count = place_cursors(l, cursors, r),
	       room = CANDIDATES_BASE + count / PLACES_PER_CANDIDATE;
	size_t parents = 2, chars = 0x110000, longest = min_size(r->max_piece, LATTICE_PIECE_MAX);
	int rc = 0;

	for (size_t length = 1; length <= longest && count > 0 && rc == 0; length++) {
		size_t most = parents < count / chars ? parents * chars : count,
		       before = l->candidate_count;
		struct level level = {
		    calloc(most + most / 3 + 1, sizeof(*level.slots)), most + most / 3 + 1, length};

		if (level.slots == NULL)
			return -1;
		for (size_t first = 0; l->base != NULL && first < 2; first++)
			level.roots[first] = trie_descend(l->base,
			    first == r->marks_first ? marker_text(&r->marker) : span_of(""));
		count_level(l, &level, cursors, count);
		if (length > 1)
			min_count = count_to_fit(&level, min_count, room / 3);
		rc = keep_level(l, &level, cursors, &count, length == 1 ? 1 : min_count);
		free(level.slots);
		parents = l->candidate_count - before;
		if (length == 1)
			chars = max_size(parents, 1);
		else
			room -= min_size(room, parents);
	}
	return rc;
}

int
lattice_build(struct lattice *l, const struct word_counts *words, const struct wordpiece *r,
    uint64_t min_count, struct error *err)
{
	if (lay_out_words(l, words, r, err) < 0)
		return -1;

	struct cursor *cursors = calloc((size_t)l->starts[l->word_count] + 1, sizeof(*cursors));
	int rc = cursors == NULL ? -1 : grow(l, cursors, r, min_count);

	free(cursors);
	return rc < 0 ? error_memory(err) : 0;
}

void
lattice_spell_char(uint32_t cp, bool first, const struct wordpiece *r, struct buf *out)
{
	if (first == r->marks_first)
		buf_add(out, marker_text(&r->marker));
	utf8_add(out, cp);
}

void
lattice_spell(const struct lattice *l, size_t candidate, const struct wordpiece *r, struct buf *out)
{
	const struct candidate *c = &l->candidates[candidate];

	lattice_spell_char(l->chars[c->place], c->first, r, out);
	for (size_t i = 1; i < c->length; i++)
		utf8_add(out, l->chars[c->place + i]);
}

void
lattice_free(struct lattice *l)
{
	free(l->starts);
	free(l->counts);
	free(l->chars);
	free(l->longest);
	free(l->candidates);
}
