#include "cli/destination.h"

#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "base/signals.h"
#include "cli/message.h"
#include "load/textfile.h"

/* The output, and the rejects. */
static const char *volatile unfinished_files[2];
static bool committed;

static void
remove_unfinished_files(void)
{
	for (size_t i = 0; i < COUNT_OF(unfinished_files); i++)
		if (unfinished_files[i] != NULL)
			(void)unlink(unfinished_files[i]);
}

static int
check_is_no_input(const struct outfile *out, const struct options *o, struct error *err)
{
	struct stat target, input;

	if (outfile_stat(out, &target) < 0 || !S_ISREG(target.st_mode))
		return 0;
	for (size_t i = 0; i < o->operand_count; i++)
		if (file_stat_input(o->operands[i], &input) == 0 && file_is_same(&input, &target))
			return error_usage(err,
			    "%s: the input is also the output; choose another with -o",
			    o->operands[i]);
	if (textfile_was_read(&target))
		return error_usage(err,
		    "%s: this run reads that file, as its model or settings; choose another with -o",
		    out->name);
	return 0;
}

static void
note_other_extension(const char *path, const char *format)
{
	static const struct {
		const char *extension, *format;
	} known[] = {{".tsv", "tsv"}, {".json", "json"}, {".jsonl", "json"}, {".ndjson", "json"},
	    {".npy", "npy"}, {".bin", "bin"}, {".arrow", "arrow"}, {".csv", "CSV"}, {".npz", "npz"},
	    {".parquet", "Parquet"}, {".feather", "Feather"}, {".gz", "gzip"}, {".zst", "zstd"},
	    {".xz", "xz"}, {".bz2", "bzip2"}};
	const char *extension = strrchr(path, '.');

	for (size_t i = 0; extension != NULL && i < COUNT_OF(known); i++)
		if (strcasecmp(extension, known[i].extension) == 0 &&
		    strcmp(format, known[i].format) != 0)
			message_note(
			    "%s holds %s, not %s; its extension does not choose the format", path,
			    format, known[i].format);
}

/* Open a file that has been chosen. */
static int
open_file(struct outfile *out, const struct options *o, const char *volatile *unfinished,
    struct error *err)
{
	if (check_is_no_input(out, o, err) < 0)
		return -1;
	/* Opening a FIFO may block, so signals are held only for a real file. */
	if (out->kind != OUTFILE_REPLACED)
		return outfile_open(out, err);
	signals_hold(true);

	int rc = outfile_open(out, err);

	if (out->temporary.len > 0) {
		*unfinished = out->temporary.data;
		signals_on_fatal(remove_unfinished_files);
	}
	signals_hold(false);
	return rc;
}

int
destination_open(
    struct outfile *out, const struct options *o, const char *format, struct error *err)
{
	if (outfile_choose(out, option_text(o, OPT_OUTPUT), err) < 0)
		return -1;
	out->format = format;
	return open_file(out, o, &unfinished_files[0], err);
}

/* Whether two files would end up under one name, whether or not that exists yet. */
static bool
have_one_target(const struct outfile *a, const struct outfile *b)
{
	struct stat first, second;

	if (outfile_stat(a, &first) == 0 && outfile_stat(b, &second) == 0)
		return S_ISREG(first.st_mode) && file_is_same(&first, &second) &&
		    (a->kind == OUTFILE_REPLACED || b->kind == OUTFILE_REPLACED);
	if (a->kind != OUTFILE_REPLACED || b->kind != OUTFILE_REPLACED ||
	    strcmp(a->target.data + file_folder_length(a->target.data),
		b->target.data + file_folder_length(b->target.data)) != 0)
		return false;

	/* The first one's temporary file shows in the second one's folder only if they are one
	 * folder. */
	struct buf path = {0};

	buf_printf(&path, "%.*s%s", (int)file_folder_length(b->target.data), b->target.data,
	    a->temporary.data + file_folder_length(a->temporary.data));

	bool same = buf_string(&path) != NULL && file_exists(path.data);

	buf_free(&path);
	return same;
}

int
destination_open_rejects(
    struct outfile *rejects, const struct outfile *out, const struct options *o, struct error *err)
{
	if (outfile_choose(rejects, option_text(o, OPT_REJECTS), err) < 0)
		return -1;
	rejects->format = "json";
	if (have_one_target(out, rejects))
		return option_error(
		    o, OPT_REJECTS, err, "names the output's own file; choose another");
	return open_file(rejects, o, &unfinished_files[1], err);
}

bool
destination_is_terminal(const struct options *o)
{
	struct outfile out;
	struct error ignored; /* destination_open will meet it again */
	struct stat st;
	bool terminal = outfile_choose(&out, option_text(o, OPT_OUTPUT), &ignored) == 0 &&
	    outfile_stat(&out, &st) == 0 && S_ISCHR(st.st_mode) &&
	    outfile_open(&out, &ignored) == 0 && isatty(out.fd);

	outfile_free(&out);
	return terminal;
}

int
destination_commit(struct outfile *out, struct error *err)
{
	if (out->kind != OUTFILE_REPLACED)
		return outfile_commit(out, err);
	signals_hold(true);
	if (outfile_commit(out, err) < 0)
		return -1;
	committed = true;
	note_other_extension(out->name, out->format);
	return 0;
}

void
destination_free(struct outfile *out)
{
	signals_hold(true);
	signals_on_fatal(NULL);
	unfinished_files[0] = unfinished_files[1] = NULL;
	outfile_free(out);
	signals_hold(committed);
}

int
destination_print(
    const struct options *o, const char *format, const struct buf *text, struct error *err)
{
	struct outfile out;
	int rc = -1;

	if (buf_check(text, err) < 0)
		return -1;
	if (destination_open(&out, o, format, err) == 0 &&
	    outfile_write(&out, buf_span(text), err) == 0)
		rc = destination_commit(&out, err);
	destination_free(&out);
	return rc;
}

const char *
destination_folder(const struct options *o)
{
	const char *path = option_text(o, OPT_OUTPUT);

	return path != NULL && span_ends(span_of(path), "/") ? path : NULL;
}
