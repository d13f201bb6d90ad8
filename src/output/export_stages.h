/* The members of an exported tokenizer.json that state the stages, each with its comma. */
#ifndef OUTPUT_EXPORT_STAGES_H
#define OUTPUT_EXPORT_STAGES_H

#include "load/builder.h"

void export_splitting(const struct loaded_model *l, struct buf *out); /* the first two stages */
void export_decoder(const struct loaded_model *l, struct buf *out);
void export_subword(const struct model *m, struct buf *out); /* the last member */

static inline const char *
export_boolean(bool b)
{
	return b ? "true" : "false";
}

/* Append `before`, and a token as a JSON string. */
void export_token(const struct model *m, const char *before, int32_t id, struct buf *out);

#endif
