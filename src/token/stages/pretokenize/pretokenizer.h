/* The second stage: text to words.  Each of its steps splits every word further. */
#ifndef TOKEN_STAGES_PRETOKENIZER_H
#define TOKEN_STAGES_PRETOKENIZER_H

#include "token/model/step.h"
#include "token/stages/aligned.h"
#include "token/stages/normalize/chars.h"

extern const struct stage stage_pretokenizer;

/* What a split does with the characters that it matches, here "-" in "a--b". */
enum split_behavior {
	SPLIT_REMOVED,       /* a b */
	SPLIT_ISOLATED,      /* a - - b */
	SPLIT_CONTIGUOUS,    /* a -- b */
	SPLIT_WITH_PREVIOUS, /* a- - b */
	SPLIT_WITH_NEXT      /* a - -b */
};

/* Which words get a mark in front, if they have none. */
enum prefixing { PREFIX_NEVER, PREFIX_FIRST, PREFIX_ALWAYS };

/* Ranges of a text.  None is empty. */
struct words {
	const struct aligned_text *text;
	struct range *ranges;
	size_t count, cap;
};

/* One thread's buffers.  Zero them before use. */
struct pretokenizer_state {
	bool opens_text; /* no added token or cut precedes the text, which has its sources */
	struct regex_state regex;
	struct words in, out;
	struct aligned_text rewritten[2], prefixed;

	/* The one that the current step writes, if it changes the text. */
	struct aligned_text *target;
	struct chars chars, decomposed;
	uint32_t *cluster;
	size_t cluster_cap;
};

/*
 * Split a part of the text.  The result is valid until the next call with this
 * state, and is NULL for want of memory or with a problem in state->regex.
 */
const struct words *pretokenizer_run(const struct steps *p, struct pretokenizer_state *state,
    const struct aligned_text *text, struct range part);

/* Add a Split step that makes a word of each match, and keeps or drops what lies between. */
int pretokenizer_add_split(
    struct steps *p, const char *expression, bool drops_rest, struct error *err);

enum char_role pretokenizer_role(const struct steps *p, uint32_t cp);

void pretokenizer_state_free(struct pretokenizer_state *state);

/* Metaspace's settings, which its decoder shares. */
extern const char *const metaspace_schemes[];
int metaspace_prepare(struct steps *steps, struct span json, struct error *err);
#define METASPACE_PARAMETERS                                                             \
	{STEP("replacement", CHAR, mark)},                                               \
	{                                                                                \
		STEP("prepend_scheme", CHOICE, scheme), PREFIX_ALWAYS, metaspace_schemes \
	}

#endif
