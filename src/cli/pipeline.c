#include "cli/pipeline.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/destination.h"
#include "cli/message.h"
#include "cli/process.h"
#include "cli/progress.h"
#include "input/reader.h"
#include "pipeline/cpus.h"
#include "pipeline/stream.h"

/* One thread's share, allocated by that thread so that none share a cache line. */
struct hand {
	struct reader reader;
	bool hired;
	bool spent; /* it has failed, so none of its later batches will be written */
	max_align_t state[];
};

struct pipeline {
	const struct steps *steps;
	void *command;
	struct splitter splitter;
	struct hand **hands;
	struct outfile out;
	struct buf text; /* that goes before or after the records' */
	struct progress progress;
};

static int
peek(const struct pipeline *p, const struct batch *b, struct error *err)
{
	struct reader reader = {0};
	int rc = reader_init(&reader, p->splitter.spec) < 0 ? error_memory(err) : 0;

	if (rc == 0) {
		reader_start(&reader, b);
		if (reader_next(&reader, err) > 0)
			p->steps->peek(p->command, &reader.record);
		else
			rc = error_locate(err, b->file, reader.line);
	}
	reader_free(&reader);
	return rc;
}

static void
split(void *context, struct batch *b)
{
	struct pipeline *p = context;
	struct error err;

	splitter_split(&p->splitter, b);
	if (p->steps->peek != NULL && b->record == 0 && p->splitter.record > 0 &&
	    peek(p, b, &err) < 0) {
		b->err = err;
		b->failed = true;
		b->in.len = b->start;
	}
}

static struct hand *
hand_for(struct pipeline *p, size_t worker)
{
	struct hand *hand = p->hands[worker];

	if (hand != NULL)
		return hand;
	hand = p->hands[worker] = calloc(1, sizeof(*hand) + p->steps->worker_size);
	if (hand == NULL)
		return NULL;
	hand->spent = reader_init(&hand->reader, p->splitter.spec) < 0;
	return hand;
}

/* A large record that may fail part-way is written only after a dry run has passed. */
static int
write_record(const struct pipeline *p, struct hand *hand, struct batch *b)
{
	struct sink *out = &b->out;

	out->may_discard = p->steps->may_fail_part_way;
	out->discarded = false;
	if (p->steps->record(hand->state, &hand->reader.record, out, &b->err) < 0)
		return -1;
	if (!out->discarded)
		return 0;
	out->buf.len = out->whole;
	out->may_discard = out->discarded = false;
	return p->steps->record(hand->state, &hand->reader.record, out, &b->err);
}

static int
work_through(const struct pipeline *p, struct hand *hand, struct batch *b)
{
	int rc;

	reader_start(&hand->reader, b);
	while ((rc = reader_next(&hand->reader, &b->err)) > 0) {
		/* Not before the first record, which the command may have peeked at. */
		if (!hand->hired && p->steps->worker_init(p->command, hand->state) < 0)
			rc = error_memory(&b->err);
		else
			rc = write_record(p, hand, b);
		hand->hired = true;
		if (rc == 0 && sink_end_record(&b->out) < 0)
			rc = error_memory(&b->err);
		if (rc < 0)
			break;
	}
	if (rc == 0)
		return 0;
	b->out.buf.len = b->out.whole;
	return error_locate(&b->err, b->file, reader_line_of_item(&hand->reader, b->err.item));
}

static void
work(void *context, size_t worker, struct batch *b)
{
	struct pipeline *p = context;
	struct hand *hand = hand_for(p, worker);

	if (hand == NULL || hand->spent) {
		error_format(&b->err, false, "out of memory");
		b->failed = true;
	} else if (work_through(p, hand, b) < 0) {
		b->failed = hand->spent = true;
	}
}

