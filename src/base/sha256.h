/* SHA-256, as FIPS 180-4 has it, to know a file by the digest that its publisher gives. */
#ifndef BASE_SHA256_H
#define BASE_SHA256_H

#include "base/span.h"

#define SHA256_DIGITS 64

/* Write the digest as sha256sum prints it, and a NUL. */
void sha256(struct span bytes, char digits[SHA256_DIGITS + 1]);

#endif
