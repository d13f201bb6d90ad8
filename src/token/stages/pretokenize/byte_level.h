/* The alphabet of byte-level BPE: a printable character for each byte. */
#ifndef TOKEN_STAGES_BYTE_LEVEL_H
#define TOKEN_STAGES_BYTE_LEVEL_H

#include "base/error.h"
#include "base/span.h"

/* Printable Latin-1 stands for itself, and the other bytes, in order, take U+0100 onward. */
#define BYTE_LEVEL_CHAR(b)                                        \
	((b) <= ' '                        ? 0x100 + (b) :        \
		(b) >= 0x7f && (b) <= 0xa0 ? 0x121 - 0x7f + (b) : \
		(b) == 0xad                ? 0x143 :              \
					     (b))

/* The byte that a character stands for, or -1. */
static inline int
byte_level_byte(uint32_t cp)
{
	uint32_t byte = cp < 0x100 ? cp :
	    cp <= 0x120            ? cp - 0x100 :
	    cp < 0x143             ? cp - 0x121 + 0x7f :
				     0xad;

	return BYTE_LEVEL_CHAR(byte) == cp ? (int)byte : -1;
}

/*
 * Write the characters for some bytes, and return their length.  There must be room for two each.
 */
size_t byte_level_spell(char *to, struct span bytes);

struct steps;

/* Give each ByteLevel that splits its expression, unless it has that already. */
int byte_level_add_patterns(struct steps *pretokenizer, struct error *err);

/* Whether all that a pre-tokenizer does after its last split is to spell the bytes. */
bool byte_level_is_last(const struct steps *pretokenizer);

#endif
