#include "base/staging.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/outfile.h"
#include "base/signals.h"

static struct staging *volatile unfinished;

static void
clean_up(void)
{
	struct staging *s = unfinished;
	char *path = s->hidden.data;

	for (size_t i = 0; i < s->count; i++)
		if (s->staged[i].len > 0 && !s->staged[i].failed)
			(void)unlink(s->staged[i].data);
	for (size_t len = s->hidden.len; len > s->existing; len--)
		if (len == s->hidden.len || path[len] == '/') {
			path[len] = '\0';
			(void)rmdir(path);
		}
}

/* As mkdir -p, for all but the last part of the hidden folder's path. */
static int
make_folders(struct staging *s, struct error *err)
{
	char *path = s->hidden.data;

	for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
		*slash = '\0';

		bool exists = file_is_directory(path);
		int rc = exists || mkdir(path, 0777) == 0 || errno == EEXIST ?
		    0 :
		    error_system(err, path);

		*slash = '/';
		if (exists)
			s->existing = (size_t)(slash - path);
		if (rc < 0)
			return -1;
	}
	return 0;
}

static int
make_paths(struct staging *s, const char *folder, const char *const *names, struct error *err)
{
	if (file_join(&s->hidden, folder, ".wptok-XXXXXX") == NULL) {
		s->hidden.len = 0;
		return error_memory(err);
	}
	if (make_folders(s, err) < 0)
		return -1;
	if (mkdtemp(s->hidden.data) == NULL)
		return error_system(err, folder);
	for (size_t i = 0; i < s->count; i++)
		if (file_join(&s->staged[i], s->hidden.data, names[i]) == NULL ||
		    file_join(&s->final[i], folder, names[i]) == NULL)
			return error_memory(err);
	return 0;
}

int
staging_begin(struct staging *s, const char *folder, const char *const *names, size_t count,
    struct error *err)
{
	assert(count <= STAGING_FILES_MAX);
	s->count = count;
	signals_hold(true);
	unfinished = s;
	signals_on_fatal(clean_up);

	int rc = make_paths(s, folder, names, err);

	signals_hold(false);
	return rc;
}

/* Choose the ith file, which must be a regular one, and no other name for an earlier one. */
static int
choose_file(const struct staging *s, struct outfile *files, size_t i, struct error *err)
{
	const char *path = s->final[i].data;

	if (outfile_choose(&files[i], path, err) < 0)
		return -1;
	if (files[i].kind != OUTFILE_REPLACED)
		return error_usage(
		    err, "%s: that is not a file; choose another folder with -o", path);
	for (size_t k = 0; k < i; k++)
		if (files[k].fd >= 0 && outfile_same_target(&files[k], &files[i]))
			return error_usage(err,
			    "%s and %s are one file; choose another folder with -o", files[k].name,
			    path);
	return 0;
}

/* A link may lead to another file system, so a staged file is copied and not moved. */
static int
copy_file(const char *from, struct outfile *to, struct error *err)
{
	struct buf contents = {0};
	int fd = open(from, O_RDONLY | O_CLOEXEC);
	int rc = fd < 0 || file_read_all(fd, &contents, SIZE_MAX) < 0 ? error_system(err, from) : 0;

	if (rc == 0 &&
	    (outfile_open(to, err) < 0 || outfile_write(to, buf_span(&contents), err) < 0))
		rc = -1;
	if (rc == 0 && fsync(to->fd) < 0)
		rc = error_system(err, to->name);
	if (fd >= 0)
		(void)close(fd);
	buf_free(&contents);
	return rc;
}

int
staging_install(const struct staging *s, bool clears, struct error *err)
{
	struct outfile files[STAGING_FILES_MAX];
	size_t count = 0;
	int rc = 0;

	signals_hold(true);
	for (; rc == 0 && count < s->count; count++) {
		files[count] = (struct outfile){.fd = -1};
		if (file_exists(s->staged[count].data) &&
		    (rc = choose_file(s, files, count, err)) == 0)
			rc = copy_file(s->staged[count].data, &files[count], err);
	}
	for (size_t i = count; i-- > 0; outfile_free(&files[i]))
		if (rc == 0 && files[i].fd >= 0)
			rc = outfile_commit(&files[i], err);
		else if (rc == 0 && clears && unlink(s->final[i].data) < 0 && errno != ENOENT)
			rc = error_system(err, s->final[i].data);
	signals_hold(false);
	return rc;
}

void
staging_end(struct staging *s)
{
	signals_hold(true);
	if (unfinished == s) {
		clean_up();
		signals_on_fatal(NULL);
		unfinished = NULL;
	}
	signals_hold(false);
	buf_free(&s->hidden);
	for (size_t i = 0; i < s->count; i++) {
		buf_free(&s->staged[i]);
		buf_free(&s->final[i]);
	}
}
