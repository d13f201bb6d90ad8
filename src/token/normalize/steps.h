/*
 * The normalizer's steps that look beyond one character.  Each appends the
 * result of state->in to state->out, and fails only for want of memory.
 */
#ifndef TOKEN_NORMALIZE_STEPS_H
#define TOKEN_NORMALIZE_STEPS_H

#include "token/normalize/normalizer.h"

int decompose_step(const struct normalizer_step *step, struct normalizer_state *state);
int compose_step(const struct normalizer_step *step, struct normalizer_state *state);
int strip_step(const struct normalizer_step *step, struct normalizer_state *state);
int replace_step(const struct normalizer_step *step, struct normalizer_state *state);
int charsmap_step(const struct normalizer_step *step, struct normalizer_state *state);

/* Whether the step treats a character alike beside any others for which this holds. */
bool compose_is_local(const struct normalizer_step *step, uint32_t cp);
bool strip_is_local(const struct normalizer_step *step, uint32_t cp);
bool replace_is_local(const struct normalizer_step *step, uint32_t cp);
bool charsmap_is_local(const struct normalizer_step *step, uint32_t cp);

#endif
