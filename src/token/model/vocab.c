#include "token/model/vocab.h"

#include <assert.h>
#include <stdlib.h>

#include "base/bits.h"

/* Room for the usual added tokens. */
#define SPARE_ENTRIES 16

static void *
copy_of(const void *array, size_t size)
{
	void *copy = malloc(size + BUF_SLACK);

	return copy != NULL ? memcpy(copy, array, size) : NULL;
}

static int
stop_borrowing(struct vocab *v)
{
	v->is_borrowed = false;
	v->text.data = copy_of(v->text.data, v->text.cap);
	v->starts = copy_of(v->starts, v->start_cap * sizeof(*v->starts));
	v->ids = copy_of(v->ids, v->cap * sizeof(*v->ids));
	v->entry_of = copy_of(v->entry_of, v->id_cap * sizeof(*v->entry_of));
	return v->text.data == NULL || v->starts == NULL || v->ids == NULL || v->entry_of == NULL ?
	    -1 :
	    0;
}

static ALWAYS_INLINE int
make_room(struct vocab *v, size_t count, size_t bytes, size_t id_limit)
{
	if (unlikely(v->is_borrowed) &&
	    (v->text.len + bytes >= v->text.cap || v->count + count > v->cap ||
		id_limit > v->id_cap) &&
	    stop_borrowing(v) < 0)
		return -1;
	if (buf_room(&v->text, bytes) == NULL ||
	    ARRAY_RESERVE(v->starts, v->start_cap, v->count + count + 1) < 0 ||
	    ARRAY_RESERVE(v->ids, v->cap, v->count + count) < 0)
		return -1;
	return ARRAY_RESERVE(v->entry_of, v->id_cap, id_limit);
}

int
vocab_reserve(struct vocab *v, size_t count, size_t bytes, struct error *err)
{
	count = min_size(count, VOCAB_ID_MAX) + SPARE_ENTRIES;
	if (make_room(v, count, bytes, count) < 0)
		return error_memory(err);
	pages_touch(v->text.data, bytes);
	pages_touch(v->starts, count * sizeof(*v->starts));
	pages_touch(v->ids, count * sizeof(*v->ids));
	pages_touch(v->entry_of, count * sizeof(*v->entry_of));
	return 0;
}

int
vocab_add(struct vocab *v, struct span token, size_t id, struct error *err)
{
	if (id > VOCAB_ID_MAX)
		return error_set(err, "the id of \"%.*s\" is above the limit of %d",
		    SPAN_SHOWN(token), VOCAB_ID_MAX);
	if (make_room(v, 1, token.len, id + 1) < 0)
		return error_memory(err);

	char *to = v->text.data + v->text.len;

	copy_sixteens(to, token.data, token.len);
	v->starts[v->count] = (uint32_t)v->text.len;
	v->text.len += token.len;
	v->ids[v->count++] = (int32_t)id;
	v->starts[v->count] = (uint32_t)v->text.len;
	v->shared_ids += v->indexed == 0 && vocab_has(v, id);
	for (; v->id_limit < id; v->id_limit++)
		v->entry_of[v->id_limit] = 0;
	v->id_limit = max_size(v->id_limit, id + 1);
	v->entry_of[id] = (uint32_t)v->count;
	return 0;
}

static inline uint64_t
hash_more(uint64_t hash, struct sixteen s)
{
	return (hash ^ hash >> 32 ^ s.low) * MIX_A + s.high * MIX_B;
}

/* For a token with slack after it. */
static inline uint32_t
chain_of(const struct vocab *v, struct span token)
{
	uint64_t hash = hash_more(0, load_sixteen(token.data, token.len));

	for (size_t at = 16; unlikely(at < token.len); at += 16)
		hash = hash_more(hash, load_sixteen(token.data + at, token.len - at));
	return (uint32_t)(hash >> v->shift);
}

