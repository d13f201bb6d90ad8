/* wptok chunk: text to passages that fit a token budget. */
#include <inttypes.h>

#include "cli/destination.h"
#include "cli/input_options.h"
#include "cli/message.h"
#include "cli/model_options.h"
#include "cli/output_options.h"
#include "cli/row_options.h"
#include "cli/run.h"
#include "corpus/chunker.h"
#include "output/arrow.h"

static const char *const keys[] = {"record", "chunk", "start", "end", "length", "text"};
#define NUMBERS (COUNT_OF(keys) - 1)

struct chunking {
	const struct options *options;
	struct input_spec spec;
	struct loaded_model loaded;
	struct kept_names kept;
	size_t budget, specials;
	bool as_arrow;
	struct arrow_stream arrow;
	uint64_t blank_records;
};

struct worker {
	const struct chunking *chunking;
	struct chunker chunker;
	struct units units;
	struct arrow_writer arrow;
	uint64_t blank_records;
};

static int
worker_init(void *command, void *worker)
{
	struct chunking *c = command;
	const struct options *o = c->options;
	struct worker *w = worker;

	w->chunking = c;
	w->arrow.stream = &c->arrow;
	w->units = (struct units){.kernel = kernel_in_use(), .unit = option_unit(o)};
	w->chunker = (struct chunker){&c->loaded.model, encoder_new(&c->loaded.model, true),
	    c->budget, option_number(o, OPT_OVERLAP, 0)};
	return w->chunker.encoder == NULL ? -1 : 0;
}

static int
write_json(const struct worker *w, const struct record *record, const uint64_t numbers[NUMBERS],
    struct span text, struct sink *out, struct error *err)
{
	struct line line = {.out = &out->buf, .json = true};

	line_kept(&line, w->chunking->kept, record, SIZE_MAX);
	for (size_t i = 0; i < NUMBERS; i++) {
		line_key(&line, keys[i]);
		buf_add_number(line.out, (int64_t)numbers[i]);
	}
	line_key(&line, keys[NUMBERS]);
	line_text(&line, text);
	line_end(&line);
	return sink_flush_if_full(out) < 0 ? error_memory(err) : 0;
}

static int
write_chunk(struct worker *w, const struct record *record, uint64_t number, struct chunk chunk,
    struct sink *out, struct error *err)
{
	struct range place = units_range(&w->units, chunk.bytes);
	uint64_t numbers[] = {
	    record->index, number, place.start, place.end, chunk.tokens + w->chunking->specials};
	struct span text = chunker_join(&w->chunker, chunk.bytes);

	if (w->chunker.joined.failed)
		return error_memory(err);
	if (!w->chunking->as_arrow)
		return write_json(w, record, numbers, text, out, err);

	struct arrow_column *columns = arrow_begin_row(&w->arrow, w->chunking->kept, record);

	if (columns == NULL)
		return error_memory(err);
	for (size_t i = 0; i < NUMBERS; i++)
		buf_add_binary(&columns[i].values.buf, numbers[i], sizeof(int64_t));
	buf_add(&columns[NUMBERS].values.buf, text);
	return arrow_end_row(&w->arrow, out, err);
}

static int
chunk_record(void *worker, const struct record *record, struct sink *out, struct error *err)
{
	struct worker *w = worker;
	struct chunk chunk;
	uint64_t number = 0;
	int rc = units_index(&w->units, record->texts[0].text) < 0 ?
	    error_memory(err) :
	    chunker_start(&w->chunker, record->prefix, record->texts[0].text, err);

	while (rc == 0 && (rc = chunker_next(&w->chunker, &chunk, err)) > 0)
		rc = write_chunk(w, record, number++, chunk, out, err);
	w->blank_records += rc == 0 && number == 0;
	return arrow_end_record(&w->arrow, out, rc);
}

static int
merge(void *command, void *worker, struct error *err)
{
	struct chunking *c = command;
	const struct worker *w = worker;

	(void)err;
	c->blank_records += w->blank_records;
	return 0;
}

static void
worker_free(void *worker)
{
	struct worker *w = worker;

	encoder_free(w->chunker.encoder);
	chunker_free(&w->chunker);
	units_free(&w->units);
	arrow_writer_free(&w->arrow);
}

static void
write_schema(void *command, uint64_t body_bytes, struct buf *out)
{
	struct chunking *c = command;

	(void)body_bytes;
	arrow_add_kept(&c->arrow, c->kept);
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		arrow_add_column(&c->arrow,
		    (struct arrow_type){span_of(keys[i]), i < NUMBERS ? ARROW_SIGNED : ARROW_STRING,
			sizeof(int64_t)});
	arrow_begin(&c->arrow, out);
}

static int
end_batch(void *worker, bool failed, struct sink *out, struct error *err)
{
	return arrow_end_batch(&((struct worker *)worker)->arrow, failed, out, err);
}

static int
finish(void *command, struct sink *out, struct error *err)
{
	(void)err;
	arrow_finish(&((struct chunking *)command)->arrow, true, &out->buf);
	return 0;
}

static void
salvage(void *command, struct buf *out)
{
	arrow_finish(&((struct chunking *)command)->arrow, false, out);
}

static void
use_arrow(struct run *run)
{
	run->job.head = write_schema;
	run->job.end_batch = end_batch;
	run->job.finish = finish;
	run->job.salvage = salvage;
	run->format = "arrow";
}

static int
prepare(struct chunking *c, struct options *o, struct error *err)
{
	const struct template *template = &c->loaded.model.templates[0];

	if (!option_is_set(o, OPT_MAX_LENGTH))
		return error_usage(err, "chunk needs -n, the most tokens that a chunk may have");
	c->as_arrow = option_is(o, OPT_FORMAT, "arrow");
	if (option_is_typed(o, OPT_FORMAT) && !c->as_arrow && !option_is(o, OPT_FORMAT, "json"))
		return option_error(o, OPT_FORMAT, err, "takes only json or arrow here");
	if (c->as_arrow && destination_is_terminal(o))
		return error_usage(err, "-f arrow is not for a terminal; use -o or a pipe");
	if (input_from_options(&c->spec, o, err) < 0 ||
	    output_kept_names(&c->kept, o, &c->spec, keys, COUNT_OF(keys), err) < 0 ||
	    model_from_options(&c->loaded, o, err) < 0)
		return -1;
	c->specials = template_special_count(template);
	return room_from_options(o, template, 1, &c->budget, err);
}

int
chunk_main(struct options *o, struct error *err)
{
	struct chunking c = {.options = o};
	struct run run = {&c.spec,
	    {&c, sizeof(struct worker), .worker_init = worker_init, .record = chunk_record,
		.merge = merge, .worker_free = worker_free},
	    "json"};
	int rc = prepare(&c, o, err);

	if (c.as_arrow)
		use_arrow(&run);
	run.job.may_fail_part_way = c.spec.prefix.len > 0 || c.budget < CHUNKER_SAFE_BUDGET ||
	    model_may_refuse(&c.loaded.model) || c.loaded.about.own_normalizer.len > 0 ||
	    c.loaded.about.own_pretokenizer;
	if (rc == 0)
		rc = run_job(o, &run, err);
	if (rc == 0 && c.blank_records > 0)
		message_note("%" PRIu64 " blank record%s gave no chunk", c.blank_records,
		    plural(c.blank_records));
	arrow_stream_free(&c.arrow);
	input_spec_free(&c.spec);
	loaded_model_free(&c.loaded);
	return rc;
}
