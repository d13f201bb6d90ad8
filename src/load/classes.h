/* What each of transformers' tokenizer classes implies, in its versions 4 and 5. */
#ifndef LOAD_CLASSES_H
#define LOAD_CLASSES_H

#include "load/builder.h"

/* What it reads if there is no tokenizer.json. */
enum class_family {
	FAMILY_BERT, /* a vocab.txt; and in any case, the keys on case, accents and ideographs */
	FAMILY_BYTE_LEVEL,    /* vocab.json and merges.txt; and in any case, add_prefix_space */
	FAMILY_SENTENCEPIECE, /* a .model file */
	FAMILY_GENERIC,       /* nothing, and it takes a tokenizer.json as it is */
	FAMILY_OTHER,         /* nothing that wptok reproduces, but its tokenizer.json will do */
	FAMILY_FOREIGN        /* not even that: it has code or languages of its own */
};

/* Where add_bos_token and add_eos_token make the template, in version 4. */
enum class_framing { FRAMING_NEVER, FRAMING_BOS_IF_BARE, FRAMING_ALWAYS };

enum step_condition {
	STEP_ALWAYS,
	STEP_IF_LOWERCASE,
	STEP_UNLESS_KEEPS_ACCENTS,
	STEP_IF_SPLITS_PUNCTUATION,
	STEP_IF_CHARSMAP,
	STEP_UNLESS_CHARSMAP
};

/* A list of them ends with a NULL stage. */
struct class_step {
	const struct stage *stage;
	const char *json; /* NULL for the model's own Precompiled, or for an expression's Split */
	enum step_condition condition;
	const char *expression;
	bool drops_rest; /* of the text, between the expression's matches */
};

struct tokenizer_class {
	const char *names; /* less "Tokenizer" and "Fast" */
	enum class_family family;
	const char *roles[ROLE_COUNT];    /* the default tokens */
	const char *roles_v5[ROLE_COUNT]; /* and those that only version 5 has */
	const char *extras; /* its other special tokens, unless the folder lists some */
	size_t extra_ids;   /* how many <extra_id_N> it has by default */
	bool mask_strips_v4, mask_strips_v5; /* the space before it */
	bool normalizes_roles;
	bool states_roles_v4; /* with flags, as it does a mask that strips */
	bool resets_flags_v5; /* of every special token */
	int32_t unknown_v5;   /* the id that it gives Unigram, unless 0 */
	bool pads_left;

	/* Version 5 builds these even beside a tokenizer.json.  NULL if they are not listed. */
	const struct class_step *steps;
	bool lowercases;           /* by default */
	bool keeps_file_v5;        /* so it builds none */
	bool drops_case_key_v5;    /* so do_lower_case is lost on the way to its base class */
	bool keeps_ideographs_v4;  /* as a tokenizer.json has them */
	bool prefixes_sequence_v4; /* add_prefix_space reaches a ByteLevel inside a Sequence */
	bool rebuilds_v4;          /* from the .model file, if add_prefix_space is stated */
	bool has_legacy;           /* Llama's two ways to mark a text's start */

	/* As in model_builder, or NULL.  [CLS] and [SEP] stand for the two roles that follow. */
	const char *template;
	enum role opening, closing;
	bool one_segment;
	enum class_framing framing;
	bool adds_bos;  /* by default */
	bool frames_v5; /* it replaces a tokenizer.json's template with that default */

	/* The rest applies only without a tokenizer.json. */
	bool is_deberta; /* whose mask strips in version 4, which also spells its template out */
	const char *decoder;        /* as JSON, unless it is the family's */
	const char *suffix;         /* of a word's last piece */
	const char *opening_pieces; /* take the place of the first of a .model file */
	size_t replaced_pieces;
	const char *closing_piece;
	bool trims_offsets;
	bool has_byte_fallback;
	bool parts_commas; /* from the digit before them */
};

/* NULL where that version cannot load the folder; both, if the class is unknown. */
struct classes {
	const struct tokenizer_class *v4, *v5;
};

/* Takes one of a class's `names`.  NULL if there is none such. */
const struct tokenizer_class *class_named(struct span name);

/* Takes the JSON values of tokenizer_class and model_type, either of which may be absent. */
struct classes classes_of(struct span name, struct span type);

/* The one whose way is taken where there is no file to decide. */
static inline const struct tokenizer_class *
classes_lead(struct classes c)
{
	return c.v4 != NULL ? c.v4 : c.v5;
}

#endif
