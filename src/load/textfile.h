/* Small text files, read whole: model files, configuration and lists. */
#ifndef LOAD_TEXTFILE_H
#define LOAD_TEXTFILE_H

#include <sys/stat.h>

#include "base/buf.h"

#define TEXTFILE_BYTES_MAX ((size_t)256 << 20)

/* Read a UTF-8 file into `store`, and set *text to it without its BOM. */
int textfile_read(const char *path, struct buf *store, struct span *text, struct error *err);

/* The same, but refuse what a failed download leaves in a model file's place. */
int textfile_read_model(const char *path, struct buf *store, struct span *text, struct error *err);

/* Whether either call has read this file, so that no output may replace it. */
bool textfile_was_read(const struct stat *st);

/* Count a file as read, since the cache has stood in for it. */
void textfile_note_read(const struct stat *st);

#endif