static int
commit(void *context, const struct batch *b, struct error *err)
{
	struct pipeline *p = context;
	struct span bytes = buf_span(&b->out.buf);

	progress_update(&p->progress, b->position);
	if (p->steps->commit != NULL)
		return p->steps->commit(p->command, bytes, err);
	return outfile_write(&p->out, bytes, err);
}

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
	const char *text = process_getenv("WPTOK_BATCH_BYTES");
	uint64_t value = STREAM_BATCH_BYTES;

	if (text != NULL && (!span_number(span_of(text), SINK_BYTES / 2, &value) || value == 0))
		return error_usage(
		    err, "WPTOK_BATCH_BYTES takes a whole number from 1 to %zu", SINK_BYTES / 2);
	*bytes = (size_t)value;
	return 0;
}

static int
flush_text(struct pipeline *p, struct error *err)
{
	struct span text = buf_span(&p->text);

	p->text.len = 0;
	return p->text.failed ? error_memory(err) : outfile_write(&p->out, text, err);
}

static int
describe_suspects(struct pipeline *p, size_t threads, struct error *err)
{
	struct suspects all = {0};

	for (size_t i = 0; i < threads; i++)
		if (p->hands[i] != NULL)
			suspects_merge(&all, &p->hands[i]->reader.suspects);
	suspects_describe(&all, p->splitter.record, &p->splitter.notes);
	return buf_check(&p->splitter.notes, err);
}

static int
run_steps(struct pipeline *p, const struct stream_job *job, struct error *err)
{
	const struct steps *steps = p->steps;

	if ((steps->begin != NULL && steps->begin(p->command, &p->out, &p->text, err) < 0) ||
	    flush_text(p, err) < 0 || stream_run(job, err) < 0)
		return -1;
	progress_end(&p->progress);
	for (size_t i = 0; steps->merge != NULL && i < job->threads; i++)
		if (p->hands[i] != NULL && p->hands[i]->hired &&
		    steps->merge(p->command, p->hands[i]->state, err) < 0)
			return -1;
	if (describe_suspects(p, job->threads, err) < 0 ||
	    (steps->finish != NULL && steps->finish(p->command, &p->text, err) < 0) ||
	    flush_text(p, err) < 0)
		return -1;
	if (steps->verdict != NULL && steps->verdict(p->command, err) < 0)
		return -1;
	return destination_commit(&p->out, err);
}

static void
dismiss_hands(struct pipeline *p, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (p->hands[i] == NULL)
			continue;
		if (p->steps->worker_free != NULL)
			p->steps->worker_free(p->hands[i]->state);
		reader_free(&p->hands[i]->reader);
		free(p->hands[i]);
	}
	free(p->hands);
}

static const char *
format_written(const struct options *o)
{
	if (o->command == CMD_CHUNK)
		return "json";
	if (option_is_set(o, OPT_FORMAT))
		return option_text(o, OPT_FORMAT);
	return command_takes(o->command, OPT_FORMAT) ? "tsv" : "text";
}

int
pipeline_run(const struct options *o, const struct input_spec *spec, const struct steps *steps,
    void *command, struct error *err)
{
	struct pipeline p = {.steps = steps, .command = command, .splitter.spec = spec};
	struct stream_job job = {.paths = o->operands,
	    .path_count = o->operand_count,
	    .threads =
		option_is_set(o, OPT_THREADS) ? option_number(o, OPT_THREADS, 0) : cpus_usable(""),
	    .context = &p,
	    .split = split,
	    .work = work,
	    .commit = commit};

	if (choose_batch_bytes(&job.batch_bytes, err) < 0)
		return -1;
	p.hands = calloc(job.threads, sizeof(struct hand *));
	if (p.hands == NULL)
		return error_memory(err);

	int rc = destination_open(&p.out, o, format_written(o), err);

	if (rc == 0) {
		bool watched =
		    !option_is_set(o, OPT_QUIET) && isatty(STDERR_FILENO) && !isatty(p.out.fd);

		progress_start(&p.progress, watched, watched ? input_size(o) : 0);
		rc = run_steps(&p, &job, err);
		progress_end(&p.progress);
	}
	/* A failed run gets its one line, and nothing that depends on timing. */
	if (rc == 0)
		message_notes(buf_span(&p.splitter.notes));
	destination_free(&p.out);
	dismiss_hands(&p, job.threads);
	splitter_free(&p.splitter);
	buf_free(&p.text);
	return rc;
}
