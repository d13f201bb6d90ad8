#include "load/textfile.h"

#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "base/magic.h"
#include "base/simd/simd.h"
#include "base/utf8.h"

/* Models and settings are read by one thread, at the start, and from few files. */
static struct stat files_read[64];
static size_t files_read_count;

void
textfile_note_read(const struct stat *st)
{
	files_read[files_read_count++ % COUNT_OF(files_read)] = *st;
}

bool
textfile_was_read(const struct stat *st)
{
	for (size_t i = 0; i < min_size(files_read_count, COUNT_OF(files_read)); i++)
		if (file_is_same(&files_read[i], st))
			return true;
	return false;
}

static int
check_text(const char *path, struct span text, struct error *err)
{
	if (simd_in_use()->is_utf8(text))
		return 0;
	if (magic_refuse_binary(text, err) < 0)
		return error_locate(err, path, 0);
	if (magic_encoding(text) != NULL)
		return error_set(err,
		    "%s: this is UTF-16 or UTF-32; convert it with iconv -f %s -t utf-8", path,
		    magic_encoding(text));
	text.len = utf8_valid_prefix(text);
	error_format(err, false, "invalid UTF-8");
	return error_locate(err, path, span_count(text, '\n') + 1);
}

int
textfile_read(const char *path, struct buf *store, struct span *text, struct error *err)
{
	int fd = open(path, O_RDONLY);
	struct stat st;

	if (fd < 0)
		return error_system(err, path);
	if (fstat(fd, &st) == 0)
		textfile_note_read(&st);
	store->len = 0;

	int rc = file_read_all(fd, store, TEXTFILE_BYTES_MAX);

	if (rc < 0 && errno == EFBIG)
		error_format(err, false, "%s: the file is larger than %zu MiB", path,
		    TEXTFILE_BYTES_MAX >> 20);
	else if (rc < 0)
		error_format_errno(err, path);
	(void)close(fd);
	*text = buf_span(store);
	span_skip(text, UTF8_BOM);
	return rc < 0 ? -1 : check_text(path, *text, err);
}

static bool
opens_with(struct span text, const char *prefix)
{
	return text.len >= strlen(prefix) && strncasecmp(text.data, prefix, strlen(prefix)) == 0;
}

int
textfile_read_model(const char *path, struct buf *store, struct span *text, struct error *err)
{
	if (textfile_read(path, store, text, err) < 0)
		return -1;

	struct span start = span_trim(*text);

	if (opens_with(start, "version https://git-lfs"))
		return error_set(
		    err, "%s: this is a Git LFS pointer, not the file; run git lfs pull", path);
	if (opens_with(start, "<!doctype html") || opens_with(start, "<html") ||
	    opens_with(start, "<?xml"))
		return error_set(
		    err, "%s: this is an HTML page, not a model file; download it again", path);
	return 0;
}
