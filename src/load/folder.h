/* A model's folder, read as transformers' AutoTokenizer reads it. */
#ifndef LOAD_FOLDER_H
#define LOAD_FOLDER_H

#include "load/classes.h"
#include "load/jsonfile.h"

enum folder_file {
	/* The first of these that exists holds the vocabulary. */
	FOLDER_TOKENIZER,
	FOLDER_VOCAB,
	FOLDER_VOCAB_JSON,
	FOLDER_SENTENCEPIECE, /* under each of its four names */

	FOLDER_MERGES = FOLDER_SENTENCEPIECE + 4,

	FOLDER_CONFIG,
	FOLDER_SPECIALS,
	FOLDER_ADDED,

	/* These describe the network too. */
	FOLDER_NETWORK,
	FOLDER_SENTENCES,
	FOLDER_FILE_COUNT
};

extern const char *const folder_files[FOLDER_FILE_COUNT];

/*
 * Set `path` to the file that holds the folder's vocabulary and say
 * which it is, or FOLDER_FILE_COUNT.
 */
enum folder_file folder_find_model(const char *folder, struct buf *path);

/* Apply the folder's settings and added tokens to a loaded builder. */
int folder_apply(struct model_builder *b, const char *folder, struct error *err);

/* The same from its files from FOLDER_CONFIG on, each of which is valid JSON or empty. */
int folder_apply_files(struct jsonfile files[FOLDER_FILE_COUNT], struct error *err);

/* The part of that which adds tokens and gives them roles.  The class may be NULL. */
int folder_apply_tokens(struct jsonfile files[FOLDER_FILE_COUNT],
    const struct tokenizer_class *class, struct error *err);

/* The parts that stand in for a tokenizer.json: before the tokens have their roles, and after. */
int folder_apply_recipe(
    struct jsonfile *config, const struct tokenizer_class *class, struct error *err);
int folder_apply_framing(
    struct jsonfile *config, const struct tokenizer_class *class, struct error *err);

/* Whether a tokenizer_config.json beside a model file states another case. */
bool folder_disputes_case(const char *file, bool lowercase);

#endif
