/* What each of transformers' tokenizer classes implies. */
#ifndef LOAD_CLASSES_H
#define LOAD_CLASSES_H

#include "load/builder.h"

enum class_family {
	FAMILY_BERT,       /* it reads a vocab.txt, and the keys on case, accents and ideographs */
	FAMILY_BYTE_LEVEL, /* it reads vocab.json and merges.txt, and add_prefix_space */
	FAMILY_GENERIC,    /* its tokenizer.json says it all */
	FAMILY_FOREIGN     /* it splits text with another library, or with code of its own */
};

struct tokenizer_class {
	const char *names;       /* less "Tokenizer" and "Fast" */
	const char *model_types; /* that mean it, in config.json */
	enum class_family family;
	const char *template;          /* without a tokenizer.json, as model_builder has it */
	const char *roles[ROLE_COUNT]; /* the default tokens */
	bool mask_strips;              /* the space before it */
};

/* Each takes a JSON value, and returns NULL if it names no known class. */
const struct tokenizer_class *class_named(struct span name);
const struct tokenizer_class *class_of_model_type(struct span type);

#endif
