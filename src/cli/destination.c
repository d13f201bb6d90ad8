#include "cli/destination.h"

#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/signals.h"
#include "base/staging.h"
#include "load/folder.h"
#include "load/textfile.h"

enum { OUTPUT, INDEX, REJECTS, FILE_COUNT };

static const char *volatile unfinished_files[FILE_COUNT];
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
destination_open(struct outfile *out, const struct options *o, struct error *err)
{
	if (outfile_choose(out, option_text(o, OPT_OUTPUT), err) < 0)
		return -1;
	return open_file(out, o, &unfinished_files[OUTPUT], err);
}

static int
choose_part(struct outfile *part, struct buf *name, const char *extension, const struct options *o,
    struct error *err)
{
	buf_printf(name, "%s%s", option_text(o, OPT_OUTPUT), extension);
	if (buf_string(name) == NULL)
		return error_memory(err);
	if (outfile_choose(part, name->data, err) < 0)
		return -1;
	return part->kind == OUTFILE_REPLACED ?
	    0 :
	    error_usage(err, "%s: that is not a file; choose another prefix with -o", name->data);
}

int
destination_open_indexed(struct outfile *out, struct outfile *index, struct buf names[2],
    const struct options *o, struct error *err)
{
	if (choose_part(out, &names[OUTPUT], ".bin", o, err) < 0 ||
	    choose_part(index, &names[INDEX], ".idx", o, err) < 0)
		return -1;
	if (outfile_same_target(out, index))
		return error_usage(err, "%s and %s are one file; choose another prefix with -o",
		    out->name, index->name);
	return open_file(out, o, &unfinished_files[OUTPUT], err) < 0 ?
	    -1 :
	    open_file(index, o, &unfinished_files[INDEX], err);
}

int
destination_open_rejects(struct outfile *rejects, const struct outfile *out,
    const struct outfile *index, const struct options *o, struct error *err)
{
	if (outfile_choose(rejects, option_text(o, OPT_REJECTS), err) < 0)
		return -1;
	if (outfile_same_target(out, rejects) ||
	    (index != NULL && outfile_same_target(index, rejects)))
		return option_error(
		    o, OPT_REJECTS, err, "names the output's own file; choose another");
	return open_file(rejects, o, &unfinished_files[REJECTS], err);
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
destination_commit(struct outfile *out, struct outfile *index, struct error *err)
{
	if (out->kind != OUTFILE_REPLACED)
		return outfile_commit(out, err);
	signals_hold(true);
	if ((index != NULL ? outfile_commit_both(out, index, err) : outfile_commit(out, err)) < 0)
		return -1;
	committed = true;
	return 0;
}

void
destination_free(struct outfile *out)
{
	signals_hold(true);
	signals_on_fatal(NULL);
	for (size_t i = 0; i < FILE_COUNT; i++)
		unfinished_files[i] = NULL;
	outfile_free(out);
	signals_hold(committed);
}

int
destination_print(const struct options *o, const struct buf *text, struct error *err)
{
	struct outfile out;
	int rc = -1;

	if (buf_check(text, err) < 0)
		return -1;
	if (destination_open(&out, o, err) == 0 && outfile_write(&out, buf_span(text), err) == 0)
		rc = destination_commit(&out, NULL, err);
	destination_free(&out);
	return rc;
}

const char *
destination_folder(const struct options *o)
{
	const char *path = option_text(o, OPT_OUTPUT);

	return path != NULL && span_ends(span_of(path), "/") ? path : NULL;
}

static int
check_folder_file(const char *path, const struct options *o, struct error *err)
{
	struct outfile file, rejects = {.fd = -1};
	int rc = outfile_choose(&file, path, err) < 0 ? -1 : check_is_no_input(&file, o, err);

	if (rc == 0 && option_is_set(o, OPT_REJECTS) &&
	    (rc = outfile_choose(&rejects, option_text(o, OPT_REJECTS), err)) == 0 &&
	    outfile_same_target(&file, &rejects))
		rc = option_error(
		    o, OPT_REJECTS, err, "names %s, a file of the output; choose another", path);
	outfile_free(&file);
	outfile_free(&rejects);
	return rc;
}

static int
check_template_file(const char *path, struct span template, struct error *err)
{
	struct buf file = {0}, store = {0};
	struct span text;

	if (json_is_none(template) || !file_exists(path))
		return 0;

	int rc = textfile_read(path, &file, &text, err);

	if (rc == 0 &&
	    (json_type(template) != JSON_STRING ||
		!span_equal(text, json_text(template, &store, &(bool){0}))))
		rc = store.failed ?
		    error_memory(err) :
		    error_usage(err,
			"%s would take the place of the model's chat template; remove it, or choose another -o",
			path);
	buf_free(&file);
	buf_free(&store);
	return rc;
}

int
destination_check_folder(struct out_folder *f, const struct options *o, const struct model *m,
    const struct description *about, struct error *err)
{
	struct buf path = {0};
	int rc = 0;

	f->count = export_folder_names(m, f->names);
	for (size_t i = 0; rc == 0 && i < f->count; i++)
		rc = file_join(&path, f->path, f->names[i]) == NULL ?
		    error_memory(err) :
		    check_folder_file(path.data, o, err);
	if (rc == 0)
		rc = file_join(&path, f->path, folder_files[FOLDER_CHAT_TEMPLATE]) == NULL ?
		    error_memory(err) :
		    check_template_file(path.data, buf_span(&about->chat_template), err);
	buf_free(&path);
	return rc;
}

int
destination_commit_folder(const struct out_folder *f, struct error *err)
{
	struct staging staging = {0};
	int rc = staging_begin(&staging, f->path, f->names, f->count, err);

	for (size_t i = 0; rc == 0 && i < f->count; i++)
		rc = file_create(staging.staged[i].data, &f->contents[i], err);
	if (rc == 0)
		rc = staging_install(&staging, false, err);
	staging_end(&staging);
	return rc;
}

void
destination_free_folder(struct out_folder *f)
{
	for (size_t i = 0; i < COUNT_OF(f->contents); i++)
		buf_free(&f->contents[i]);
}
