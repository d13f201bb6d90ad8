/* A stretch of one input file, on its way through the stream. */
#ifndef INPUT_BATCH_H
#define INPUT_BATCH_H

#include "base/buf.h"

/* Spare bytes in front of a read, for the unfinished record before it. */
#define BATCH_HEADROOM ((size_t)32 << 10)

struct batch {
	/* As read: in.data[start..in.len).  After the split: whole records. */
	struct buf in;
	size_t start;
	const char *path, *file; /* as given, and for messages */
	bool opens_file, ends_file;
	size_t bytes_read;
	uint64_t file_size; /* 0 if it is not known */

	/* Set by the splitter. */
	uint64_t line, record;
	uint64_t position;           /* bytes read so far, from all files */
	const struct layout *layout; /* what the file's first rows revealed */

	bool after_settling; /* the job's settings were complete by this batch */
	struct buf rejects;  /* lines for the bad records that were passed over */

	bool failed; /* err applies after the records that the batch still holds */
	struct error err;
};

static inline struct span
batch_input(const struct batch *b)
{
	return span_from(buf_span(&b->in), b->start);
}

#endif
