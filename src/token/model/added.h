/* Added tokens: strings, such as [MASK], that are matched before any splitting. */
#ifndef TOKEN_MODEL_ADDED_H
#define TOKEN_MODEL_ADDED_H

#include "base/record.h"
#include "base/simd/simd.h"
#include "base/strset.h"
#include "token/model/trie.h"
#include "token/model/vocab.h"

#define ADDED_BYTES_MAX 1024

struct added_token {
	int32_t id;
	bool special, normalized, single_word, lstrip, rstrip;
};

/* The tokens that are looked for in the original text, or those in the normalized text. */
struct added_matcher {
	struct trie trie; /* its values index `tokens` */
	struct openings openings;
	bool active; /* some token here can match */
};

/* A zeroed one has no tokens. */
struct added {
	struct strset contents;
	struct added_token *tokens; /* numbered as `contents` */
	size_t cap;
	size_t next_id;     /* for a token that the vocabulary lacks; 0 until one comes */
	bool split_special; /* special tokens are plain text, except in a cell's typed parts */

	/* A typed region spells a special token that is matched after normalizing. */
	bool typed_is_normalized;

	/* Set by added_finish. */
	struct added_matcher raw, normalized;
	size_t first_entry; /* the vocabulary's entries from here on are the tokens' patterns */
	bool takes_spaces;  /* a match in normalized text may include white space */
};

/* Add a token or replace its flags.  Its id is the vocabulary's, or the next that is free. */
int added_put(struct added *a, const struct vocab *v, struct span content, struct added_token flags,
    struct error *err);

/* The token with that content, or NULL. */
struct added_token *added_find(const struct added *a, struct span content);

/*
 * Note what the typed parts of texts will be, and say whether they spell a special token.  A token
 * in brackets that they spell becomes special, since DeepSeek does not mark its roles so.
 */
bool added_expect_typed(struct added *a, struct span typed, bool has_normalizer);

/* The same for a chat template, which may spell any special token, and makes no other special. */
void added_expect_any_typed(struct added *a, bool has_normalizer);

/* What token i is matched as: its content, normalized if it asks for that. */
static inline struct span
added_pattern(const struct added *a, const struct vocab *v, size_t i)
{
	return vocab_entry_text(v, a->first_entry + i);
}

static inline bool
added_has_id(const struct added *a, const struct vocab *v, int32_t id)
{
	return v->entry_of[id] > a->first_entry;
}

/* An id's token as the model's file spells it.  vocab_token gives an added one normalized. */
static inline struct span
added_original(const struct added *a, const struct vocab *v, int32_t id)
{
	return added_has_id(a, v, id) ?
	    strset_get(&a->contents, v->entry_of[id] - 1 - a->first_entry) :
	    vocab_token(v, id);
}

void added_free(struct added *a);

#endif
