/*
 * A model is four stages, under the names that Hugging Face gives them:
 *
 *	"Unaffable, é"	normalizer	"unaffable, e"
 *			pre-tokenizer	"unaffable" "," "e"
 *			subword model	una ##ffa ##ble , e
 *			template	[CLS] una ##ffa ##ble , e [SEP]
 *
 * Each of the first three is written here once, plainly.  rows/ applies the template.
 */
#ifndef TOKEN_STAGES_STAGES_H
#define TOKEN_STAGES_STAGES_H

#include "token/stages/added.h"
#include "token/stages/decoder.h"
#include "token/stages/pretokenize/pretokenizer.h"
#include "token/stages/subword/subword.h"

/* Build the tables that depend on a model's files alone.  model_finish does so if need be. */
int model_index(struct model *m, struct error *err);

/* What such a model points to.  The struct itself must be in the image already. */
void model_image(struct image *im, struct model *m);

/* A loader fills in a zeroed model and calls this once.  From then on the model is constant. */
int model_finish(struct model *m, struct error *err);

/* Whether the character is white space to this model; a profile may keep some in words. */
bool model_is_space(const struct model *m, uint32_t cp);

/* Whether there are texts that the model cannot tokenize. */
bool model_may_refuse(const struct model *m);

/* Apply m->trimming to the detailed tokens of a cell. */
void model_trim_offsets(const struct model *m, const struct cell *cell, struct tokens *tokens);

/* Replace the cuts with those of the model as it stands.  Fails only for want of memory. */
int cuts_find(struct cuts *c, const struct model *m);

/*
 * Whether a cut is void after a first half with this normal form.  `ends_in_space`
 * is what the normalizer reported of the forms that it went through.
 */
bool cuts_is_open(const struct cuts *c, struct span normal, bool ends_in_space);

#endif
