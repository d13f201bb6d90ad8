/* OpenAI's models: which encoding each has, and its download. */
#ifndef HUB_OPENAI_H
#define HUB_OPENAI_H

#include "base/buf.h"

/*
 * The encoding that a name stands for, or NULL.  The name is the encoding's own, or a model's.
 * As in tiktoken, it need only start like those of a family; *is_exact says whether it is more.
 */
const char *openai_encoding_of(const char *name, bool *is_exact);

/* Store an encoding's rank file in the folder, as its tokenizer.model; the rest as in fetch.h. */
int openai_fetch(const char *encoding, const char *folder, bool own_folder,
    void (*tell)(struct span notes), struct error *err);

#endif
