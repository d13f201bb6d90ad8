/* A model as a tokenizer.json. */
#ifndef OUTPUT_EXPORT_H
#define OUTPUT_EXPORT_H

#include "load/builder.h"

/* Append the file.  A setting that the format cannot state is bad usage. */
int export_model(const struct loaded_model *l, struct buf *out, struct error *err);

/* Fail as export_model would for a setting, before there is a vocabulary. */
int export_check(const struct model *m, const struct recipe *recipe, struct error *err);

/* Append a vocab.txt.  An id without a token gets an empty line. */
void export_list(const struct vocab *v, size_t first_id, struct buf *out);

/* Write a folder that AutoTokenizer loads too: all of its files, or none. */
int export_folder(const struct loaded_model *l, const char *folder, struct error *err);

#endif
