/*
 * The serial step: bytes, as they were read, to whole records.  What follows a
 * batch's last whole record is carried over to the next.
 *
 *	reads "one\ntw" "o\nsix\n"	->	batches "one\n" "two\nsix\n"
 */
#ifndef INPUT_SPLITTER_H
#define INPUT_SPLITTER_H

#include "base/magic.h"
#include "input/batch.h"
#include "input/format.h"
#include "input/line_ends.h"
#include "input/recode.h"

/* Zero it and set `spec` before use. */
struct splitter {
	const struct input_spec *spec;
	struct buf notes; /* lines for the user, about what the files held */
	uint64_t record;  /* the index of the next one */
	uint64_t position;

	struct layout *layout; /* of the current file */
	enum { AT_BOM, AT_START, AT_HEAD, AT_RECORDS } stage;
	struct head_search search;
	uint64_t empty_rows, repeated_headers;
	uint64_t line;
	struct buf carry; /* the bytes of the unfinished entry */
	struct extent entry;
	bool after_cr; /* the last entry ended in CR, so an LF that comes next belongs to it */
	char magic[MAGIC_BYTES]; /* the file's first bytes, as they were read */
	size_t magic_len;
	struct recoder recoder;
	struct line_ends line_ends;
};

/*
 * Leave whole records in the batch, with what was held back from the one
 * before, and set its line and record numbers.  If it is marked as failed, the error follows them.
 */
void splitter_split(struct splitter *s, struct batch *b);

/* The batches' layouts go with it. */
void splitter_free(struct splitter *s);

#endif
