/*
 * The normalizer, the pre-tokenizer and the decoder are lists of steps.  Each of
 * the three has a table of kinds, whose rows hold all that is particular to one.
 */
#ifndef TOKEN_MODEL_STEP_H
#define TOKEN_MODEL_STEP_H

#include "token/model/cuts.h"
#include "token/model/marker.h"
#include "token/model/parameters.h"
#include "token/model/pattern.h"
#include "token/model/trie.h"

#define STEPS_MAX 32

/* The most characters that a mapping makes of one. */
#define STEP_IMAGE_MAX 4

/* Each kind uses those settings that its parameters name. */
struct step {
	const struct step_kind *kind;
	struct pattern pattern;
	enum space_matching spaces; /* by that pattern */
	struct buf content;

	/* If `content` is a character map, the most characters that it makes of one. */
	size_t longest;
	struct trie kept;
	struct buf joiners;
	struct marker marker;
	uint32_t mark;
	unsigned classes; /* of enum unicode_class */
	size_t behavior, scheme, start, stop;
	bool left, right, invert, splits, prefixed, cleanup, spaced;
};

/* The start of a parameter that is one of those. */
#define STEP(key, type, member) key, PARAMETER_##type, offsetof(struct step, member)

/* A zeroed one is empty. */
struct steps {
	struct step list[STEPS_MAX];
	size_t count;
};

/* What a pre-tokenizer does with a character, wherever it stands. */
enum char_role {
	CHAR_IN_WORD,   /* nothing: a text of such characters is one word, unchanged */
	CHAR_SEPARATOR, /* it ends a word, and is dropped */
	CHAR_ISOLATED,  /* it is split from both its neighbours */
	CHAR_CONTEXTUAL /* anything else */
};

struct normalizer_state;
struct pretokenizer_state;
struct decoding;

struct step_kind {
	const char *name; /* its type in a tokenizer.json */
	bool is_internal; /* no tokenizer.json can name it */
	const struct parameter *parameters;

	/*
	 * Optional: check the last step, which has just been read.  It may be replaced by others.
	 */
	int (*prepare)(struct steps *steps, struct span json, struct error *err);

	/* Its cuts; or if they depend on the settings, a function for them. */
	struct cut_rule rule;
	struct cut_rule (*cut_rule)(const struct step *step);

	/*
	 * A normalizer maps each character on its own, or appends state->in's result to state->out.
	 */
	size_t (*map)(uint32_t cp, uint32_t image[STEP_IMAGE_MAX]);
	int (*normalize)(const struct step *step, struct normalizer_state *state);
	/* Optional: whether `normalize` treats cp alike beside any others for which this holds. */
	bool (*is_local)(const struct step *step, uint32_t cp);
	bool is_always_local; /* as a `map` is */
	size_t most_added; /* the most characters that it adds for one, apart from its `content` */
	bool decomposes, keeps_spaces;
	bool parts_before_local; /* what precedes a local character has no effect on what follows */

	/* A pre-tokenizer appends the words of one word of state->in to state->out. */
	int (*split)(const struct step *step, struct pretokenizer_state *state, struct range word);
	enum char_role (*role)(
	    const struct step *step, uint32_t cp); /* NULL if always contextual */
	unsigned classes;                          /* of the characters that it splits at */
	bool rewrites;                             /* the text, into state->target */

	/* A decoder turns one list of tokens into the next. */
	void (*decode)(const struct step *step, struct decoding *d);
};

struct stage {
	const char *name, *list_key; /* in a tokenizer.json, and in its Sequence */
	const struct step_kind *kinds;
	size_t count;
};

/* The kind that a JSON string names, or NULL. */
const struct step_kind *stage_kind(const struct stage *stage, struct span type);

/* Append a step of a kind that the stage has, with the given settings. */
int steps_add(struct steps *s, const struct stage *stage, const char *name, struct step settings,
    struct error *err);

/* Append what a JSON object describes, which is no Sequence. */
int steps_read(struct steps *s, const struct stage *stage, struct span json, struct error *err);

/* Append the steps as JSON: one as itself, and any other number as a Sequence. */
void steps_write(const struct steps *s, const struct stage *stage, struct buf *out);

/* The first step of a kind, or NULL. */
const struct step *steps_find(const struct steps *s, const char *name);

/* Remove the last step. */
void steps_drop(struct steps *s);

void steps_free(struct steps *s);

static inline struct step *
steps_last(struct steps *s)
{
	return &s->list[s->count - 1];
}

static inline bool
step_is(const struct step *step, const char *name)
{
	return strcmp(step->kind->name, name) == 0;
}

static inline struct cut_rule
step_cut_rule(const struct step *step)
{
	return step->kind->cut_rule != NULL ? step->kind->cut_rule(step) : step->kind->rule;
}

#endif
