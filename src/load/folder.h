/* The files that lie beside a model's vocabulary. */
#ifndef LOAD_FOLDER_H
#define LOAD_FOLDER_H

#include "load/jsonfile.h"

enum folder_file {
	FOLDER_TOKENIZER,
	FOLDER_VOCAB,
	FOLDER_CONFIG,
	FOLDER_SPECIALS,
	FOLDER_ADDED,
	FOLDER_FILE_COUNT
};

extern const char *const folder_files[FOLDER_FILE_COUNT];

/* Set `path` to the folder's tokenizer.json, else its vocab.txt, if it has one. */
bool folder_find_model(const char *folder, struct buf *path);

/* Apply the folder's settings and added tokens to a loaded builder. */
int folder_apply(struct model_builder *b, const char *folder, struct error *err);

/* The same from its three files, each of which is valid JSON or empty. */
int folder_apply_files(
    struct jsonfile *config, struct jsonfile *specials, struct jsonfile *added, struct error *err);

/* Whether a tokenizer_config.json beside a model file states another case. */
bool folder_disputes_case(const char *file, bool lowercase);

#endif
