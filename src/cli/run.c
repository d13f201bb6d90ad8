#include "cli/run.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/env.h"
#include "base/file.h"
#include "base/signals.h"
#include "cli/destination.h"
#include "cli/doubling.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "input/unpacker.h"
#include "pipeline/cpus.h"
#include "pipeline/stream.h"

struct destinations {
	struct outfile out, index, rejects;
	struct buf names[2]; /* of the first two, if there is an index */
	struct pipeline_report report;
	bool is_complete; /* all the input was read, whatever the verdict */
};

/* The size of all the input, or 0 if some of it is packed or no regular file. */
static uint64_t
input_size(const struct options *o)
{
	uint64_t total = 0;
	struct stat st;

	for (size_t i = 0; i < o->operand_count; i++) {
		if (file_stat_input(o->operands[i], &st) < 0 || !S_ISREG(st.st_mode) ||
		    unpacker_of_path(o->operands[i]) != NULL)
			return 0;
		total += (uint64_t)st.st_size;
	}
	return total;
}

static int
choose_batch_bytes(size_t *bytes, struct error *err)
{
	const char *text = env_get("WPTOK_BATCH_BYTES");
	uint64_t value = STREAM_BATCH_BYTES;

	if (text != NULL && (!span_number(span_of(text), SINK_BYTES / 2, &value) || value == 0))
		return error_usage(
		    err, "WPTOK_BATCH_BYTES takes a whole number from 1 to %zu", SINK_BYTES / 2);
	*bytes = (size_t)value;
	return 0;
}

static int
run_pipeline(
    struct destinations *d, const struct options *o, const struct run *run, struct error *err)
{
	bool watched = !option_is_set(o, OPT_QUIET) && isatty(STDERR_FILENO) && !isatty(d->out.fd);
	struct progress progress;
	struct doubling doubling = {o, run->frames};
	struct pipeline_settings settings = {run->input, o->operands, o->operand_count,
	    option_is_set(o, OPT_THREADS) ? option_number(o, OPT_THREADS, 0) : cpus_usable(""),
	    .out = &d->out, .rejects = option_is_set(o, OPT_REJECTS) ? &d->rejects : NULL,
	    .progress = progress_update, .listener = &progress,
	    .check_first = run->frames != NULL ? doubling_check_record : NULL,
	    .checker = &doubling};

	if (choose_batch_bytes(&settings.batch_bytes, err) < 0 ||
	    (run->frames != NULL && !run->input->as_is &&
		doubling_check_prefix(&doubling, err) < 0))
		return -1;
	progress_start(&progress, watched, watched ? input_size(o) : 0);

	int rc = pipeline_run(&settings, &run->job, &d->report, err);

	progress_end(&progress);
	return rc;
}

static int
run_to(struct destinations *d, const struct options *o, const struct run *run, struct error *err)
{
	/* An output must never be in place without the list of what it lacks. */
	if (run_pipeline(d, o, run, err) < 0 ||
	    (option_is_set(o, OPT_REJECTS) && destination_commit(&d->rejects, NULL, err) < 0))
		return -1;
	if (d->report.rejected > 0 && d->report.rejected == d->report.records)
		return error_set(err, "every record is bad; %s has the reasons", d->rejects.name);
	d->is_complete = true;
	if (run->verdict != NULL && run->verdict(run->job.command, err) < 0)
		return -1;
	if (run->folder != NULL)
		return destination_commit_folder(run->folder, err);
	return destination_commit(&d->out, d->index.fd >= 0 ? &d->index : NULL, err);
}

static void
report_rejects(const struct destinations *d)
{
	struct error line;

	error_format(&line, false, "%" PRIu64 " bad record%s left out; see %s", d->report.rejected,
	    plural(d->report.rejected), d->rejects.name);
	message_always(line.text);
}

int
run_job(const struct options *o, const struct run *run, struct error *err)
{
	struct destinations d = {.out.fd = -1, .index.fd = -1, .rejects.fd = -1};
	bool has_index = run->job.output != NULL && run->job.output->format->finish_index != NULL;
	int rc = has_index ? destination_open_indexed(&d.out, &d.index, d.names, o, err) :
			     destination_open(&d.out, o, err);

	if (has_index)
		run->job.output->index = &d.index;
	if (rc == 0 && option_is_set(o, OPT_REJECTS))
		rc = destination_open_rejects(
		    &d.rejects, &d.out, has_index ? &d.index : NULL, o, err);
	if (rc == 0)
		rc = run_to(&d, o, run, err);
	/* A failed run gets its one line, and nothing that depends on timing. */
	if (rc == 0)
		message_notes(buf_span(&d.report.notes));
	if (d.is_complete && d.report.rejected > 0)
		report_rejects(&d);
	signals_hold(true);
	outfile_free(&d.rejects);
	outfile_free(&d.index);
	destination_free(&d.out);
	buf_free(&d.names[0]);
	buf_free(&d.names[1]);
	buf_free(&d.report.notes);
	return rc;
}
