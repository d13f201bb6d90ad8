/* The normalizer and the pre-tokenizer that a folder's class builds. */
#ifndef LOAD_CLASS_STEPS_H
#define LOAD_CLASS_STEPS_H

#include "load/folder.h"

/* A zeroed one is empty. */
struct class_steps {
	struct steps normalizer, pretokenizer;
};

/*
 * Build those of a class that lists them, as its keys say.  Llama's `legacy` means something
 * else in version 4.  Precompiled is left out, unless the folder has read a .model file.
 */
int class_steps_build(struct class_steps *s, const struct folder *f,
    const struct tokenizer_class *class, bool as_v4, struct error *err);

/* Whether the model has the same, Precompiled aside. */
bool class_steps_match(const struct class_steps *s, const struct model *m);

/* Put them in place of the builder's, and leave those to be freed. */
int class_steps_install(struct class_steps *s, struct model_builder *b, struct error *err);

void class_steps_free(struct class_steps *s);

#endif
