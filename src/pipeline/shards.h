/*
 * The compressed files that follow the one being read.  A decompressor is slower than
 * the tokenizer, so theirs start early, and their output waits in memory for its turn.
 */
#ifndef PIPELINE_SHARDS_H
#define PIPELINE_SHARDS_H

#include <poll.h>

#include "base/child.h"
#include "base/signals.h"

#define SHARDS_MAX (SIGNALS_CHILDREN_MAX - 1)

/* The most output that may wait.  Of a larger shard, only the start is unpacked early. */
#define SHARDS_BYTES ((size_t)64 << 20)

struct shard {
	struct child unpacker;
	struct buf unpacked;
	size_t taken;
	bool paused; /* its output has ended, or could not be kept; the rest waits for its turn */
};

/* Zero it and set `at_once`. */
struct shards {
	size_t at_once; /* how many decompressors may be busy, beside that of the open file */
	struct shard list[SHARDS_MAX]; /* in the order of the paths */
	size_t count, bytes;
};

/*
 * Start on more of `paths`, the files yet to be opened.  This stops at one that is not a
 * compressed regular file or that gives an error, which then comes in its turn.
 */
void shards_start(struct shards *s, const char *const *paths, size_t count);

/* Fill s->count entries for poll; and after it, keep the output that is ready. */
void shards_watch(const struct shards *s, struct pollfd *fds);
void shards_read(struct shards *s, const struct pollfd *fds);

/* Hand over the first shard, if there is one.  It is that of the next path. */
bool shards_take(struct shards *s, struct shard *shard);

/* Move up to `len` bytes of a shard's waiting output to `to`, and return how many. */
size_t shard_read(struct shards *s, struct shard *shard, char *to, size_t len);

void shard_free(struct shard *shard);
void shards_free(struct shards *s);

#endif
