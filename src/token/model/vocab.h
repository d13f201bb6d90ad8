/* Tokens and their ids.  A zeroed vocabulary is empty. */
#ifndef TOKEN_MODEL_VOCAB_H
#define TOKEN_MODEL_VOCAB_H

#include "base/image.h"

#define VOCAB_ID_MAX ((1 << 24) - 1)

/* No longer piece is looked for, which bounds the work at each place in a word. */
#define PIECE_BYTES_MAX 1024

struct vocab {
	/* The entries, in the order added. */
	struct buf text;
	uint32_t *starts; /* in text; there is one more than there are entries */
	int32_t *ids;
	size_t count, start_cap, cap;

	uint32_t *entry_of;      /* by id: the entry's index plus one, or 0 */
	size_t shared_ids;       /* how many entries were given an id that another already had */
	size_t id_limit, id_cap; /* every id is below id_limit */

	/* Hash chains of entry indexes plus one: the quickest index to build. */
	uint32_t *heads, *next;
	unsigned shift;
	size_t indexed; /* how many entries the chains hold */
	size_t longest; /* of those, in bytes */
	struct pages chains;

	bool is_borrowed; /* from an image, so the arrays are copied before they grow */
};

/* Set room aside for about `count` entries of `bytes` in all, to save copying. */
int vocab_reserve(struct vocab *v, size_t count, size_t bytes, struct error *err);

/*
 * Copy a token, which is valid UTF-8 and followed by BUF_SLACK readable bytes.
 * An id's latest spelling wins.
 */
int vocab_add(struct vocab *v, struct span token, size_t id, struct error *err);

/*
 * Build the index, once.  Entries added later have a spelling, but WordPiece
 * does not find them: they belong to added tokens.
 */
int vocab_index(struct vocab *v, struct error *err);

/* The token's id, or -1.  Of duplicates, the last wins. */
int32_t vocab_find(const struct vocab *v, struct span token);

/* The same for some tokens, each followed by BUF_SLACK readable bytes.  Their loads overlap. */
#define VOCAB_FOUND_AT_ONCE 96
void vocab_find_each(const struct vocab *v, const struct span *tokens, size_t count, int32_t *ids);

/* How many different tokens the index holds. */
size_t vocab_count_distinct(const struct vocab *v);

static inline struct span
vocab_entry_text(const struct vocab *v, size_t entry)
{
	return (struct span){
	    v->text.data + v->starts[entry], v->starts[entry + 1] - v->starts[entry]};
}

static inline bool
vocab_has(const struct vocab *v, uint64_t id)
{
	return id < v->id_limit && v->entry_of[id] != 0;
}

/* The spelling of an id that vocab_has. */
static inline struct span
vocab_token(const struct vocab *v, int32_t id)
{
	return vocab_entry_text(v, v->entry_of[id] - 1);
}

/* Whether some token has this id, and has not lost it to a later duplicate. */
static inline bool
vocab_uses(const struct vocab *v, uint64_t id)
{
	return vocab_has(v, id) && vocab_find(v, vocab_token(v, (int32_t)id)) == (int32_t)id;
}

/* Whether over a fifth of the ordinary entries with letters have a capital. */
bool vocab_looks_cased(const struct vocab *v);

/* What a vocabulary points to, with room for so many more entries.  The struct must precede it. */
void vocab_image(struct image *im, struct vocab *v, size_t count, size_t bytes);

void vocab_free(struct vocab *v);

#endif
