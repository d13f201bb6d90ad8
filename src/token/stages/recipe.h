/* BERT's settings and their variations, which the profiles choose among, composed into stages. */
#ifndef TOKEN_STAGES_RECIPE_H
#define TOKEN_STAGES_RECIPE_H

#include "token/model/step.h"

enum removal { REMOVE_CONTROL, REMOVE_NUL, REMOVE_NONE };
enum ideographs { IDEOGRAPHS_HF, IDEOGRAPHS_ANDROID, IDEOGRAPHS_NONE };
enum accents { ACCENTS_BY_CASE, ACCENTS_STRIP, ACCENTS_KEEP };
enum punctuation { PUNCT_BOTH, PUNCT_UNICODE, PUNCT_ASCII, PUNCT_NONE };

/* A zeroed one is Hugging Face's BERT, cased. */
struct recipe {
	enum removal removal;
	enum ideographs ideographs;
	enum accents accents;
	bool lowercase;
	bool ascii_spaces; /* other white space is part of a word */
	enum punctuation punctuation;
	bool nfkc; /* of each word, after splitting */
};

static inline bool
recipe_strips_accents(const struct recipe *r)
{
	return r->accents == ACCENTS_BY_CASE ? r->lowercase : r->accents == ACCENTS_STRIP;
}

/* Set the normalizer's part from the JSON of a BertNormalizer. */
int recipe_read(struct recipe *r, struct span json, struct error *err);

/* Read just "strip_accents", if it is there.  Null means "as the case says". */
int recipe_read_accents(struct recipe *r, struct span json, struct error *err);

/* Append the recipe's steps. */
int recipe_add_normalizer(const struct recipe *r, struct steps *s, struct error *err);
int recipe_add_pretokenizer(const struct recipe *r, struct steps *s, struct error *err);

#endif
