#include "token/fast/char_table.h"

#include <stdlib.h>

#include "token/fast/keys.h"

/* Classify the normalized character: separator, isolated, or part of a word. */
static enum char_kind
classify(const struct steps *p, struct span normal)
{
	size_t counts[CHAR_CONTEXTUAL + 1] = {0}, chars = 0;
	bool bounded = true; /* no word can reach across either end */

	for (size_t at = 0; at < normal.len; chars++) {
		enum char_role role = pretokenizer_role(p, utf8_next(normal.data, &at));

		counts[role]++;
		if (chars == 0 || at == normal.len)
			bounded &= role == CHAR_SEPARATOR || role == CHAR_ISOLATED;
	}
	if (counts[CHAR_IN_WORD] == chars)
		return KIND_IN_WORD;
	if (counts[CHAR_SEPARATOR] == chars)
		return KIND_SEPARATOR;
	return bounded ? KIND_ALONE : KIND_MIXED;
}

/* Set the id of a character that stands alone, if it makes one word of one token. */
static int
find_id(struct char_table *t, struct keys *k, struct char_entry *entry, enum char_kind *kind)
{
	struct range all = {0, (uint32_t)t->scratch_text.text.len};
	const struct words *words =
	    pretokenizer_run(k->stream.steps, &k->stream.pretokenizer, &t->scratch_text, all);

	t->scratch_tokens.count = 0;
	if (words == NULL ||
	    (words->count == 1 &&
		k->splitter.split_word(k,
		    span_range(buf_span(&words->text->text), words->ranges[0]),
		    &t->scratch_tokens) < 0))
		return -1;
	if (t->scratch_tokens.count == 1)
		entry->id = t->scratch_tokens.ids[0];
	else
		*kind = KIND_MIXED;
	return 0;
}

static int
describe(struct char_table *t, struct keys *k, uint32_t cp, struct char_entry *entry)
{
	enum char_kind kind = KIND_NONLOCAL;
	bool local;

	aligned_clear(&t->scratch_text, false);
	if (normalizer_run_char(
		&k->model->normalizer, &k->stream.normalizer, cp, &t->scratch_text, &local) < 0)
		return -1;

	struct span normal = buf_span(&t->scratch_text.text);

	if (local && normal.len <= sizeof(entry->text)) {
		memcpy(entry->text, normal.data, normal.len);
		entry->len = (uint8_t)normal.len;
		kind = classify(&k->model->pretokenizer, normal);
	}
	if (kind == KIND_ALONE && find_id(t, k, entry, &kind) < 0)
		return -1;
	if (kind != KIND_NONLOCAL && normal.len == utf8_size(cp) && utf8_at(normal.data, 0) == cp)
		kind |= KIND_UNCHANGED;
	atomic_store_explicit(&entry->kind, (uint8_t)kind, memory_order_release);
	return 0;
}

const struct char_entry *
char_table_learn(struct char_table *t, struct keys *k, uint32_t cp)
{
	pthread_mutex_lock(&t->lock);

	struct char_entry *page = t->pages[cp / CHAR_TABLE_PAGE], *entry = NULL;

	if (page == NULL)
		t->pages[cp / CHAR_TABLE_PAGE] = page = calloc(CHAR_TABLE_PAGE, sizeof(*page));
	if (page != NULL)
		entry = &page[cp % CHAR_TABLE_PAGE];
	if (entry != NULL && entry->kind == KIND_UNSEEN && describe(t, k, cp, entry) < 0)
		entry = NULL;
	pthread_mutex_unlock(&t->lock);
	return entry;
}

void
char_table_free(struct char_table *t)
{
	for (size_t i = 0; i < COUNT_OF(t->pages); i++)
		if (t->pages[i] != NULL)
			free(t->pages[i]);
	aligned_free(&t->scratch_text);
	tokens_free(&t->scratch_tokens);
}
