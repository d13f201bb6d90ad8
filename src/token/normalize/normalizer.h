/* The first stage: text to text, with each character's source.  It is a list of steps. */
#ifndef TOKEN_NORMALIZER_H
#define TOKEN_NORMALIZER_H

#include "token/aligned.h"
#include "token/normalize/chars.h"

#define NORMALIZER_STEPS_MAX 32

/* Steps that feed one another can multiply a text without bound, so it may grow only this much. */
#define NORMALIZER_GROWTH_MAX 1024

enum normalizer_kind {
	NORMALIZE_CLEAN,       /* BERT's: remove control characters, and make all white space ' ' */
	NORMALIZE_CLEAN_ASCII, /* the same, but white space beyond ASCII stays */
	NORMALIZE_REMOVE_NUL,  /* and U+FFFD */
	NORMALIZE_PAD_IDEOGRAPHS,
	NORMALIZE_PAD_ANDROID_IDEOGRAPHS,
	NORMALIZE_NFD,
	NORMALIZE_NFKD,
	NORMALIZE_NFC,
	NORMALIZE_NFKC,
	NORMALIZE_REMOVE_NONSPACING, /* BERT's accents: category Mn */
	NORMALIZE_REMOVE_ACCENTS,    /* all marks */
	NORMALIZE_LOWERCASE,
	NORMALIZE_STRIP_LEFT,
	NORMALIZE_STRIP_RIGHT,
	NORMALIZE_REPLACE,        /* `pattern`, which is not empty, with `content` */
	NORMALIZE_REPLACE_SPACES, /* a run of two or more with `content` */
	NORMALIZE_CHARSMAP,       /* which is `content`, and has passed charsmap_check */
	NORMALIZE_KIND_COUNT
};

struct normalizer_step {
	enum normalizer_kind kind;
	struct buf pattern, content;
};

/* A zeroed one changes nothing. */
struct normalizer {
	struct normalizer_step steps[NORMALIZER_STEPS_MAX];
	size_t count;
};

/* One thread's buffers.  Zero them before use. */
struct normalizer_state {
	struct chars in, out;
	size_t most;         /* characters that this text may grow to */
	const char *problem; /* why the text was refused, if it was */

	/*
	 * For a text that is normalized in parts, cut before spaces.  The caller
	 * says whether this part follows another.  The steps say whether it must be
	 * run again with the next part, or whether it throws the later sources out.
	 */
	bool is_inner, needs_more, needs_whole;
};

/* Append a step and return it, or return NULL if the list is full. */
struct normalizer_step *normalizer_add(struct normalizer *n, enum normalizer_kind kind);

bool normalizer_has(const struct normalizer *n, enum normalizer_kind kind);

/* Append the normal form of text to `out`.  A failure without a problem is for memory. */
int normalizer_run(const struct normalizer *n, struct normalizer_state *state, struct span text,
    struct aligned_text *out);

/*
 * The same for a single character.  Set *local if it has that normal form
 * beside any other characters for which *local is set.
 */
int normalizer_run_char(const struct normalizer *n, struct normalizer_state *state, uint32_t cp,
    struct aligned_text *out, bool *local);

/* Whether some text might grow beyond NORMALIZER_GROWTH_MAX. */
bool normalizer_may_refuse(const struct normalizer *n);

/* Whether the character is removed. */
bool normalizer_removes(const struct normalizer *n, uint32_t cp);

/* Whether no step adds, removes or merges white space, or removes what lies between it. */
bool normalizer_keeps_spaces(const struct normalizer *n);

/* Whether each step treats a character alike beside any other, but for the order of marks. */
bool normalizer_is_charwise(const struct normalizer *n);

/*
 * Whether a text may be normalized in parts that are cut before spaces, so that
 * each later part still opens with a space, or with `mark`.
 */
bool normalizer_cuts_before_spaces(const struct normalizer *n, uint32_t mark);

void normalizer_free(struct normalizer *n);
void normalizer_state_free(struct normalizer_state *state);

#endif
