/* The input files, read in order.  The caller sees to locking. */
#ifndef PIPELINE_SOURCE_H
#define PIPELINE_SOURCE_H

#include <sys/types.h>

#include "input/batch.h"
#include "input/format.h"
#include "pipeline/shards.h"

struct source {
	const struct input_spec *spec;
	const char *const *paths; /* those yet to be opened; "-" is standard input */
	size_t path_count;

	int fd;                  /* -1 between files */
	const char *path, *name; /* as given, and for messages */
	struct shard shard;      /* if its unpacker is running, `fd` is its output */
	struct shards later;
	bool widened;

	/* After a pipe, later files may be unfinished, so none is opened early. */
	bool unpacks_file;
	off_t claimed, size; /* of a regular file, as it was when opened */
	int wake[2];         /* a pipe that ends a wait for input */
};

/* A block of a regular file, which its thread can read without any lock. */
struct claim {
	int fd;
	off_t offset;
	size_t len;
};

int source_init(struct source *s, const struct input_spec *spec, const char *const *paths,
    size_t count, size_t threads, struct error *err);

/* Whether opening the next file might block, as it does for a FIFO. */
bool source_open_may_block(const struct source *s);

/* Those that take a batch describe their failure in b->err. */
int source_open_next(struct source *s, struct batch *b);

static inline bool
source_can_claim(const struct source *s)
{
	return s->claimed < s->size;
}

static inline bool
source_exhausted(const struct source *s)
{
	return s->fd < 0 && s->path_count == 0;
}

struct claim source_claim(struct source *s, size_t len, struct batch *b);
int source_read_claim(struct claim claim, struct batch *b);

/*
 * Wait for input, then take up to `len` bytes of what is there.  The file is
 * closed at its end, so every claim must have been read.
 */
int source_read(struct source *s, size_t len, struct batch *b);

/* Give up on the open file.  Every claim must have been read. */
void source_close_file(struct source *s);

/* Make source_read return at once, now and from now on.  Needs no lock. */
void source_interrupt(struct source *s);

void source_free(struct source *s);

#endif
