/* Byte fallback: text that has no piece is spelled with the tokens <0x00> to <0xFF>. */
#ifndef TOKEN_MODEL_BYTE_FALLBACK_H
#define TOKEN_MODEL_BYTE_FALLBACK_H

#include "token/model/vocab.h"

struct byte_fallback {
	bool wanted;
	bool complete;    /* every byte that UTF-8 uses has a token */
	int32_t ids[256]; /* -1 where there is none, or none is wanted */
};

/* Fill in all but `wanted`. */
void byte_fallback_finish(struct byte_fallback *f, const struct vocab *v);

/* It applies only if every byte of the text has a token. */
bool byte_fallback_applies(const struct byte_fallback *f, struct span text);

/* The byte that a token spells, or -1. */
int byte_fallback_value(struct span token);

#endif
