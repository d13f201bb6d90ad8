/*
 * A model's folder, read as transformers' AutoTokenizer reads it.
 *
 * Version 4 loads the tokenizer.json, and changes a few of its settings as the configs say.
 * Version 5 keeps little but its vocabulary, and lets the class build the rest.  So each
 * setting is worked out for both.  If they agree, that is the result.  If they do not, the
 * model's own file decides, and a note says so.
 */
#ifndef LOAD_FOLDER_H
#define LOAD_FOLDER_H

#include "load/classes.h"
#include "load/jsonfile.h"

enum folder_file {
	/* One of these holds the vocabulary. */
	FOLDER_TOKENIZER,
	FOLDER_VOCAB,
	FOLDER_VOCAB_JSON,
	FOLDER_SENTENCEPIECE, /* under each of its four names */

	FOLDER_MERGES = FOLDER_SENTENCEPIECE + 4,
	FOLDER_CHAT_TEMPLATE,

	/* The rest are JSON objects. */
	FOLDER_CONFIG,
	FOLDER_SPECIALS,
	FOLDER_ADDED,

	/* These describe the network too. */
	FOLDER_NETWORK,
	FOLDER_SENTENCES,
	FOLDER_FILE_COUNT
};

extern const char *const folder_files[FOLDER_FILE_COUNT];

/* What the two versions may disagree on. */
enum dispute { DISPUTE_STEPS, DISPUTE_TEMPLATE, DISPUTE_TOKENS, DISPUTE_COUNT };

/* Zero it and set the first two members before use. */
struct folder {
	struct model_builder *builder;
	const char *path;

	/* From FOLDER_CHAT_TEMPLATE on.  The text of one that is absent is empty. */
	struct jsonfile files[FOLDER_FILE_COUNT];
	struct buf paths[FOLDER_FILE_COUNT], texts[FOLDER_FILE_COUNT];

	struct classes classes;
	enum folder_file source; /* of the vocabulary */
	struct buf charsmap;     /* of its .model file */
	bool changes_normalizer; /* that the tokenizer.json has */
	bool disputes[DISPUTE_COUNT];
};

/* Set `path` to the first file that may hold the vocabulary; say which, or FOLDER_FILE_COUNT. */
enum folder_file folder_find_model(const char *folder, struct buf *path);

/* Read the configs. */
int folder_read(struct folder *f, struct error *err);

/* Whether it has a tokenizer_config.json or a config.json. */
bool folder_has_config(const struct folder *f);

/* Set f->classes, or refuse the folder's class. */
int folder_find_classes(struct folder *f, struct error *err);

/* Set f->source and the builder's source to the file that the class reads. */
int folder_choose_source(struct folder *f, struct error *err);

/* Refuse f->source if the class cannot read it.  A vocab.txt may have been named by the user. */
int folder_check_source(struct folder *f, bool is_named, struct error *err);

/* Apply the folder's settings and added tokens, once the builder has loaded f->source. */
int folder_apply(struct folder *f, struct error *err);

void folder_free(struct folder *f);

/* The parts of folder_apply, in order. */
int folder_apply_steps(struct folder *f, struct error *err);
int folder_apply_tokens(struct folder *f, struct error *err);
int folder_apply_template(struct folder *f, struct error *err);

/* A flag of tokenizer_config.json; if it is absent or null, leave *flag. */
static inline int
folder_flag(const struct folder *f, const char *key, bool *flag, struct error *err)
{
	return jsonfile_flag(
	    &f->files[FOLDER_CONFIG], f->files[FOLDER_CONFIG].text, key, flag, err);
}

static inline struct span
folder_value(const struct folder *f, enum folder_file file, const char *key)
{
	return json_get(f->files[file].text, key);
}

/* Whether the class must supply what a tokenizer.json would state. */
static inline bool
folder_is_bare(const struct folder *f)
{
	return f->source != FOLDER_TOKENIZER;
}

/* How many <extra_id_N> the class has. */
int folder_extra_ids(const struct folder *f, const struct tokenizer_class *class, uint64_t *count,
    struct error *err);

#endif
