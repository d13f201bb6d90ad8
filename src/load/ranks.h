/*
 * tiktoken's rank files.  A line has a token's bytes in base64, and its rank, which is its id.
 * The file does not say how to split text, so only those of OpenAI's encodings can be read.
 */
#ifndef LOAD_RANKS_H
#define LOAD_RANKS_H

#include "load/builder.h"

struct ranks_encoding {
	const char *name;
	const char *sha256;     /* of the file as it is published */
	const char *expression; /* NULL for GPT-2's */

	/* The first ends a text.  After the last comes a zeroed one. */
	struct ranks_special {
		const char *token;
		size_t id;
	} specials[6];
};

/* The encoding of that name, or NULL. */
const struct ranks_encoding *ranks_named(const char *name);

/* Whether a text starts as a rank file does. */
bool ranks_is_file(struct span text);

/* Set *found to the encoding whose file this is, or to NULL.  Fails only for want of memory. */
int ranks_identify(struct span text, const struct ranks_encoding **found, struct error *err);

/* Fill the builder from that encoding's file. */
int ranks_parse(struct model_builder *b, struct span text, const struct ranks_encoding *encoding,
    struct error *err);

#endif
