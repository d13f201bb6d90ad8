/* The frame of a row: special tokens, and a slot for each text. */
#ifndef TOKEN_MODEL_TEMPLATE_H
#define TOKEN_MODEL_TEMPLATE_H

#include "base/error.h"
#include "base/span.h"

#define TEMPLATE_SLOTS 32

struct template_slot {
	int32_t id;   /* of a special token */
	int32_t text; /* 0 or 1; -1 for a special token */
	int32_t segment;
};

struct template
{
	struct template_slot slots[TEMPLATE_SLOTS];
	size_t count;
};

/* Whether offsets lose the spaces at a token's ends: Hugging Face's trim_offsets. */
enum trimming { TRIM_NONE, TRIM_ALL, TRIM_BUT_FIRST_SPACE };

/* Fails if the template is full. */
int template_add(struct template *t, struct template_slot slot, struct error *err);

size_t template_special_count(const struct template *t);
void template_drop_specials(struct template *t);

#endif
