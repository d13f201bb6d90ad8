/*
 * A model's main branch in Hugging Face's cache, which holds only the files
 * that some program has asked for.  A model's entry there has:
 *
 *	refs/main               the commit
 *	snapshots/COMMIT/FILE   a link to the file in blobs/
 *	.no_exist/COMMIT/FILE   a mark that the model lacks it, which not every mirror causes
 *	trees/COMMIT.json       the list of all files, from a recent snapshot_download
 *	blobs/HASH.incomplete   a download that has not ended
 */
#ifndef HUB_SNAPSHOT_H
#define HUB_SNAPSHOT_H

#include "base/buf.h"

/* A zeroed one can be freed. */
struct snapshot {
	struct buf entry, commit;
	struct buf subfolder; /* empty, or with a slash at its end */
};

/* Return 1 if the entry has a main branch, and fill a zeroed `s` with strings; else 0, or -1. */
int snapshot_open(struct snapshot *s, const char *entry, struct span subfolder, struct error *err);

/* Append the path of the folder that has the tokenizer's files. */
void snapshot_add_folder(const struct snapshot *s, struct buf *path);

/* Fail, naming the model, if a file that may change its ids has not been downloaded. */
int snapshot_check(const struct snapshot *s, const char *name, struct error *err);

void snapshot_free(struct snapshot *s);

#endif