int
vocab_index(struct vocab *v, struct error *err)
{
	unsigned bits = 4;

	while (((size_t)1 << bits) < v->count)
		bits++;
	v->heads = pages_alloc(&v->chains, (((size_t)1 << bits) + v->count) * sizeof(*v->heads));
	if (v->heads == NULL)
		return error_memory(err);
	v->next = v->heads + ((size_t)1 << bits);
	v->shift = 64 - bits;
	v->indexed = v->count;
	for (size_t i = 0; i < v->count; i++) {
		struct span token = vocab_entry_text(v, i);

		v->next[i] = chain_of(v, token);
		v->longest = max_size(v->longest, token.len);
	}
	/* Hash in a separate pass, so that the cache misses in `heads` overlap. */
	for (size_t i = 0; i < v->count; i++) {
		uint32_t *head = &v->heads[v->next[i]];

		v->next[i] = *head;
		*head = (uint32_t)i + 1;
	}
	return 0;
}

/* The first sixteen bytes, padded with zeros, without reading past the text. */
static inline struct sixteen
opening_of(struct span text)
{
	const uint8_t *p = (const uint8_t *)text.data;
	size_t len = min_size(text.len, 16);
	uint64_t low = 0;

	if (len > 8)
		return (struct sixteen){load64(p), load64(p + len - 8) >> 8 * (16 - len)};
	if (len >= 4)
		low = load32(p) | (uint64_t)load32(p + len - 4) << 8 * (len - 4);
	else if (len > 0)
		low = p[0] | (uint64_t)p[len / 2] << 8 * (len / 2) |
		    (uint64_t)p[len - 1] << 8 * (len - 1);
	return (struct sixteen){low, 0};
}

static inline bool
is_entry(const struct vocab *v, size_t index, struct span token, struct sixteen opening)
{
	struct span entry = vocab_entry_text(v, index);
	struct sixteen s = load_sixteen(entry.data, entry.len);
	bool same =
	    ((s.low ^ opening.low) | (s.high ^ opening.high) | (entry.len ^ token.len)) == 0;

	return unlikely(same & (token.len > 16)) ? span_equal(entry, token) : same;
}

/* The index of the token's last entry, plus one; or 0. */
static uint32_t
find_entry(const struct vocab *v, struct span token)
{
	struct sixteen opening = opening_of(token);
	uint64_t hash = hash_more(0, opening);

	for (size_t at = 16; at < token.len; at += 16)
		hash = hash_more(hash, opening_of(span_from(token, at)));
	for (uint32_t found = v->heads[hash >> v->shift]; found != 0; found = v->next[found - 1]) {
		if (is_entry(v, found - 1, token, opening))
			return found;
	}
	return 0;
}

int32_t
vocab_find(const struct vocab *v, struct span token)
{
	uint32_t found = token.len <= v->longest ? find_entry(v, token) : 0;

	return found != 0 ? v->ids[found - 1] : -1;
}

/* Each round tries the next entry of every chain that is still open. */
void
vocab_find_each(const struct vocab *v, const struct span *tokens, size_t count, int32_t *ids)
{
	uint32_t entries[VOCAB_FOUND_AT_ONCE], open[VOCAB_FOUND_AT_ONCE];
	size_t left = 0;

	assert(count <= VOCAB_FOUND_AT_ONCE);
	for (size_t i = 0; i < count; i++) {
		entries[i] = chain_of(v, tokens[i]);
		__builtin_prefetch(&v->heads[entries[i]]);
	}
	for (uint32_t i = 0; i < count; i++) {
		ids[i] = -1;
		entries[i] = v->heads[entries[i]];
		__builtin_prefetch(&v->starts[entries[i]]);
		open[left] = i;
		left += entries[i] != 0;
	}
	while ((count = left) > 0) {
		for (size_t k = 0; k < count; k++) {
			size_t entry = entries[open[k]] - 1;

			__builtin_prefetch(v->text.data + v->starts[entry]);
			__builtin_prefetch(&v->ids[entry]);
			__builtin_prefetch(&v->next[entry]);
		}
		for (size_t k = left = 0; k < count; k++) {
			uint32_t i = open[k], entry = entries[i] - 1;
			bool found = is_entry(
			    v, entry, tokens[i], load_sixteen(tokens[i].data, tokens[i].len));

			ids[i] = v->ids[entry] | ((int32_t)found - 1);
			entries[i] = v->next[entry];
			__builtin_prefetch(&v->starts[entries[i]]);
			open[left] = i;
			left += !found & (entries[i] != 0);
		}
	}
}

