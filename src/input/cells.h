/* The rows of TSV and CSV, and the cells of each. */
#ifndef INPUT_CELLS_H
#define INPUT_CELLS_H

#include "input/format.h"

/* The separators that a CSV file may turn out to have. */
#define CSV_SEPARATORS ",;\t"

/* Set the first two members, then call cells_next until it returns false. */
struct cells {
	struct dialect dialect;
	struct span rest;

	size_t count;     /* so far, the current one included */
	struct span text; /* of the current one, without its outer quotes */
	bool is_quoted;
	bool doubled_quotes; /* so that it needs cells_text */
	bool done;
	const char *problem; /* why the row is malformed */
};

bool cells_next(struct cells *c);

/* Whether the current cell has a tab or a line end that only its quotes allow. */
bool cells_has_break(const struct cells *c);

/* Where a row's scan has got to, as the `state` of its cut. */
enum { OUTSIDE_QUOTES, INSIDE_QUOTES, AFTER_QUOTES };

/* The cuts of rows whose cells may be quoted.  They leave `blank` alone. */
bool cut_csv_row(const struct layout *l, struct span rest, bool last, struct extent *u);
bool cut_tsv_row(const struct layout *l, struct span rest, bool last, struct extent *u);

/* Whether every cell is empty or white space, and the row is not a lone "". */
bool row_is_blank(struct dialect d, struct span row);

/* The current cell's text, which may be put in `store`.  The caller checks that. */
struct span cells_text(const struct cells *c, struct buf *store);

#endif
