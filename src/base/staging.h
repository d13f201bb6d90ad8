/* Filling a folder all at once: its files are written to a hidden one inside it, and then moved. */
#ifndef BASE_STAGING_H
#define BASE_STAGING_H

#include "base/buf.h"

#define STAGING_FILES_MAX 16

struct staging {
	size_t count;
	size_t existing; /* the length of the part of the folder's path that was already there */
	struct buf hidden;
	struct buf staged[STAGING_FILES_MAX], final[STAGING_FILES_MAX]; /* each file's two paths */
};

/* Make the folders for files of these names, in a zeroed struct.  staging_end must follow. */
int staging_begin(struct staging *s, const char *folder, const char *const *names, size_t count,
    struct error *err);

/*
 * Put the staged files in place as outfile.h does, the first last, once all are
 * ready.  If `clears`, remove those not staged.
 */
int staging_install(const struct staging *s, bool clears, struct error *err);

/* Remove what is left, and the folders made for it if they are empty.  A fatal signal does too. */
void staging_end(struct staging *s);

#endif
