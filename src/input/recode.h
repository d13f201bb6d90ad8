/* Conversion to UTF-8, a block at a time. */
#ifndef INPUT_RECODE_H
#define INPUT_RECODE_H

#include <iconv.h>

#include "base/buf.h"

/* Zero it before use. */
struct recoder {
	bool open;
	iconv_t converter;
	size_t code_unit; /* in bytes */
	bool marked;      /* the error at the next byte has been marked already */

	/*
	 * Conversion is serial.  For an encoding of single bytes that extends ASCII,
	 * such as Latin-1, copying the ASCII is ten times as quick as iconv.
	 */
	bool is_bytewise;
	char spellings[128][8]; /* of the other bytes, each ended by NUL */

	struct buf held; /* a character that the block's end cut short */
};

/* Start a file.  An unknown encoding is bad usage. */
int recoder_start(struct recoder *r, const char *encoding, struct error *err);

/*
 * Append the conversion to `out`.  What cannot be converted becomes a byte
 * that is invalid in UTF-8, which the reader then reports with its line.
 */
void recoder_convert(struct recoder *r, struct span bytes, bool last, struct buf *out);

void recoder_free(struct recoder *r);

#endif