/* An entry's chain goes on to the earlier ones. */
size_t
vocab_count_distinct(const struct vocab *v)
{
	size_t count = 0;

	for (size_t i = 0; i < v->indexed; i++) {
		struct span token = vocab_entry_text(v, i);
		struct sixteen opening = load_sixteen(token.data, token.len);
		uint32_t earlier = v->next[i];

		while (earlier != 0 && !is_entry(v, earlier - 1, token, opening))
			earlier = v->next[earlier - 1];
		count += earlier == 0;
	}
	return count;
}

/* The top bit of each byte that is a capital letter. */
static uint64_t
capitals(uint64_t word)
{
	uint64_t low = word & EACH_BYTE(0x7f);

	return (low + EACH_BYTE(0x80 - 'A')) & ~(low + EACH_BYTE(0x7f - 'Z')) & ~word &
	    EACH_BYTE(0x80);
}

bool
vocab_looks_cased(const struct vocab *v)
{
	size_t lettered = 0, capitalized = 0, capitals_at_most = 0;

	for (size_t at = 0; at < v->text.len; at += 8)
		capitals_at_most +=
		    capitals(load_sixteen(v->text.data + at, v->text.len - at).low) != 0 ? 8 : 0;
	/* Most uncased vocabularies have so few capitals that this soon stops. */
	for (size_t i = 0; i < v->indexed && lettered < 5 * capitals_at_most; i++) {
		struct span token = vocab_entry_text(v, i);
		uint64_t letter = 0, capital = 0;

		if (token.len == 0 || token.data[0] == '[' || token.data[0] == '<')
			continue;
		for (size_t at = 0; at < token.len; at += 16) {
			struct sixteen s = load_sixteen(token.data + at, token.len - at);

			capital |= capitals(s.low) | capitals(s.high);
			letter |= capitals(s.low & ~EACH_BYTE(0x20)) |
			    capitals(s.high & ~EACH_BYTE(0x20));
		}
		lettered += letter != 0;
		capitalized += capital != 0;
	}
	return 5 * capitalized > lettered;
}

void
vocab_image(struct image *im, struct vocab *v, size_t count, size_t bytes)
{
	size_t head_count = (size_t)1 << (64 - v->shift);

	count += SPARE_ENTRIES;
	bytes += PIECE_BYTES_MAX;
	image_borrow(im, &v->text.data, v->text.len, bytes);
	image_borrow(
	    im, &v->starts, (v->count + 1) * sizeof(*v->starts), count * sizeof(*v->starts));
	image_borrow(im, &v->ids, v->count * sizeof(*v->ids), count * sizeof(*v->ids));
	image_borrow(
	    im, &v->entry_of, v->id_limit * sizeof(*v->entry_of), count * sizeof(*v->entry_of));
	image_pages(im, &v->heads, (head_count + v->indexed) * sizeof(*v->heads), &v->chains);
	if (!image_is_read(im))
		return;
	v->next = v->heads + head_count;
	v->is_borrowed = true;
	v->text.cap = v->text.len + bytes;
	v->cap = v->count + count;
	v->start_cap = v->cap + 1;
	v->id_cap = v->id_limit + count;
}

void
vocab_free(struct vocab *v)
{
	pages_free(&v->chains);
	if (v->is_borrowed)
		return;
	buf_free(&v->text);
	free(v->starts);
	free(v->ids);
	free(v->entry_of);
}
