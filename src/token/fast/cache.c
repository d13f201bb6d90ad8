#include "token/fast/cache_table.h"

#include <assert.h>

/* In the arena: this, the ids, a long key's text, and if detailed, three bytes for each token. */
struct entry {
	uint8_t len, count, words, unused;
};
_Static_assert(CACHE_TEXT_BYTES <= UINT8_MAX, "a length or an offset fits a byte");

/* A long key's packed form is only a filter: its entry has the whole text. */
static struct cache_key
arena_key(const struct cache_query *q)
{
	uint64_t high = q->key.high % CACHE_IN_ARENA + CACHE_IN_ARENA;

	if (q->text.len <= CACHE_KEY_BYTES)
		return (struct cache_key){q->key.low, high};
	return (struct cache_key){
	    q->key.low, (high ^ load64(q->text.data + q->text.len - 8) >> 8) | CACHE_LONG};
}

static int
emit_entry(const struct entry *entry, uint32_t at, struct tokens *out)
{
	const int32_t *ids = (const void *)(entry + 1);
	const uint8_t *detail = (const uint8_t *)(ids + entry->count) + entry->len;

	if (tokens_reserve(out, entry->count) < 0)
		return -1;
	copy_sixteens(out->ids + out->count, ids, entry->count * sizeof(*ids));
	for (size_t i = 0; out->detailed && i < entry->count; i++, detail += 3) {
		out->offsets[out->count + i] = (struct range){at + detail[0], at + detail[1]};
		out->words[out->count + i] = out->word_count + detail[2];
	}
	out->count += entry->count;
	out->word_count += entry->words;
	return 1;
}

static bool
entry_matches(const struct entry *entry, struct span text)
{
	const char *stored = (const char *)(entry + 1) + entry->count * sizeof(int32_t);

	return text.len <= CACHE_KEY_BYTES || span_equal(text, (struct span){stored, entry->len});
}

int
cache_get(const struct cache *c, const struct cache_query *q, struct tokens *out)
{
	struct cache_key in_arena = arena_key(q);

	for (size_t way = 0; way < CACHE_WAYS; way++) {
		const struct cache_slot *slot = cache_way(&c->slots, q->home, way);
		uint64_t low = atomic_load_explicit(&slot->low, memory_order_acquire);

		if (low == 0)
			break;
		if (low != q->key.low)
			continue;
		if (cache_holds(slot, q->key)) {
			if (tokens_reserve(out, CACHE_EMIT_ROOM) < 0)
				return -1;
			cache_emit(slot, q->at, out->detailed, out);
			return 1;
		}
		if (cache_holds(slot, in_arena)) {
			const struct entry *entry = (const void *)(c->arena + slot->ids[0]);

			if (entry_matches(entry, q->text))
				return emit_entry(entry, q->at, out);
		}
	}
	return 0;
}

static void
fill_slot(
    struct cache_slot *slot, const struct cache_query *q, const struct tokens *t, size_t first)
{
	slot->count = (uint8_t)(t->count - first);
	memcpy(
	    slot->ids, t->ids + first, sizeof(slot->ids)); /* the tokens have room past their end */
	for (size_t i = 0; t->detailed && i < slot->count; i++) {
		struct range bytes = t->offsets[first + i];

		assert(bytes.start >= q->at && bytes.end <= q->at + q->text.len);
		slot->offsets[i] = (uint8_t)((bytes.start - q->at) * 16 + bytes.end - q->at);
	}
	cache_publish(slot, q->key);
}

/* Readers copy ids sixteen bytes at a time, and must not reach into another thread's entry. */
static size_t
entry_size(struct entry entry, bool detailed)
{
	size_t ids = entry.count * sizeof(int32_t),
	       size = ids + entry.len + (detailed ? 3U * entry.count : 0);

	return sizeof(entry) + max_size((size + 3) / 4 * 4, (ids + 15) / 16 * 16);
}

static void
fill_entry(struct entry *entry, const struct cache_query *q, const struct tokens *t, size_t first,
    int32_t first_word)
{
	int32_t *ids = (void *)(entry + 1);
	uint8_t *detail = (uint8_t *)(ids + entry->count) + entry->len;

	copy_sixteens(ids, t->ids + first, entry->count * sizeof(*ids));
	memcpy(ids + entry->count, q->text.data, entry->len);
	for (size_t i = first; t->detailed && i < t->count; i++) {
		*detail++ = (uint8_t)(t->offsets[i].start - q->at);
		*detail++ = (uint8_t)(t->offsets[i].end - q->at);
		*detail++ = (uint8_t)(t->words[i] - first_word);
	}
}

void
cache_put(struct cache *c, const struct cache_query *q, const struct tokens *t, size_t first,
    int32_t first_word)
{
	size_t count = t->count - first,
	       words = t->detailed ? (size_t)(t->word_count - first_word) : 1;
	bool is_short = q->text.len <= CACHE_KEY_BYTES;
	struct cache_slot *slot;

	if (q->text.len > CACHE_TEXT_BYTES || count > UINT8_MAX || words > UINT8_MAX)
		return;
	c->unreported++;
	if (is_short && count <= CACHE_SLOT_IDS && words == 1) {
		if ((slot = cache_claim(&c->slots, q->home)) != NULL)
			fill_slot(slot, q, t, first);
		return;
	}

	struct entry header = {
	    (uint8_t)(is_short ? 0 : q->text.len), (uint8_t)count, (uint8_t)words, 0};
	size_t size = entry_size(header, t->detailed);

	if (!cache_reserve_arena(c, size) || (slot = cache_claim(&c->slots, q->home)) == NULL)
		return;

	struct entry *entry = (void *)(c->arena + c->arena_at);

	*entry = header;
	fill_entry(entry, q, t, first, first_word);
	slot->ids[0] = (int32_t)c->arena_at;
	c->arena_at += size;
	cache_publish(slot, arena_key(q));
}
