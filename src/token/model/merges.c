#include "token/model/merges.h"

#include "base/utf8.h"

#define PREFETCHED_AHEAD 16

/* About one bucket in a hundred is then full. */
#define MERGES_PER_BUCKET 3

static int
find_part(const struct vocab *v, struct span token, int32_t *id, struct error *err)
{
	if ((*id = vocab_find(v, token)) >= 0)
		return 0;
	return error_set(
	    err, "a merge needs the token \"%.*s\", which the vocabulary lacks", SPAN_SHOWN(token));
}

int
bpe_add_merge(
    struct bpe *b, const struct vocab *v, struct span left, struct span right, struct error *err)
{
	char joined[BPE_TOKEN_BYTES_MAX];
	struct bpe_merge merge;

	if (find_part(v, left, &merge.left, err) < 0 || find_part(v, right, &merge.right, err) < 0)
		return -1;
	right = span_from(right, min_size(right.len, b->prefix.len));
	if (left.len + right.len > sizeof(joined))
		return error_set(
		    err, "a merge makes a token of more than %zu bytes", sizeof(joined));
	memcpy(joined, left.data, left.len);
	memcpy(joined + left.len, right.data, right.len);
	if (find_part(v, (struct span){joined, left.len + right.len}, &merge.result, err) < 0)
		return -1;
	if (ARRAY_RESERVE(b->merges, b->merge_cap, b->merge_count + 1) < 0)
		return error_memory(err);
	b->merges[b->merge_count++] = merge;
	return 0;
}

static int
list_chars(struct bpe *b, const struct vocab *v)
{
	b->char_ids = pages_alloc_sparse(&b->char_memory, BPE_LISTED_CHARS * sizeof(*b->char_ids));
	for (size_t i = 0; b->char_ids != NULL && i < v->indexed; i++) {
		struct span text = vocab_entry_text(v, i);
		uint32_t cp = text.len > 0 && text.len < UTF8_BYTES_MAX ? utf8_at(text.data, 0) :
									  BPE_LISTED_CHARS;

		if (cp < BPE_LISTED_CHARS && utf8_size(cp) == text.len)
			b->char_ids[cp] = v->ids[i] + 1;
	}
	return b->char_ids == NULL ? -1 : 0;
}

/* The pair's way, or the empty one where it belongs.  The table is never full. */
static inline size_t
find_way(const struct bpe_table *t, uint64_t key, struct bpe_bucket **bucket)
{
	for (struct bpe_bucket *b = bpe_home(t, key);;
	     b = b + 1 < t->buckets + t->count ? b + 1 : t->buckets) {
		size_t used = 0;
		bool has_tag = false;

		for (size_t way = 0; way < BPE_WAYS; way++) {
			used += b->tags[way] != 0;
			has_tag |= b->tags[way] == (uint32_t)key;
		}
		*bucket = b;
		for (size_t way = 0; has_tag && way < BPE_WAYS; way++)
			if (b->tags[way] == (uint32_t)key &&
			    b->values[way] >> BPE_RANK_BITS == key >> 32)
				return way;
		if (used < BPE_WAYS)
			return used;
	}
}

uint32_t
bpe_rank(const struct bpe_table *t, uint64_t key)
{
	struct bpe_bucket *b;
	size_t way = find_way(t, key, &b);

	return b->tags[way] != 0 ? b->values[way] & BPE_NO_RANK : BPE_NO_RANK;
}

int
bpe_index(struct bpe *b, const struct vocab *v, bool lists_chars)
{
	struct bpe_table *t = &b->table;

	t->count = b->merge_count / MERGES_PER_BUCKET + 1;
	if ((t->buckets = pages_alloc(&b->memory, t->count * sizeof(*t->buckets))) == NULL)
		return -1;
	for (size_t rank = 0; rank < b->merge_count; rank++) {
		const struct bpe_merge *ahead =
		    &b->merges[min_size(rank + PREFETCHED_AHEAD, b->merge_count - 1)];
		uint64_t key = bpe_key(b->merges[rank].left, b->merges[rank].right);
		struct bpe_bucket *bucket;
		size_t way = find_way(t, key, &bucket);

		__builtin_prefetch(bpe_home(t, bpe_key(ahead->left, ahead->right)), 1);
		bucket->tags[way] = (uint32_t)key;
		bucket->values[way] = (uint32_t)(key >> 32 << BPE_RANK_BITS | rank);
	}
	return lists_chars ? list_chars(b, v) : 0;
}
