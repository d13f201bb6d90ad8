/* A model is only data: its vocabulary, its added tokens and the settings of its stages. */
#ifndef TOKEN_MODEL_MODEL_H
#define TOKEN_MODEL_MODEL_H

#include "base/cache.h"
#include "token/model/added.h"
#include "token/model/step.h"
#include "token/model/subword.h"
#include "token/model/template.h"

struct decoder {
	struct steps steps;
	bool is_absent;   /* so a space goes between tokens */
	bool tidies_text; /* as transformers' clean_up_tokenization_spaces does */
};

struct model {
	struct vocab vocab;
	struct added added;
	struct steps normalizer, pretokenizer;
	struct subword subword;
	struct template templates[2]; /* for one text, and for a pair */
	enum trimming trimming;
	struct decoder decoder;
	int32_t unk_id, pad_id; /* -1 if there is no such token */
	struct cuts cuts;

	struct cache_key cache_key; /* of its files */
	struct cache_entry
	    cache_entry; /* which holds its large tables, unless this run built them */
};

/* The id of an added token or a vocabulary entry, or -1. */
int32_t model_find(const struct model *m, struct span token);

/* Whether the text on either side of a space is always tokenized as it would be alone. */
bool model_cuts_at_spaces(const struct model *m);

/* Free what the model owns, finished or not. */
void model_free(struct model *m);

#endif
