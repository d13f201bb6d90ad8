/* The places in a Markdown text where a person would not cut it. */
#ifndef CORPUS_MARKDOWN_H
#define CORPUS_MARKDOWN_H

#include "base/buf.h"

enum markdown_place {
	MARKDOWN_PROSE,
	MARKDOWN_BLOCK_START, /* a heading or a code fence starts here */
	MARKDOWN_HEADING,     /* in a heading, or between it and what follows */
	MARKDOWN_FENCE
};

/* Zero it before use. */
struct markdown {
	struct markdown_block {
		struct range
		    bytes; /* a heading's reach through the first byte of what follows it */
		enum markdown_place inside;
	} * blocks;
	size_t count, cap;
};

/* Find the headings and closed code fences.  Fails only for want of memory. */
int markdown_scan(struct markdown *m, struct span text);

/* What lies just before text[at], which is not white space. */
enum markdown_place markdown_place_at(const struct markdown *m, size_t at);

void markdown_free(struct markdown *m);

#endif
