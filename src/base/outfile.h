/*
 * The output.  A regular file is written under a temporary name and renamed
 * at the end, so it appears complete or not at all.  Descriptors, devices
 * and FIFOs are written directly.
 */
#ifndef BASE_OUTFILE_H
#define BASE_OUTFILE_H

#include <sys/stat.h>

#include "base/buf.h"

struct outfile {
	enum { OUTFILE_REPLACED, OUTFILE_DESCRIPTOR, OUTFILE_DIRECT } kind;
	int descriptor; /* the one that was named, as /dev/fd/5 names 5 */
	int fd;
	bool widened;
	const char *name;     /* for messages */
	struct buf target;    /* the path with its symbolic links followed */
	struct buf temporary; /* empty if the output is written directly */
};

/*
 * Find out what a path stands for, and touch nothing yet.  NULL or "-" is
 * standard output.  Call outfile_free even after a failure.
 */
int outfile_choose(struct outfile *o, const char *path, struct error *err);

/* As stat, for the file that would be written to or replaced. */
int outfile_stat(const struct outfile *o, struct stat *st);

/* Whether one would replace the other, whether or not that file exists yet. */
bool outfile_same_target(const struct outfile *a, const struct outfile *b);

bool outfile_can_rewind(const struct outfile *o);

int outfile_open(struct outfile *o, struct error *err);

int outfile_write(struct outfile *o, struct span bytes, struct error *err);

/* For a file that will be replaced: write at a place, or read what was written there. */
int outfile_write_at(struct outfile *o, uint64_t place, struct span bytes, struct error *err);
int outfile_read_at(struct outfile *o, uint64_t place, void *bytes, size_t size, struct error *err);

/* Go back to the start, to write over what is there. */
int outfile_rewind(struct outfile *o, struct error *err);

/* Close the file and put it in place.  If it replaces another, it is synced first. */
int outfile_commit(struct outfile *o, struct error *err);

/* The same for two files that will be replaced.  If either fails, neither is new. */
int outfile_commit_both(struct outfile *first, struct outfile *second, struct error *err);

/* Remove the temporary file, if it is still there. */
void outfile_free(struct outfile *o);

#endif
