/*
 * The settings of a step or a subword model.  One list of them says how to read
 * them from a tokenizer.json, how to write them back, and what a test may vary.
 */
#ifndef TOKEN_MODEL_PARAMETERS_H
#define TOKEN_MODEL_PARAMETERS_H

#include "base/buf.h"

#define PARAMETER_TEXT_MAX 255

enum parameter_type {
	PARAMETER_FLAG,    /* bool */
	PARAMETER_TRUE,    /* it makes no difference, but Hugging Face wants it written */
	PARAMETER_CHOICE,  /* size_t */
	PARAMETER_NUMBER,  /* size_t; null is NO_LIMIT */
	PARAMETER_CHAR,    /* uint32_t */
	PARAMETER_MARKER,  /* struct marker */
	PARAMETER_TEXT,    /* struct buf */
	PARAMETER_BASE64,  /* struct buf */
	PARAMETER_PATTERN, /* struct pattern */
};

/* A list of these ends with one that has no key. */
struct parameter {
	const char *key;
	enum parameter_type type;
	size_t offset;
	size_t fallback;            /* of a flag or a choice that is absent */
	const char *const *choices; /* ending with NULL */
	bool optional;              /* a marker may be absent, and a flag is written only if true */
};

#define PARAMETERS(...)                          \
	.parameters = (const struct parameter[]) \
	{                                        \
		__VA_ARGS__,                     \
		{                                \
			NULL                     \
		}                                \
	}

/* Fill in the owner's members from a JSON object.  The list may be NULL. */
int parameters_read(
    const struct parameter *list, struct span object, void *owner, struct error *err);

/* Append each as a JSON member, with `before` in front of it. */
void parameters_write(
    const struct parameter *list, const void *owner, const char *before, struct buf *out);

#endif
