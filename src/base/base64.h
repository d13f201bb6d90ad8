/* Base64, as RFC 4648 has it. */
#ifndef BASE_BASE64_H
#define BASE_BASE64_H

#include "base/buf.h"

/* Append the bytes; false if the text is not base64.  The caller checks `out`. */
bool base64_decode(struct buf *out, struct span text);

/* Append the bytes in base64, with padding. */
void base64_encode(struct buf *out, struct span bytes);

#endif
