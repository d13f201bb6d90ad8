/* wptok decode: ids to text. */
#include "base/escape.h"
#include "cli/run.h"
#include "cli/setup.h"
#include "input/ids.h"

struct decode {
	struct input_spec spec;
	struct loaded_model loaded;
	bool keep_special, pieces, json, raw;
};

struct worker {
	const struct decode *decode;
	struct tokens tokens;
	struct decoding decoding;
};

static int
worker_init(void *command, void *worker, struct encoder **encoder)
{
	struct worker *w = worker;

	(void)encoder;
	w->decode = command;
	return 0;
}

/* Whether the token is padding, or one that the template adds. */
static bool
is_framing(const struct model *m, int32_t id)
{
	const struct template *t = &m->templates[0];

	for (size_t i = 0; i < t->count; i++)
		if (t->slots[i].text < 0 && t->slots[i].id == id)
			return true;
	return id == m->pad_id;
}

/* The ids inside a row's padding and its template's frame.  The text may spell those tokens too. */
static struct slice
unframed(const struct model *m, const struct tokens *row)
{
	const struct template *t = &m->templates[0];
	const struct template_slot *opening = t->slots, *closing = t->slots + t->count - 1;
	size_t first = 0, end = row->count;

	while (first < end && row->ids[first] == m->pad_id)
		first++;
	while (first < end && row->ids[end - 1] == m->pad_id)
		end--;
	for (; opening->text < 0; opening++)
		first += first < end && row->ids[first] == opening->id;
	for (; closing->text < 0; closing--)
		end -= first < end && row->ids[end - 1] == closing->id;
	return (struct slice){first, end - first};
}

static void
drop_framing(const struct model *m, struct tokens *row)
{
	size_t kept = 0;

	for (size_t i = 0; i < row->count; i++)
		if (!is_framing(m, row->ids[i]))
			row->ids[kept++] = row->ids[i];
	row->count = kept;
}

static int
decode_record(void *worker, const struct record *record, const struct encoding *texts,
    struct sink *out, struct error *err)
{
	struct worker *w = worker;
	const struct model *m = &w->decode->loaded.model;

	(void)texts;
	if (ids_read(&w->decode->spec, &m->vocab, record->texts[0].text, &w->tokens, err) < 0)
		return -1;
	if (!w->decode->keep_special && !w->decode->raw)
		drop_framing(m, &w->tokens);

	struct slice text = w->decode->raw && !w->decode->keep_special ?
	    unframed(m, &w->tokens) :
	    (struct slice){0, w->tokens.count};

	if (model_decode(m, &w->decoding, w->tokens.ids + text.first, text.count, w->decode->pieces,
		err) < 0)
		return -1;
	if (w->decode->raw) {
		buf_add(&out->buf, buf_span(&w->decoding.out.text));
		return 0;
	}
	/* A line end inside a token would shift every later row. */
	buf_add_string(&out->buf, w->decode->json ? "{\"text\":" : "");
	(w->decode->json ? escape_json : escape_breaks)(&out->buf, buf_span(&w->decoding.out.text));
	buf_add_string(&out->buf, w->decode->json ? "}\n" : "\n");
	return 0;
}

static void
worker_free(void *worker)
{
	struct worker *w = worker;

	tokens_free(&w->tokens);
	decoding_free(&w->decoding);
}

static int
check_decoder(const struct description *about, struct error *err)
{
	if (about->decoder_error.len == 0)
		return 0;
	return error_set(err, "%.*s; -F tokens prints the tokens", (int)about->decoder_error.len,
	    about->decoder_error.data);
}

static int
prepare(struct decode *d, struct options *o, struct error *err)
{
	const struct dtype *dtype = output_dtype_at(option_number(o, OPT_DTYPE, 0));
	const struct model *m = &d->loaded.model;

	if (option_is_typed(o, OPT_FIELDS) && !d->pieces)
		return option_error(o, OPT_FIELDS, err, "takes only tokens here");
	if (option_is_typed(o, OPT_DTYPE) && !option_is(o, OPT_INPUT, "bin"))
		return option_error(o, OPT_DTYPE, err, "is for -i bin");
	if (input_from_options(&d->spec, o, err) < 0 || model_from_options(&d->loaded, o, err) < 0)
		return -1;

	const struct template_slot *last = &m->templates[0].slots[m->templates[0].count - 1];

	d->spec.bin = (struct bin_spec){
	    dtype->size, dtype->min < 0, last->text < 0 ? last->id : -1, m->pad_id};
	if (d->spec.format == &format_bin && d->spec.bin.closing_id > dtype->max)
		return option_error(o, OPT_DTYPE, err,
		    "%s cannot hold the closing token, %d, so the file has a wider one",
		    dtype->name, d->spec.bin.closing_id);
	return d->pieces ? 0 : check_decoder(&d->loaded.about, err);
}

int
decode_main(struct options *o, struct error *err)
{
	struct decode d = {.keep_special = option_is_set(o, OPT_KEEP_SPECIAL),
	    .pieces = option_is(o, OPT_FIELDS, "tokens"),
	    .raw = option_is_set(o, OPT_RAW),
	    .json = option_is(o, OPT_FORMAT, "json"),
	    .spec.reads_ids = true};
	struct run run = {&d.spec,
	    {&d, sizeof(struct worker), .worker_init = worker_init, .record = decode_record,
		.worker_free = worker_free}};
	int rc = prepare(&d, o, err) < 0 ? -1 : run_job(o, &run, err);

	input_spec_free(&d.spec);
	loaded_model_free(&d.loaded);
	return rc;
}
