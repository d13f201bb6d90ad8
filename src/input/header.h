/* Finding a table's header, its separator and the columns that are wanted. */
#ifndef INPUT_HEADER_H
#define INPUT_HEADER_H

#include "input/format.h"

/* The `head` of TSV and CSV. */
enum head header_judge(struct layout *l, struct head_search *search, const struct head_row *as_read,
    struct error *err);

/* Whether a row, which may be invalid UTF-8, is a header of several columns over again. */
bool header_is_repeated(const struct layout *l, struct span row);

/* Whether a cell has one of the header's names; and then whether most of its row's cells do. */
bool header_has_name(const struct layout *l, struct span cell);
bool header_resembles(const struct layout *l, struct span row);

#endif
