#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/pages.h"

/* After a failed call on fd, say whether another try makes sense. */
static bool
worth_retrying(int fd, short event)
{
	struct pollfd wanted = {.fd = fd, .events = event};

	if (errno == EAGAIN && poll(&wanted, 1, -1) >= 0)
		return true;
	return errno == EINTR;
}

int
file_read_all(int fd, struct buf *b, size_t max)
{
	struct stat st;
	size_t expected = 4096;

	if (fstat(fd, &st) == 0 && S_ISREG(st.st_mode))
		expected += min_size((size_t)st.st_size, max);
	while (expected <= max && b->len <= max) {
		char *to = buf_room(b, b->len == 0 ? expected : 1024);

		if (to == NULL) {
			errno = ENOMEM;
			return -1;
		}

		if (b->len == 0)
			pages_touch(to, expected);

		size_t gap = pages_read_gap(to);
		ssize_t got = read(fd, to + gap, b->cap - b->len - gap);

		if (got == 0)
			return 0;
		if (got > 0) {
			memmove(to, to + gap, (size_t)got);
			b->len += (size_t)got;
		} else if (!worth_retrying(fd, POLLIN)) {
			return -1;
		}
	}
	errno = EFBIG;
	return -1;
}

ssize_t
file_read_at(int fd, off_t place, void *bytes, size_t size)
{
	size_t done = 0;

	while (done < size) {
		ssize_t got = pread(fd, (char *)bytes + done, size - done, place + (off_t)done);

		if (got > 0)
			done += (size_t)got;
		else if (got == 0)
			break;
		else if (errno != EINTR)
			return -1;
	}
	return (ssize_t)done;
}

int
file_write_all(int fd, struct span bytes)
{
	while (bytes.len > 0) {
		ssize_t put = write(fd, bytes.data, bytes.len);

		if (put >= 0)
			bytes = span_from(bytes, (size_t)put);
		else if (!worth_retrying(fd, POLLOUT))
			return -1;
	}
	return 0;
}

void
file_widen_pipe(int fd, size_t transferred, bool *tried)
{
	if (*tried || transferred < (size_t)32 << 10)
		return;
	*tried = true;
#ifdef HAVE_SETPIPE_SZ
	(void)fcntl(fd, F_SETPIPE_SZ, 1 << 20);
#else
	(void)fd;
#endif
}

int
file_stat_input(const char *path, struct stat *st)
{
	return strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, st) : stat(path, st);
}

bool
file_exists(const char *path)
{
	struct stat st;

	return lstat(path, &st) == 0;
}

bool
file_is_directory(const char *path)
{
	struct stat st;

	return stat(path, &st) == 0 && S_ISDIR(st.st_mode);
}

size_t
file_folder_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash != NULL ? (size_t)(slash - path) + 1 : 0;
}

char *
file_join(struct buf *b, const char *folder, const char *name)
{
	b->len = 0;
	buf_printf(b, "%s%s%s", folder, span_ends(span_of(folder), "/") ? "" : "/", name);
	return buf_string(b);
}

int
file_create(const char *path, const struct buf *contents, struct error *err)
{
	if (buf_check(contents, err) < 0)
		return -1;

	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
	int rc = fd < 0 || file_write_all(fd, buf_span(contents)) < 0 ? error_system(err, path) : 0;

	if (fd >= 0 && close(fd) < 0 && rc == 0)
		rc = error_system(err, path);
	return rc;
}
