#include "cli/run.h"

#include <unistd.h>

#include "base/env.h"
#include "base/file.h"
#include "cli/destination.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "pipeline/cpus.h"
#include "pipeline/stream.h"

/* The size of all the input, or 0 if some of it is no regular file. */
static uint64_t
input_size(const struct options *o)
{
	uint64_t total = 0;
	struct stat st;

	for (size_t i = 0; i < o->operand_count; i++) {
		if (file_stat_input(o->operands[i], &st) < 0 || !S_ISREG(st.st_mode))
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

static void
report_progress(void *progress, uint64_t bytes)
{
	progress_update(progress, bytes);
}

static int
run_to(struct outfile *out, const struct options *o, const struct run *run, struct buf *notes,
    struct error *err)
{
	bool watched = !option_is_set(o, OPT_QUIET) && isatty(STDERR_FILENO) && !isatty(out->fd);
	struct progress progress;
	struct pipeline_settings settings = {run->input, o->operands, o->operand_count,
	    option_is_set(o, OPT_THREADS) ? option_number(o, OPT_THREADS, 0) : cpus_usable(""),
	    .out = out, .progress = report_progress, .listener = &progress};

	if (choose_batch_bytes(&settings.batch_bytes, err) < 0)
		return -1;
	progress_start(&progress, watched, watched ? input_size(o) : 0);

	int rc = pipeline_run(&settings, &run->job, notes, err);

	progress_end(&progress);
	if (rc < 0 || (run->verdict != NULL && run->verdict(run->job.command, err) < 0))
		return -1;
	return destination_commit(out, err);
}

int
run_job(const struct options *o, const struct run *run, struct error *err)
{
	struct outfile out;
	struct buf notes = {0};
	int rc = destination_open(&out, o, run->format, err) < 0 ?
	    -1 :
	    run_to(&out, o, run, &notes, err);

	/* A failed run gets its one line, and nothing that depends on timing. */
	if (rc == 0)
		message_notes(buf_span(&notes));
	destination_free(&out);
	buf_free(&notes);
	return rc;
}
