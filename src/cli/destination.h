/* Where a command's output goes: -o, or standard output. */
#ifndef CLI_DESTINATION_H
#define CLI_DESTINATION_H

#include "base/outfile.h"
#include "cli/options.h"
#include "output/export.h"

/*
 * Open it, unless it is a file that the run reads.  A signal removes the
 * temporary file.  Call destination_free even after a failure.
 */
int destination_open(struct outfile *out, const struct options *o, struct error *err);

/* The same for PREFIX.bin and PREFIX.idx.  `names` keeps those for messages. */
int destination_open_indexed(struct outfile *out, struct outfile *index, struct buf names[2],
    const struct options *o, struct error *err);

/* Whether it is a terminal.  This opens nothing but a device. */
bool destination_is_terminal(const struct options *o);

/* Put the file and any index in place.  From then on, no signal changes the exit status. */
int destination_commit(struct outfile *out, struct outfile *index, struct error *err);

void destination_free(struct outfile *out);

/* All three, for a command whose whole output is at hand. */
int destination_print(const struct options *o, const struct buf *text, struct error *err);

/* The same as destination_open, for --rejects.  `out` is open, and so is any `index`. */
int destination_open_rejects(struct outfile *rejects, const struct outfile *out,
    const struct outfile *index, const struct options *o, struct error *err);

/* What -o names, if that ends in a slash; else NULL. */
const char *destination_folder(const struct options *o);

/* A model's folder on its way out.  Zero it and set `path` before use. */
struct out_folder {
	const char *path;
	const char *names[EXPORT_FILES_MAX];
	struct buf contents[EXPORT_FILES_MAX];
	size_t count;
};

/*
 * Name the files that the model needs, and refuse any that the run reads or --rejects names.
 * Refuse a folder whose own chat template would take the place of that in `about`.
 */
int destination_check_folder(struct out_folder *f, const struct options *o, const struct model *m,
    const struct description *about, struct error *err);

/* Write all of them, or none. */
int destination_commit_folder(const struct out_folder *f, struct error *err);
void destination_free_folder(struct out_folder *f);

#endif
