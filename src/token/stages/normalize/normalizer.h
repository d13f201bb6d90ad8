/* The first stage: text to text, with each character's source.  It is a list of steps. */
#ifndef TOKEN_STAGES_NORMALIZER_H
#define TOKEN_STAGES_NORMALIZER_H

#include "token/model/step.h"
#include "token/stages/aligned.h"
#include "token/stages/normalize/chars.h"

extern const struct stage stage_normalizer;

/* Steps that feed one another can multiply a text without bound, so it may grow only this much. */
#define NORMALIZER_GROWTH_MAX 1024

/* Hugging Face repeats such text whenever a later step maps the characters. */
#define NORMALIZER_INSERTION_PROBLEM \
	"wptok cannot reproduce a Replace of an empty match at the start of this text"

/* One thread's buffers.  Zero them before use. */
struct normalizer_state {
	struct chars in, out;
	struct buf spelling;
	struct regex_state regex;
	size_t most;         /* characters that this text may grow to */
	const char *problem; /* why the text was refused, if it was */

	/* Set by the caller: the text follows a cut; or it follows an added token. */
	bool is_inner, follows_token;

	/* Set by the steps: no cut may follow this text; or none may, anywhere in its stretch. */
	bool ends_in_space, needs_whole;
	bool inserted_at_start; /* for an empty match, which has no source */
};

static inline bool
normalizer_is_spacing(uint32_t cp)
{
	return cp == CUT_MARK || unicode_is_space(cp);
}

/* Append the normal form of text to `out`.  A failure without a problem is for memory. */
int normalizer_run(const struct steps *n, struct normalizer_state *state, struct span text,
    struct aligned_text *out);

/*
 * The same for a single character.  Set *local if it has that normal form
 * beside any other characters for which *local is set.
 */
int normalizer_run_char(const struct steps *n, struct normalizer_state *state, uint32_t cp,
    struct aligned_text *out, bool *local);

/*
 * Return 1 if a character and the non-local ones after it stay as they are, sources
 * and all, whatever local characters stand around them; 0 if they may not; or -1.
 */
int normalizer_leaves_cluster(
    const struct steps *n, struct normalizer_state *state, struct span text);

/* Whether some text might grow beyond NORMALIZER_GROWTH_MAX. */
bool normalizer_may_refuse(const struct steps *n);

/* Whether the character is removed. */
bool normalizer_removes(const struct steps *n, uint32_t cp);

/* Whether no step adds, removes or merges white space, or removes what lies between it. */
bool normalizer_keeps_spaces(const struct steps *n);

void normalizer_state_free(struct normalizer_state *state);

#endif
