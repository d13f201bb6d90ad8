/* wptok chunk: text to passages that fit a token budget. */
#include <inttypes.h>

#include "cli/input_options.h"
#include "cli/message.h"
#include "cli/model_options.h"
#include "cli/output_options.h"
#include "cli/row_options.h"
#include "cli/run.h"
#include "corpus/chunker.h"

static const char *const keys[] = {"record", "chunk", "start", "end", "length", "text"};

struct chunking {
	const struct options *options;
	struct input_spec spec;
	struct loaded_model loaded;
	struct kept_names kept;
	size_t budget, specials;
	uint64_t blank_records;
};

struct worker {
	const struct chunking *chunking;
	struct chunker chunker;
	struct units units;
	uint64_t blank_records;
};

static int
worker_init(void *command, void *worker)
{
	const struct chunking *c = command;
	const struct options *o = c->options;
	struct worker *w = worker;

	w->chunking = c;
	w->units = (struct units){.kernel = kernel_in_use(), .unit = option_unit(o)};
	w->chunker = (struct chunker){&c->loaded.model, encoder_new(&c->loaded.model, true),
	    c->budget, option_number(o, OPT_OVERLAP, 0)};
	return w->chunker.encoder == NULL ? -1 : 0;
}

static void
write_chunk(const struct worker *w, const struct record *record, uint64_t number,
    struct chunk chunk, struct buf *out)
{
	struct range place = units_range(&w->units, chunk.bytes);
	uint64_t numbers[] = {
	    record->index, number, place.start, place.end, chunk.tokens + w->chunking->specials};
	struct line line = {.out = out, .json = true};

	line_kept(&line, w->chunking->kept, record, SIZE_MAX);
	for (size_t i = 0; i < COUNT_OF(numbers); i++) {
		line_key(&line, keys[i]);
		buf_add_number(out, (int64_t)numbers[i]);
	}
	line_key(&line, keys[COUNT_OF(numbers)]);
	line_text(&line, span_range(record->texts[0].text, chunk.bytes));
	line_end(&line);
}

static int
chunk_record(void *worker, const struct record *record, struct sink *out, struct error *err)
{
	struct worker *w = worker;
	struct chunk chunk;
	uint64_t number = 0;
	int rc = 0;

	if (units_index(&w->units, record->texts[0].text) < 0)
		return error_memory(err);
	chunker_start(&w->chunker, record->texts[0].text);
	while (sink_flush_if_full(out) == 0 && (rc = chunker_next(&w->chunker, &chunk, err)) > 0)
		write_chunk(w, record, number++, chunk, &out->buf);
	w->blank_records += number == 0;
	return rc < 0 ? -1 : 0;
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
}

static int
prepare(struct chunking *c, struct options *o, struct error *err)
{
	const struct template *template = &c->loaded.model.templates[0];

	if (!option_is_set(o, OPT_MAX_LENGTH))
		return error_usage(err, "chunk needs -n, the most tokens that a chunk may have");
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

	run.job.may_fail_part_way = c.budget < CHUNKER_SAFE_BUDGET ||
	    c.loaded.about.own_normalizer.len > 0 || c.loaded.about.own_pretokenizer;
	if (rc == 0)
		rc = run_job(o, &run, err);
	if (rc == 0 && c.blank_records > 0)
		message_note("%" PRIu64 " blank record%s gave no chunk", c.blank_records,
		    plural(c.blank_records));
	input_spec_free(&c.spec);
	loaded_model_free(&c.loaded);
	return rc;
}
