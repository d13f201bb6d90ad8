/* Rows as little-endian numbers: the body of an npy file, or bare ids. */
#ifndef OUTPUT_ARRAY_H
#define OUTPUT_ARRAY_H

#include "output/writer.h"

/* Append one field of a row, whose type is a number or numbers. */
int array_write_field(const struct dtype *dtype, const struct row *row, const struct field *field,
    struct sink *out, struct error *err);

int array_write_values(const struct dtype *dtype, const struct field *field, struct values v,
    struct sink *out, struct error *err);

int array_write_row(struct writer *w, const struct row *row, struct sink *out, struct error *err);

#endif
