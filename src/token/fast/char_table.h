/*
 * What the stages do with each character, asked once and shared.
 * Most characters are treated the same way whatever stands beside them.
 */
#ifndef TOKEN_FAST_CHAR_TABLE_H
#define TOKEN_FAST_CHAR_TABLE_H

#include <pthread.h>
#include <stdatomic.h>

#include "token/stages/aligned.h"
#include "token/stages/tokens.h"

#define CHAR_TABLE_PAGE 256
#define CHAR_TEXT_BYTES 10

/* These are bits, so that those of a whole key can be gathered with OR. */
enum char_kind {
	KIND_UNSEEN = 0,
	KIND_IN_WORD = 1,   /* it adds its text, which may be empty, to the word that it is in */
	KIND_SEPARATOR = 2, /* it ends a word */
	KIND_ALONE = 4,     /* it is a word of its own, with the one token `id` */
	KIND_MIXED = 8,     /* its text is known, but the pre-tokenizer must see it */
	KIND_NONLOCAL = 16, /* its text depends on its neighbours, so the normalizer must see it */

	/* This may be added to one of the first four. */
	KIND_UNCHANGED = 32 /* its text is the character itself */
};

struct char_entry {
	char text[CHAR_TEXT_BYTES]; /* normalized */
	uint8_t len;
	_Atomic uint8_t kind; /* stored last, which publishes the rest */
	int32_t id;
};
_Static_assert(sizeof(struct char_entry) == 16, "an entry is copied with one vector move");

/* Zero it and initialize the lock before use. */
struct char_table {
	pthread_mutex_t lock; /* for learning; reading needs none */
	struct aligned_text scratch_text;
	struct tokens scratch_tokens;
	struct char_entry *_Atomic pages[0x110000 / CHAR_TABLE_PAGE];
};

struct keys;

/* This uses the buffers of k->stream, but not its normal text. */
const struct char_entry *char_table_learn(struct char_table *t, struct keys *k, uint32_t cp);

/* Return a character's entry and set its kind; NULL for want of memory. */
static inline const struct char_entry *
char_table_get(struct char_table *t, struct keys *k, uint32_t cp, unsigned *kind)
{
	const struct char_entry *page =
	    atomic_load_explicit(&t->pages[cp / CHAR_TABLE_PAGE], memory_order_acquire);
	const struct char_entry *entry = likely(page != NULL) ? &page[cp % CHAR_TABLE_PAGE] : NULL;

	if (likely(entry != NULL &&
		(*kind = atomic_load_explicit(&entry->kind, memory_order_acquire)) != KIND_UNSEEN))
		return entry;
	entry = char_table_learn(t, k, cp);
	*kind = entry != NULL ? entry->kind : KIND_UNSEEN;
	return entry;
}

void char_table_free(struct char_table *t);

#endif
