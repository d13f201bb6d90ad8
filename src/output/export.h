/* A model as a tokenizer.json. */
#ifndef OUTPUT_EXPORT_H
#define OUTPUT_EXPORT_H

#include "load/builder.h"

/* Append the file.  A setting that the format cannot state is bad usage. */
int export_model(const struct loaded_model *l, struct buf *out, struct error *err);

/* Fail as export_model would for a setting, before there is a vocabulary. */
int export_check(const struct model *m, const struct recipe *recipe, struct error *err);

/*
 * Append a vocab.txt.  An id without a token gets an empty line.
 * Unless `as_file`, added tokens are shown as they are normalized.
 */
void export_list(const struct model *m, size_t first_id, bool as_file, struct buf *out);

#define EXPORT_FILES_MAX 3

/* List the files of a folder that AutoTokenizer loads too, and return how many there are. */
size_t export_folder_names(const struct model *m, const char *names[EXPORT_FILES_MAX]);

/* Append to each of those its contents. */
int export_folder(
    const struct loaded_model *l, struct buf contents[EXPORT_FILES_MAX], struct error *err);

#endif
