/* The choice of a model's shortcuts.  No choice changes a result. */
#ifndef TOKEN_PLAN_H
#define TOKEN_PLAN_H

#include "token/model/model.h"

struct plan;

/*
 * Return a plan for a finished model, which must outlive it; or NULL for want of memory.  With
 * `words`, it is for one thread to count words: each is added to that set and gives its number
 * there, and added tokens give nothing.  Such a model needs its cuts, but no vocabulary.
 */
struct plan *plan_new(const struct model *m, struct strset *words);

/* The name of the ith shortcut, or NULL past the last. */
const char *plan_shortcut_name(size_t i);

/* Have later plans do without the shortcuts whose bits are set.  This must precede any thread. */
void plan_switch_off(unsigned mask);

/* Whether the pass that checks a record's JSON may also make the values of its messages. */
bool plan_reads_messages_once(const struct plan *p);

/* Its encoders must be gone. */
void plan_free(struct plan *p);

#endif
