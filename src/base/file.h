/* System calls on files that ride out signals and short transfers. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <sys/stat.h>
#include <sys/types.h>

#include "base/buf.h"

/* Append all that fd holds.  Fails with errno set, to EFBIG past max bytes. */
int file_read_all(int fd, struct buf *b, size_t max);

/* Read up to `size` bytes from a place, and fewer only at the file's end.  Fails with errno set. */
ssize_t file_read_at(int fd, off_t place, void *bytes, size_t size);

/* Waits if fd is non-blocking.  Fails with errno set. */
int file_write_all(int fd, struct span bytes);

/* Write a new file.  This also checks `contents`. */
int file_create(const char *path, const struct buf *contents, struct error *err);

/*
 * Call with each transfer.  The first large one enlarges fd's buffer, if it is
 * a pipe and the system allows, so that neither end waits so often.
 */
void file_widen_pipe(int fd, size_t transferred, bool *tried);

static inline bool
file_is_same(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* When a file's contents last changed; and when they, or anything else about it, did. */
#ifdef __APPLE__
#define file_modified(st) ((st)->st_mtimespec)
#define file_changed(st) ((st)->st_ctimespec)
#else
#define file_modified(st) ((st)->st_mtim)
#define file_changed(st) ((st)->st_ctim)
#endif

/* As stat, but "-" is standard input. */
int file_stat_input(const char *path, struct stat *st);

bool file_exists(const char *path);
bool file_is_directory(const char *path);

/* The length of the folder part of a path, with its slash. */
size_t file_folder_length(const char *path);

/* Set b to "folder/name", and return that string or NULL. */
char *file_join(struct buf *b, const char *folder, const char *name);

#endif
