#include "base/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

#define LINKS_MAX 40

/* That includes /dev/stdout, and any other name for where it leads. */
static bool
is_standard_output(const char *path)
{
	struct stat named, standard;

	return path == NULL || strcmp(path, "-") == 0 ||
	    (strncmp(path, "/dev/", 5) == 0 && stat(path, &named) == 0 &&
		fstat(STDOUT_FILENO, &standard) == 0 && file_is_same(&named, &standard));
}

/* Whether the path is an entry of /dev/fd, or of another process's /proc/PID/fd. */
static bool
names_descriptor(struct buf *path, bool *own)
{
	size_t len = file_folder_length(path->data);
	char first = path->data[len];
	struct stat folder, descriptors;
	uint64_t number;

	if (!span_number(span_from(buf_span(path), len), INT_MAX, &number))
		return false;
	path->data[len] = '\0';

	int rc = stat(len > 0 ? path->data : ".", &folder);

	path->data[len] = first;
	if (rc < 0 || stat("/dev/fd", &descriptors) < 0 || folder.st_dev != descriptors.st_dev)
		return false;
	*own = folder.st_ino == descriptors.st_ino;
	return true;
}

/*
 * Follow links as far as a descriptor.  Unlike realpath, this also follows a
 * link to a file that is yet to be.
 */
static int
follow_links(struct buf *path)
{
	for (int links = 0; links < LINKS_MAX; links++) {
		char link[4096];
		bool own;

		if (buf_string(path) == NULL) {
			errno = ENOMEM;
			return -1;
		}
		if (names_descriptor(path, &own))
			return 0;

		ssize_t len = readlink(path->data, link, sizeof(link));

		if (len < 0)
			return errno == EINVAL || errno == ENOENT ? 0 : -1;
		path->len = link[0] == '/' ? 0 : file_folder_length(path->data);
		buf_add(path, (struct span){link, (size_t)len});
	}
	errno = ELOOP;
	return -1;
}

int
outfile_choose(struct outfile *o, const char *path, struct error *err)
{
	struct stat st;
	bool own;

	*o = (struct outfile){OUTFILE_DESCRIPTOR, .fd = -1, .name = path};
	if (is_standard_output(path)) {
		o->name = "stdout";
		o->descriptor = STDOUT_FILENO;
		return 0;
	}
	buf_add_string(&o->target, path);
	if (follow_links(&o->target) < 0)
		return error_system(err, path);
	if (!names_descriptor(&o->target, &own))
		o->kind =
		    stat(path, &st) < 0 || S_ISREG(st.st_mode) ? OUTFILE_REPLACED : OUTFILE_DIRECT;
	else if (own)
		o->descriptor =
		    (int)strtol(o->target.data + file_folder_length(o->target.data), NULL, 10);
	else
		o->kind = OUTFILE_DIRECT;
	return 0;
}

int
outfile_stat(const struct outfile *o, struct stat *st)
{
	return o->kind == OUTFILE_DESCRIPTOR ? fstat(o->descriptor, st) : stat(o->name, st);
}

/* As stat, for the folder of a file that will be replaced. */
static int
stat_folder(const struct outfile *o, struct stat *st)
{
	char path[PATH_MAX];

	(void)snprintf(
	    path, sizeof(path), "%.*s.", (int)file_folder_length(o->target.data), o->target.data);
	return stat(path, st);
}

bool
outfile_same_target(const struct outfile *a, const struct outfile *b)
{
	struct stat first, second;

	if (outfile_stat(a, &first) == 0 && outfile_stat(b, &second) == 0)
		return S_ISREG(first.st_mode) && file_is_same(&first, &second) &&
		    (a->kind == OUTFILE_REPLACED || b->kind == OUTFILE_REPLACED);
	return a->kind == OUTFILE_REPLACED && b->kind == OUTFILE_REPLACED &&
	    strcmp(a->target.data + file_folder_length(a->target.data),
		b->target.data + file_folder_length(b->target.data)) == 0 &&
	    stat_folder(a, &first) == 0 && stat_folder(b, &second) == 0 &&
	    file_is_same(&first, &second);
}

bool
outfile_can_rewind(const struct outfile *o)
{
	if (o->kind == OUTFILE_DESCRIPTOR)
		return o->descriptor != STDOUT_FILENO && lseek(o->descriptor, 0, SEEK_CUR) == 0 &&
		    (fcntl(o->descriptor, F_GETFL) & O_APPEND) == 0;
	return o->kind == OUTFILE_REPLACED || strcmp(o->name, "/dev/null") == 0;
}

/*
 * Give the new file the old one's owner, group and mode, or the mode that
 * creating it would give.  Being refused any of them is no reason to stop.
 */
