/* What each of transformers' tokenizer classes implies. */
#ifndef LOAD_CLASSES_H
#define LOAD_CLASSES_H

#include "load/builder.h"

enum class_family {
	FAMILY_BERT,       /* it reads a vocab.txt, and the keys on case, accents and ideographs */
	FAMILY_BYTE_LEVEL, /* it reads vocab.json and merges.txt, and add_prefix_space */
	FAMILY_SENTENCEPIECE, /* it reads a .model file */
	FAMILY_GENERIC,       /* its tokenizer.json says it all */
	FAMILY_FOREIGN        /* it splits text with another library, or with code of its own */
};

struct tokenizer_class {
	const char *names;       /* less "Tokenizer" and "Fast" */
	const char *model_types; /* that mean it, in config.json */
	enum class_family family;
	const char *template;          /* without a tokenizer.json, as model_builder has it */
	const char *roles[ROLE_COUNT]; /* the default tokens */
	bool mask_strips;              /* the space before it */
	bool pads_left;

	/* The rest applies only without a tokenizer.json. */
	bool one_segment;
	bool frames;                /* add_bos_token and add_eos_token make its template */
	bool adds_bos;              /* by default */
	const char *normalizer;     /* as JSON */
	const char *expression;     /* if it is not GPT-2's */
	const char *suffix;         /* of a word's last piece */
	const char *opening_pieces; /* take the place of the first of a .model file */
	size_t replaced_pieces;
	size_t extra_ids; /* by default */
	bool is_albert;   /* which has rules of its own */
};

/* Each takes a JSON value, and returns NULL if it names no known class. */
const struct tokenizer_class *class_named(struct span name);
const struct tokenizer_class *class_of_model_type(struct span type);

#endif
