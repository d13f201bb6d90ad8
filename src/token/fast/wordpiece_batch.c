#include "token/fast/wordpiece_batch.h"

#include <stdlib.h>

#include "base/counters.h"
#include "token/fast/piece_index.h"

static bool
may_open_token(const struct added_matcher *m, const struct char_entry *entry)
{
	for (size_t i = 0; m->active && i < entry->len; i++)
		if (m->openings.is_first[(uint8_t)entry->text[i]])
			return true;
	return false;
}

/* CODE_UNSEEN if the character makes several letters. */
static uint32_t
code_of(const struct model *m, const struct char_entry *entry, unsigned kind)
{
	size_t len = 0;

	if (kind & KIND_IN_WORD) {
		uint32_t cp = utf8_next(entry->text, &len);

		return entry->len == 0 ? CODE_DROPPED :
		    len == entry->len  ? CODE_LETTER | cp :
					 CODE_UNSEEN;
	}
	if (!(kind & (KIND_SEPARATOR | KIND_ALONE)) || may_open_token(&m->added.normalized, entry))
		return CODE_HAS_ID | CODE_UNSPELLED;
	return kind & KIND_ALONE ? CODE_HAS_ID | (uint32_t)entry->id : CODE_SEPARATOR;
}

static inline void
add_code(struct wordpiece_batch *b, uint32_t code, const uint16_t *start)
{
	b->codes[b->code_count] = code;
	b->sources[b->code_count] = start[0] | (uint32_t)start[1] << 16;
	b->code_count += code != CODE_UNSEEN && code != CODE_DROPPED;
}

int
wordpiece_spell(struct wordpiece_batch *b, const uint16_t *starts, size_t count)
{
	struct keys *k = &b->engine->keys;

	for (size_t i = 0; i < count; i++) {
		uint32_t cp = utf8_at(b->text, starts[i]),
			 code = b->codes_by_char[min_size(cp, CODED_CHARS - 1)];

		if (unlikely(code == CODE_UNSEEN)) {
			unsigned kind;
			const struct char_entry *entry =
			    char_table_get(&k->plan->chars, k, cp, &kind);

			if (entry == NULL)
				return -1;
			code = code_of(k->model, entry, kind);
			for (size_t at = 0; code == CODE_UNSEEN && at < entry->len;)
				add_code(b, CODE_LETTER | utf8_next(entry->text, &at), starts + i);
			if (code == (CODE_HAS_ID | CODE_UNSPELLED))
				b->has_unspelled = true;
			else if (cp < CODED_CHARS - 1)
				b->codes_by_char[cp] = code;
		}
		add_code(b, code, starts + i);
	}
	return 0;
}

void
wordpiece_give_up(struct wordpiece_batch *b, size_t at)
{
	for (; (b->codes[at - 1] & CODE_LETTER) != 0; at--)
		b->codes[at] = CODE_LETTER;
	b->codes[at] = CODE_LETTER | CODE_HAS_ID | (uint32_t)b->engine->keys.model->unk_id;
}

/* Copy the new keys, and return their length. */
static size_t
gather_keys(const struct engine *e, char *text)
{
	size_t at = 0;

	for (size_t i = 0; i < e->misses.count; i++) {
		const struct rare_key *r = &e->rare[e->misses.items[i]];

		copy_short(text + at, e->text + r->start, r->len);
		at += r->len;
		text[at++] = ' ';
	}
	return at;
}

/* Leave a word unsplit, for keys.c, if an added token may start in it. */
static void
unspell_added_tokens(struct wordpiece_batch *b, const struct trie *tokens)
{
	for (size_t start = 1; start < b->code_count; start++) {
		if (likely((b->opens_token[0][b->codes[start] & 0xff] &
			       b->opens_token[1][b->codes[start + 1] & 0xff]) == 0))
			continue;

		uint64_t node = tokens->nodes[TRIE_ROOT];
		size_t slot = TRIE_ROOT, at = start;

		while ((b->codes[at] & CODE_LETTER) &&
		    trie_step(tokens, &slot, &node, b->codes[at] & CODE_VALUE)) {
			if (trie_value(node) >= 0 || !(b->codes[++at] & CODE_LETTER)) {
				b->codes[start] = CODE_HAS_ID | CODE_UNSPELLED;
				b->has_unspelled = true;
				break;
			}
		}
	}
}

