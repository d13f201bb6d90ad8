/* The second stage: text to words.  It is a list of steps, each of which splits every word further.
 */
#ifndef TOKEN_PRETOKENIZER_H
#define TOKEN_PRETOKENIZER_H

#include "token/aligned.h"
#include "token/normalize/chars.h"

#define PRETOKENIZER_STEPS_MAX 32

enum pretokenizer_kind {
	PRETOKENIZE_SPLIT,      /* at the characters of some classes */
	PRETOKENIZE_NFKC,       /* of each word, as TensorFlow.js has it */
	PRETOKENIZE_METASPACE,  /* spaces become `mark` */
	PRETOKENIZE_EXPRESSION, /* GPT-2's */
	PRETOKENIZE_BYTES,      /* each becomes a character */
	PRETOKENIZE_KIND_COUNT
};

/* What a split does with the characters that it matches, here "-" in "a--b". */
enum split_behavior {
	SPLIT_REMOVED,       /* a b */
	SPLIT_ISOLATED,      /* a - - b */
	SPLIT_CONTIGUOUS,    /* a -- b */
	SPLIT_WITH_PREVIOUS, /* a- - b */
	SPLIT_WITH_NEXT      /* a - -b */
};

/* As a tokenizer.json has them, and then NULL. */
extern const char *const split_behavior_names[];

/* Which words get a mark in front, if they have none. */
enum prefixing { PREFIX_NEVER, PREFIX_FIRST, PREFIX_ALWAYS };

struct pretokenizer_step {
	enum pretokenizer_kind kind;
	unsigned classes; /* of enum unicode_class */
	enum split_behavior behavior;

	uint32_t mark;
	enum prefixing prefix;
	bool splits; /* before each mark */
};

#define PRETOKENIZER_EXPRESSION \
	"'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+"

/* ByteLevel's add_prefix_space. */
#define PRETOKENIZER_PREFIX_SPACE \
	((struct pretokenizer_step){PRETOKENIZE_METASPACE, .mark = ' ', .prefix = PREFIX_ALWAYS})

/* A zeroed one leaves the text as one word. */
struct pretokenizer {
	struct pretokenizer_step steps[PRETOKENIZER_STEPS_MAX];
	size_t count;
};

/* Ranges of a text.  None is empty. */
struct words {
	const struct aligned_text *text;
	struct range *ranges;
	size_t count, cap;
};

/* One thread's buffers.  Zero them before use. */
struct pretokenizer_state {
	bool opens_text; /* no added token precedes the stretch that is being split */
	struct words in, out;
	struct aligned_text rewritten[2];
	struct aligned_text
	    *target; /* the one that the current step writes, if it changes the text */
	struct chars chars, decomposed;
	uint32_t *cluster;
	size_t cluster_cap;
};

/* What the steps do with a character, wherever it stands. */
enum char_role {
	CHAR_IN_WORD,   /* nothing: a text of such characters is one word, unchanged */
	CHAR_SEPARATOR, /* it ends a word, and is dropped */
	CHAR_ISOLATED,  /* it is split from both its neighbours */
	CHAR_CONTEXTUAL /* anything else */
};

/* Append a step; false if the list is full. */
bool pretokenizer_add(struct pretokenizer *p, struct pretokenizer_step step);

/*
 * Split a part of the text.  The result is valid until the next call with this
 * state, and is NULL for want of memory.
 */
const struct words *pretokenizer_run(const struct pretokenizer *p, struct pretokenizer_state *state,
    const struct aligned_text *text, struct range part);

enum char_role pretokenizer_role(const struct pretokenizer *p, uint32_t cp);

/* The first step of a kind, or NULL. */
const struct pretokenizer_step *pretokenizer_find(
    const struct pretokenizer *p, enum pretokenizer_kind kind);

/* Whether a step asks where in the text a word is, and so needs its sources. */
bool pretokenizer_needs_sources(const struct pretokenizer *p);

/* Whether a text's words are those of its parts, if it is cut before spaces that follow words. */
bool pretokenizer_splits_at_spaces(const struct pretokenizer *p);

void pretokenizer_state_free(struct pretokenizer_state *state);

#endif
