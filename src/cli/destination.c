#include "cli/destination.h"

#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "base/signals.h"
#include "cli/message.h"
#include "load/textfile.h"

static const char *volatile unfinished_file;
static bool committed;

static void
remove_unfinished_file(void)
{
	(void)unlink(unfinished_file);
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

int
destination_open(
    struct outfile *out, const struct options *o, const char *format, struct error *err)
{
	if (outfile_choose(out, option_text(o, OPT_OUTPUT), err) < 0 ||
	    check_is_no_input(out, o, err) < 0)
		return -1;
	out->format = format;
	/* Opening a FIFO may block, so signals are held only for a real file. */
	if (out->kind != OUTFILE_REPLACED)
		return outfile_open(out, err);
	signals_hold(true);

	int rc = outfile_open(out, err);

	if (out->temporary.len > 0) {
		unfinished_file = out->temporary.data;
		signals_on_fatal(remove_unfinished_file);
	}
	signals_hold(false);
	return rc;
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
