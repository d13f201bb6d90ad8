/* wptok count: how many tokens each file has, as wc counts its words. */
#include "base/escape.h"
#include "cli/message.h"
#include "cli/run.h"
#include "cli/setup.h"
#include "output/line.h"

struct count {
	const struct options *options;
	struct input_spec spec;
	struct loaded_model loaded;
	struct chat chat;

	/* As the batches are committed. */
	uint64_t of_file, total;
	bool file_failed;
	size_t failures;
};

struct worker {
	const struct count *count;
	uint64_t of_batch;
};

static int
worker_init(void *command, void *worker, struct encoder **encoder)
{
	struct worker *w = worker;

	w->count = command;
	*encoder = encoder_new(w->count->loaded.plan, DETAIL_COUNT);
	return *encoder == NULL ? -1 : 0;
}

static int
count_record(void *worker, const struct record *record, const struct encoding *texts,
    struct sink *out, struct error *err)
{
	struct worker *w = worker;

	(void)out;
	if (w->count->spec.format == &format_files && !w->count->spec.encoding_named &&
	    span_has(record->texts[0].text, '\0'))
		return error_set(err,
		    "NUL bytes, so this is not text; if it is, name its encoding with --encoding");
	for (size_t i = 0; i < record->text_count; i++)
		w->of_batch += texts[i].tokens.count;
	return 0;
}

static int
count_lines(void *worker, const struct encoding *lines, struct sink *out, struct error *err)
{
	(void)out;
	(void)err;
	((struct worker *)worker)->of_batch += lines->tokens.count - lines->line_count;
	return 0;
}

/* A batch's output is its count. */
static int
end_batch(void *worker, bool failed, struct sink *out, struct error *err)
{
	struct worker *w = worker;

	(void)failed;
	buf_add_binary(&out->buf, w->of_batch, sizeof(w->of_batch));
	w->of_batch = 0;
	return buf_check(&out->buf, err);
}

static void
write_count(const struct options *o, uint64_t tokens, const char *name, struct buf *out)
{
	struct line l = {out, option_is(o, OPT_FORMAT, "json")};

	if (l.json) {
		line_key(&l, "file");
		line_any_text(&l, span_of(name));
	}
	line_key(&l, "tokens");
	buf_add_number(out, (int64_t)tokens);
	if (!l.json && (o->operand_count > 1 || strcmp(name, "-") != 0)) {
		line_key(&l, "file");
		escape_breaks(out, span_of(name));
	}
	line_end(&l);
}

static void
gather(void *command, const struct batch *b, struct span output, struct buf *out)
{
	struct count *c = command;

	if (b->opens_file) {
		c->of_file = 0;
		c->file_failed = false;
	}
	if (b->failed && !c->file_failed) {
		message_always(b->err.text);
		c->file_failed = true;
		c->failures++;
	}
	/* A file that is one rejected record has no count, not one of 0. */
	c->file_failed |= c->spec.format == &format_files && b->rejects.len > 0;
	if (output.len > 0)
		c->of_file += load64(output.data);
	if (b->ends_file && !c->file_failed) {
		write_count(c->options, c->of_file, b->path, out);
		c->total += c->of_file;
	}
}

static int
write_total(void *command, struct sink *out, struct error *err)
{
	const struct count *c = command;

	(void)err;
	if (c->options->operand_count > 1 && !option_is(c->options, OPT_FORMAT, "json"))
		write_count(c->options, c->total, "total", &out->buf);
	return 0;
}

static int
check_failures(void *command, struct error *err)
{
	const struct count *c = command;

	if (c->failures == 0)
		return 0;
	error_format(err, false, "%zu file%s not counted", c->failures, plural(c->failures));
	if (option_is_set(c->options, OPT_OUTPUT))
		error_append(
		    err, ", so -o makes no file; to keep the other counts, redirect the output");
	return -1;
}

int
count_main(struct options *o, struct error *err)
{
	struct count c = {.options = o};
	struct run run = {&c.spec,
	    {&c, sizeof(struct worker), .worker_init = worker_init, .record = count_record,
		.lines = count_lines, .end_batch = end_batch, .gather = gather,
		.finish = write_total},
	    check_failures};
	int rc = -1;

	if (input_from_options(&c.spec, o, err) == 0 &&
	    model_from_options(&c.loaded, o, err) == 0 &&
	    chat_from_options(&c.chat, o, &c.loaded, &c.spec, err) == 0) {
		c.spec.ignores_bom = normalizer_removes(&c.loaded.model.normalizer, 0xfeff);
		rc = run_job(o, &run, err);
	}
	chat_free(&c.chat);
	input_spec_free(&c.spec);
	loaded_model_free(&c.loaded);
	return rc;
}