static void
copy_attributes(int fd, const char *old)
{
	struct stat st;
	mode_t mask = umask(0);

	umask(mask);
	if (stat(old, &st) < 0)
		st.st_mode = 0666 & ~mask;
	else if (fchown(fd, st.st_uid, st.st_gid) < 0 && fchown(fd, (uid_t)-1, st.st_gid) < 0)
		st.st_mode &=
		    ~(mask & 070); /* another group must not inherit the old one's rights */
	(void)fchmod(fd, st.st_mode & 0777);
}

static int
open_temporary(struct outfile *o, struct error *err)
{
	if (access(o->target.data, W_OK) < 0 && errno != ENOENT)
		return error_system(err, o->name);
	buf_add(&o->temporary, (struct span){o->target.data, file_folder_length(o->target.data)});
	buf_add_string(&o->temporary, ".wptok-XXXXXX");
	if (buf_string(&o->temporary) == NULL) {
		o->temporary.len = 0;
		return error_memory(err);
	}
	o->fd = mkstemp(o->temporary.data);
	if (o->fd < 0) {
		o->temporary.len = 0;
		return error_system(err, o->name);
	}
	copy_attributes(o->fd, o->target.data);
	return 0;
}

int
outfile_open(struct outfile *o, struct error *err)
{
	if (o->kind == OUTFILE_REPLACED)
		return open_temporary(o, err);
	/* A copy, so that closing it leaves standard error open for the notes. */
	if (o->kind == OUTFILE_DESCRIPTOR)
		o->fd = fcntl(o->descriptor, F_DUPFD_CLOEXEC, 0);
	else
		o->fd = open(o->name, O_WRONLY | O_NOCTTY | O_APPEND | O_CLOEXEC);
	return o->fd < 0 ? error_system(err, o->name) : 0;
}

int
outfile_write(struct outfile *o, struct span bytes, struct error *err)
{
	file_widen_pipe(o->fd, bytes.len, &o->widened);
	return file_write_all(o->fd, bytes) < 0 ? error_system(err, o->name) : 0;
}

int
outfile_write_at(struct outfile *o, uint64_t place, struct span bytes, struct error *err)
{
	return lseek(o->fd, (off_t)place, SEEK_SET) < 0 ? error_system(err, o->name) :
							  outfile_write(o, bytes, err);
}

int
outfile_read_at(struct outfile *o, uint64_t place, void *bytes, size_t size, struct error *err)
{
	ssize_t got = file_read_at(o->fd, (off_t)place, bytes, size);

	if (got < 0)
		return error_system(err, o->name);
	if ((size_t)got < size)
		return error_set(err, "%s: the file shrank while it was written", o->name);
	return 0;
}

int
outfile_rewind(struct outfile *o, struct error *err)
{
	return lseek(o->fd, 0, SEEK_SET) < 0 ? error_system(err, o->name) : 0;
}

static int
close_file(struct outfile *o, struct error *err)
{
	int fd = o->fd;

	/* Otherwise a power cut could leave neither file.  Some file systems cannot sync. */
	if (o->temporary.len > 0 && file_exists(o->target.data) && fsync(fd) < 0 && errno != EINVAL)
		return error_system(err, o->name);
	o->fd = -1;
	/* Some file systems report a full disk only now. */
	return close(fd) < 0 ? error_system(err, o->name) : 0;
}

static int
put_in_place(struct outfile *o, struct error *err)
{
	if (o->temporary.len > 0 && rename(o->temporary.data, o->target.data) < 0)
		return error_system(err, o->name);
	o->temporary.len = 0;
	return 0;
}

int
outfile_commit(struct outfile *o, struct error *err)
{
	return close_file(o, err) < 0 ? -1 : put_in_place(o, err);
}

/* The old first file keeps a second name until both are in place, where links are possible. */
int
outfile_commit_both(struct outfile *first, struct outfile *second, struct error *err)
{
	struct buf old = {0};

	if (close_file(first, err) < 0 || close_file(second, err) < 0)
		return -1;
	buf_printf(&old, "%s-old", first->temporary.data);

	bool is_linked = buf_string(&old) != NULL && link(first->target.data, old.data) == 0;
	int rc = old.failed ? error_memory(err) : put_in_place(first, err);

	if (rc == 0 && (rc = put_in_place(second, err)) < 0 &&
	    (!is_linked || rename(old.data, first->target.data) < 0))
		(void)unlink(first->target.data);
	if (is_linked)
		(void)unlink(old.data);
	buf_free(&old);
	return rc;
}

void
outfile_free(struct outfile *o)
{
	if (o->fd >= 0)
		(void)close(o->fd);
	if (o->temporary.len > 0)
		(void)unlink(o->temporary.data);
	buf_free(&o->target);
	buf_free(&o->temporary);
}
