/* wptok words: one row for each word, with its attributes. */
#include "cli/input_options.h"
#include "cli/model_options.h"
#include "cli/output_options.h"
#include "cli/pipeline.h"
#include "cli/row_options.h"
#include "load/textfile.h"
#include "output/word_rows.h"
#include "words/lexical.h"

struct words_command {
	const struct options *options;
	struct input_spec spec;
	struct loaded_model loaded;
	struct word_spec output;
};

struct worker {
	struct encoder *encoder;
	struct row_text text;
	struct word_writer writer;
};

static int
begin(void *command, struct outfile *out, struct buf *head, struct error *err)
{
	const struct words_command *c = command;

	(void)out;
	(void)err;
	if (!c->output.json)
		word_rows_header(&c->output, head);
	return 0;
}

static int
worker_init(void *command, void *worker)
{
	const struct words_command *c = command;
	struct worker *w = worker;

	w->writer.spec = &c->output;
	w->text.units =
	    (struct units){.kernel = c->options->kernel, .unit = option_unit(c->options)};
	w->encoder = encoder_new(&c->loaded.model, true);
	w->writer.encoder = w->encoder;
	return w->encoder == NULL ? -1 : 0;
}

static int
list_words(void *worker, const struct record *record, struct sink *out, struct error *err)
{
	struct worker *w = worker;

	w->text.text = record->texts[0].text;
	if (encoder_run_cell(w->encoder, record->texts, NO_LIMIT, &w->text.tokens) < 0 ||
	    units_index(&w->text.units, w->text.text) < 0)
		return error_memory(err);
	word_rows_write(&w->writer, record, &w->text, out);
	return 0;
}

static void
worker_free(void *worker)
{
	struct worker *w = worker;

	encoder_free(w->encoder);
	tokens_free(&w->text.tokens);
	units_free(&w->text.units);
	word_writer_free(&w->writer);
}

static int
read_stop_words(struct strset *set, const char *path, struct error *err)
{
	struct buf store = {0}, lower = {0};
	struct span rest, word;
	int rc = textfile_read(path, &store, &rest, err);

	while (rc == 0 && (word = span_take_word(&rest)).len > 0) {
		lower.len = 0;
		lexical_lower(word, &lower);
		if (lower.failed || strset_add(set, buf_span(&lower)) < 0)
			rc = error_memory(err);
	}
	buf_free(&store);
	buf_free(&lower);
	return rc;
}

/* By default, all of them; is_stop is the last, and needs its list. */
static int
choose_fields(struct words_command *c, const struct options *o, struct error *err)
{
	struct word_spec *out = &c->output;
	const char *keys[WORD_FIELD_COUNT];
	bool listed = option_is_set(o, OPT_STOP_WORDS), wanted = false;

	for (; out->field_count < (size_t)WORD_IS_STOP + listed; out->field_count++)
		out->fields[out->field_count] = out->field_count;
	if (option_is_set(o, OPT_FIELDS) &&
	    option_fields(
		o, word_field_names, WORD_FIELD_COUNT, "", out->fields, &out->field_count, err) < 0)
		return -1;
	for (size_t i = 0; i < out->field_count; i++) {
		keys[i] = word_field_names[out->fields[i]];
		wanted |= out->fields[i] == WORD_IS_STOP;
	}
	if (wanted && !listed)
		return option_error(o, OPT_FIELDS, err, "names is_stop, which needs --stop-words");
	if (!wanted && option_is_typed(o, OPT_STOP_WORDS))
		return option_error(
		    o, OPT_STOP_WORDS, err, "has no effect unless -F names is_stop");
	if (output_kept_names(&out->kept, o, &c->spec, keys, out->field_count, err) < 0)
		return -1;
	return wanted ? read_stop_words(&out->stop_words, option_text(o, OPT_STOP_WORDS), err) : 0;
}

int
words_main(struct options *o, struct error *err)
{
	static const struct steps steps = {.worker_size = sizeof(struct worker),
	    .begin = begin,
	    .worker_init = worker_init,
	    .record = list_words,
	    .worker_free = worker_free};
	struct words_command c = {.options = o};
	int rc = -1;

	c.output = (struct word_spec){.model = &c.loaded.model,
	    .json = option_is(o, OPT_FORMAT, "json"),
	    .keep_unknown = option_is_set(o, OPT_KEEP_UNKNOWN)};
	if (option_is_typed(o, OPT_FORMAT) && option_number(o, OPT_FORMAT, 0) > OUTPUT_JSON)
		option_format_error(o, OPT_FORMAT, err, "takes only tsv or json here");
	else if (input_from_options(&c.spec, o, err) == 0 && choose_fields(&c, o, err) == 0 &&
	    model_from_options(&c.loaded, o, err) == 0)
		rc = pipeline_run(o, &c.spec, &steps, &c, err);
	strset_free(&c.output.stop_words);
	input_spec_free(&c.spec);
	loaded_model_free(&c.loaded);
	return rc;
}
