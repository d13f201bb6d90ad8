/* A model as a tokenizer.json. */
#ifndef OUTPUT_EXPORT_H
#define OUTPUT_EXPORT_H

#include "load/builder.h"

/* Append the file.  A setting that the format cannot state is bad usage. */
int export_model(const struct loaded_model *l, struct buf *out, struct error *err);

#endif
