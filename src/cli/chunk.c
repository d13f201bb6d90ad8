/* wptok chunk: text to passages that fit a token budget. */
#include <inttypes.h>

#include "cli/message.h"
#include "cli/run.h"
#include "cli/setup.h"
#include "corpus/chunker.h"

#define SHORT_TEXT_BYTES 65536

struct chunking {
	const struct options *options;
	struct input_spec spec;
	struct loaded_model loaded;
	struct output_spec output;
	size_t budget, specials;
	uint64_t blank_records;
};

struct worker {
	const struct chunking *chunking;
	struct chunker chunker;
	struct units units;
	struct writer writer;
	struct row_text text;
	struct row row;
	uint64_t blank_records;
};

static int
worker_init(void *command, void *worker, struct encoder **encoder)
{
	struct chunking *c = command;
	const struct options *o = c->options;
	struct worker *w = worker;

	w->chunking = c;
	w->row.texts = &w->text;
	w->units = (struct units){.simd = simd_in_use(), .unit = option_unit(o)};
	*encoder = encoder_new(c->loaded.plan, DETAIL_OFFSETS);
	w->chunker = (struct chunker){
	    &c->loaded.model, *encoder, c->budget, option_number(o, OPT_OVERLAP, 0)};
	return *encoder == NULL ? -1 : writer_init(&w->writer, &c->output);
}

/* A text's start is tokenized with its neighbours, unless the text might be one huge word. */
static size_t
list_text(const void *command, const struct record *record, struct encoding *texts)
{
	static const struct cell nothing = {.text = {"", 0}};
	const struct chunking *c = command;
	bool is_short = record->texts->text.len <= SHORT_TEXT_BYTES;

	encoding_init(texts, is_short ? record->texts : &nothing, c->budget + 1);
	return 1;
}

static int
write_chunk(struct worker *w, struct chunk chunk, struct sink *out, struct error *err)
{
	struct range place = units_range(&w->units, chunk.bytes);

	w->row.start = place.start;
	w->row.end = place.end;
	w->row.length = chunk.tokens + w->chunking->specials;
	w->text.text = chunker_join(&w->chunker, chunk.bytes);
	return w->chunker.joined.failed ?
	    error_memory(err) :
	    w->writer.spec->format->row(&w->writer, &w->row, out, err);
}

static int
chunk_record(void *worker, const struct record *record, const struct encoding *texts,
    struct sink *out, struct error *err)
{
	struct worker *w = worker;
	struct chunk chunk;
	int rc = units_index(&w->units, record->texts[0].text) < 0 ?
	    error_memory(err) :
	    chunker_start(&w->chunker, record->prefix, record->texts[0].text, texts, err);

	w->row.record = record;
	w->row.record_index = record->index;
	for (w->row.window = 0; rc == 0 && (rc = chunker_next(&w->chunker, &chunk, err)) > 0;
	     w->row.window++)
		rc = write_chunk(w, chunk, out, err);
	w->blank_records += rc == 0 && w->row.window == 0;
	return writer_end_record(&w->writer, out, rc);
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

	chunker_free(&w->chunker);
	units_free(&w->units);
	writer_free(&w->writer);
}

static int
end_batch(void *worker, bool failed, struct sink *out, struct error *err)
{
	return writer_end_batch(&((struct worker *)worker)->writer, failed, out, err);
}

static int
prepare(struct chunking *c, struct options *o, struct error *err)
{
	const struct template *template = &c->loaded.model.templates[0];

	if (!option_is_set(o, OPT_MAX_LENGTH))
		return error_usage(err, "chunk needs -n, the most tokens that a chunk may have");
	if (option_check_unit(o, err) < 0 || input_from_options(&c->spec, o, err) < 0 ||
	    output_for_chunks(&c->output, o, &c->spec, err) < 0 ||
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
	    {&c, sizeof(struct worker), .worker_init = worker_init, .list_texts = list_text,
		.record = chunk_record, .output = &c.output, .end_batch = end_batch, .merge = merge,
		.worker_free = worker_free}};
	int rc = prepare(&c, o, err);

	run.job.may_fail_part_way = c.spec.prefix.len > 0 || c.budget < CHUNKER_SAFE_BUDGET ||
	    model_may_refuse(&c.loaded.model) || c.loaded.about.own_normalizer.len > 0 ||
	    c.loaded.about.own_pretokenizer;
	if (rc == 0)
		rc = run_job(o, &run, err);
	if (rc == 0 && c.blank_records > 0)
		message_note("%" PRIu64 " blank record%s gave no chunk", c.blank_records,
		    plural(c.blank_records));
	input_spec_free(&c.spec);
	loaded_model_free(&c.loaded);
	return rc;
}