/* Add words and offsets to the ids that each key has been given. */
static int
scatter_details(const struct wordpiece_batch *b, struct engine *e)
{
	for (size_t i = 0, key_start = 0; i < e->misses.count; i++) {
		struct rare_key *r = &e->rare[e->misses.items[i]];
		size_t first = (size_t)((const uint32_t *)r->ids - b->codes);
		int32_t *words = engine_store_ids(e, r, r->ids, r->count), word = 0;

		if (words == NULL)
			return KEYS_NEED_WHOLE;

		uint16_t *offsets = (uint16_t *)(words + r->count);

		for (size_t k = first, end = first + r->count; k < end;
		     word += (int32_t)b->ends_word[k++]) {
			*words++ = word;
			*offsets++ = (uint16_t)(b->sources[k] - key_start);
			*offsets++ = (uint16_t)((b->last_sources[k] >> 16) - key_start);
		}
		r->word_count = word;
		key_start += r->len + 1U;
	}
	return 0;
}

static void
list_unspelled(struct engine *e)
{
	for (size_t i = 0; i < e->misses.count; i++) {
		const struct rare_key *r = &e->rare[e->misses.items[i]];
		bool is_unspelled = false;

		for (size_t k = 0; k < r->count; k++)
			is_unspelled |= r->ids[k] == CODE_UNSPELLED;
		e->unsplit.items[e->unsplit.count] = e->misses.items[i];
		e->unsplit.count += is_unspelled;
	}
}

/* If a token's second character is no letter, any code may follow its first. */
static void
list_added_tokens(struct wordpiece_batch *b, const struct model *m)
{
	for (size_t i = 0; i < m->added.contents.count; i++) {
		struct span pattern = added_pattern(&m->added, &m->vocab, i);
		size_t second = 0;

		if (!m->added.tokens[i].normalized || pattern.len == 0)
			continue;
		b->opens_token[0][utf8_next(pattern.data, &second) & 0xff] = 1;
		if (second < pattern.len &&
		    pretokenizer_role(&m->pretokenizer, utf8_at(pattern.data, second)) ==
			CHAR_IN_WORD)
			b->opens_token[1][utf8_at(pattern.data, second) & 0xff] = 1;
		else
			memset(b->opens_token[1], 1, sizeof(b->opens_token[1]));
	}
}

static struct wordpiece_batch *
new_batch(struct engine *e)
{
	struct wordpiece_batch *b = e->family_state =
	    pages_alloc_sparse(&e->family_memory, sizeof(*b));

	if (b == NULL)
		return NULL;
	pages_touch(b->codes_by_char, sizeof(b->codes_by_char));
	b->engine = e;
	b->first_piece = piece_index_root(e->keys.plan, true);
	b->later_piece = piece_index_root(e->keys.plan, false);
	b->codes_by_char[' '] = CODE_HAS_ID | CODE_KEY_END;
	b->codes[0] = CODE_SEPARATOR;
	list_added_tokens(b, e->keys.model);
	return b;
}

int
wordpiece_split_misses(struct engine *e)
{
	const struct added_matcher *added = &e->keys.model->added.normalized;
	struct wordpiece_batch *b = e->family_state != NULL ? e->family_state : new_batch(e);

	if (b == NULL)
		return -1;
	b->code_count = 1;
	b->has_unspelled = false;
	if (e->kernel->spell_keys(b, gather_keys(e, b->text)) < 0)
		return -1;
	if (added->active)
		unspell_added_tokens(b, &added->trie);
	e->kernel->match_pieces(b);
	e->kernel->scatter_ids(b);

	int rc = e->detailed ? scatter_details(b, e) : 0;

	e->unsplit.count = 0;
	if (rc == 0 && b->has_unspelled)
		list_unspelled(e);
	counters_add(COUNTER_BATCHED, e->misses.count - e->unsplit.count);
	return rc;
}
