/* The core's one call: a batch of texts in, and their tokens out.  Each thread has an encoder. */
#ifndef TOKEN_ENCODER_H
#define TOKEN_ENCODER_H

#include "token/plan.h"
#include "token/stages/encoding.h"
#include "token/stages/stages.h"

enum detail {
	DETAIL_COUNT, /* only how many tokens there are, so a long text needs little memory */
	DETAIL_IDS,
	DETAIL_PLACES, /* ids, and where added tokens stand, which costs far less than offsets */
	DETAIL_OFFSETS /* ids, word indexes and offsets */
};

struct encoder;

/* NULL for want of memory.  The plan must outlive it. */
struct encoder *encoder_new(struct plan *plan, enum detail detail);

bool encoder_takes_lines(const struct encoder *e);

/*
 * Tokenize a batch of texts, each set up by encoding_init.  This replaces
 * `store`, which is zeroed or from an encoder like this one.  Fails only for want of memory.
 */
int encoder_run(struct encoder *e, struct encoding *batch, size_t count, struct tokens *store);

/* That, for a batch of one plain text.  Its tokens replace `out`, and a refusal is an error. */
int encoder_run_one(
    struct encoder *e, struct span text, size_t limit, struct tokens *out, struct error *err);

void encoder_free(struct encoder *e);

#endif
