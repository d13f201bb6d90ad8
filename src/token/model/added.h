/* Added tokens: strings, such as [MASK], that are matched before any splitting. */
#ifndef TOKEN_ADDED_H
#define TOKEN_ADDED_H

#include "base/record.h"
#include "base/strset.h"
#include "token/fast/kernel.h"
#include "token/model/trie.h"
#include "token/model/vocab.h"
#include "token/stages/normalize/normalizer.h"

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
	bool
	    typed_is_normalized; /* those spell a special token that is matched after normalizing */

	/* Set by added_finish. */
	struct added_matcher raw, normalized;
	size_t first_entry; /* of the vocabulary, from which it holds each token's pattern */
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

/* Build the matchers, and give v the spelling of each token. */
int added_finish(struct added *a, const struct steps *n, struct vocab *v, struct error *err);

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

/* The sorts of cut that the normalized tokens allow, given their open endings. */
unsigned added_cuts(const struct added *a, const struct vocab *v);

/* Set the first five members, and the next three for a cell with typed parts.  Zero the rest. */
struct added_search {
	const struct added *added;
	const struct vocab *vocab;
	const struct added_matcher *matcher;
	const struct kernel *kernel; /* NULL on the reference path */
	struct span text;

	const struct cell *cell;
	size_t origin;               /* where in its text this one starts, or came from */
	const struct range *sources; /* of each byte, if this text is normalized */

	size_t cursor, done;
};

/* The ordinary text up to the next match, and that match unless id is -1. */
struct added_step {
	struct range before, match;
	int32_t id;
};

/* Matches are leftmost and longest.  The step with id -1 is the last. */
struct added_step added_next(struct added_search *s);

/*
 * Where the first pattern starts, even if its token's flags would reject it; or the text's length.
 */
size_t added_find_pattern(struct added_search *s);

void added_free(struct added *a);

#endif
