/* wptok words: one row for each word, with its attributes. */
#include "cli/run.h"
#include "cli/setup.h"
#include "load/textfile.h"
#include "output/word_rows.h"
#include "words/lexical.h"

struct words_command {
	struct input_spec spec;
	struct loaded_model loaded;
	struct word_spec output;
	struct strset stop_words;
	bool annotated[ANNOTATION_COUNT];
	enum unit unit;
};

struct worker {
	const struct words_command *command;
	struct row_text text;
	struct word word;
	struct word_stream stream;
};

static void
write_head(void *command, struct buf *head)
{
	const struct word_spec *output = &((const struct words_command *)command)->output;

	if (!output->json)
		line_header(head, output->kept, output->keys, output->field_count);
}

static int
worker_init(void *command, void *worker, struct encoder **encoder)
{
	const struct words_command *c = command;
	struct worker *w = worker;

	w->command = c;
	w->text.units = (struct units){simd_in_use(), c->unit};
	*encoder = encoder_new(c->loaded.plan, DETAIL_OFFSETS);
	w->word = (struct word){&c->loaded.model, &c->stop_words, &w->stream};
	w->stream = (struct word_stream){&c->loaded.model, &c->loaded.model.pretokenizer};
	return *encoder == NULL ? -1 : 0;
}

static int
list_words(void *worker, const struct record *record, const struct encoding *texts,
    struct sink *out, struct error *err)
{
	struct worker *w = worker;

	w->text.text = record->texts[0].text;
	w->text.tokens = texts->tokens;
	if (units_index(&w->text.units, w->text.text) < 0)
		return error_memory(err);
	word_start(&w->word, record, &w->text);
	if (annotations_read(&w->word.annotations, w->command->annotated, record, err) < 0)
		return -1;
	while (sink_flush_if_full(out) == 0 && word_next(&w->word))
		word_rows_write(&w->command->output, &w->word, &out->buf);
	return 0;
}

static void
worker_free(void *worker)
{
	struct worker *w = worker;

	word_free(&w->word);
	word_stream_free(&w->stream);
	units_free(&w->text.units);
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

static const char *
word_field_name(size_t i)
{
	return word_field_at(i) != NULL ? word_field_at(i)->name : NULL;
}

/* It is the first in the table. */
static void
add_record_field(size_t *chosen, size_t *count)
{
	for (size_t i = 0; i < *count; i++)
		if (chosen[i] == 0)
			return;
	chosen[(*count)++] = 0;
}

static int
choose_fields(struct words_command *c, const struct options *o, struct error *err)
{
	struct word_spec *out = &c->output;
	size_t chosen[WORD_FIELDS_MAX];
	bool listed = option_is_set(o, OPT_STOP_WORDS), wanted = false;

	if (option_fields(o, word_field_name, chosen, &out->field_count, err) < 0)
		return -1;
	for (size_t i = 0; !option_is_set(o, OPT_FIELDS) && word_field_at(i) != NULL; i++)
		if (word_field_at(i)->needs == NEEDS_NOTHING ||
		    (word_field_at(i)->needs == NEEDS_STOP_WORDS && listed))
			chosen[out->field_count++] = i;
	if (option_is_set(o, OPT_REJECTS))
		add_record_field(chosen, &out->field_count);
	for (size_t i = 0; i < out->field_count; i++) {
		out->fields[i] = word_field_at(chosen[i]);
		out->keys[i] = out->fields[i]->name;
		wanted |= out->fields[i]->needs == NEEDS_STOP_WORDS;
	}
	if (wanted && !listed)
		return option_error(o, OPT_FIELDS, err, "names is_stop, which needs --stop-words");
	if (!wanted && option_is_insisted(o, OPT_STOP_WORDS, OPT_FIELDS))
		return option_error(
		    o, OPT_STOP_WORDS, err, "has no effect unless -F names is_stop");
	return wanted ? read_stop_words(&c->stop_words, option_text(o, OPT_STOP_WORDS), err) : 0;
}

/* The first field that needs an annotation, or NULL.  Relations are of no use without heads. */
static const char *
field_needing(const struct word_spec *out, enum word_need need)
{
	for (size_t i = 0; i < out->field_count; i++)
		if (out->fields[i]->needs == need ||
		    (need == NEEDS_HEAD && out->fields[i]->needs == NEEDS_RELATION))
			return out->fields[i]->name;
	return NULL;
}

static bool
reads_conllu(const struct options *o)
{
	if (option_is_set(o, OPT_INPUT))
		return option_is(o, OPT_INPUT, "conllu");
	return o->operand_count > 0 && option_is_set(o, OPT_TEXT) &&
	    format_of_path(o->operands[0]) == &format_conllu;
}

/* Leave set just the options for the columns that some field needs. */
static int
choose_annotations(struct words_command *c, struct options *o, struct error *err)
{
	static const struct {
		enum option_id id;
		enum word_need need;
		const char *in_conllu, *example;
	} kinds[] = {[ANNOTATION_HEAD] = {OPT_HEAD, NEEDS_HEAD, "head", "head"},
	    [ANNOTATION_RELATION] = {OPT_RELATION, NEEDS_RELATION, "deprel", "conjuncts"},
	    [ANNOTATION_ENTITY] = {OPT_ENTITY, NEEDS_ENTITY, NULL, "ent_type"}};

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		const char *field = field_needing(&c->output, kinds[i].need);
		struct setting *s = &o->settings[kinds[i].id];

		c->annotated[i] = field != NULL;
		if (field == NULL && option_is_insisted(o, kinds[i].id, OPT_FIELDS))
			return option_error(o, kinds[i].id, err,
			    "has no effect unless -F names a field such as %s", kinds[i].example);
		if (field == NULL || s->value == NULL)
			s->value = field != NULL && reads_conllu(o) ? kinds[i].in_conllu : NULL;
		if (field != NULL && s->value == NULL)
			return option_error(o, OPT_FIELDS, err, "names %s, which needs --%s", field,
			    option_table[kinds[i].id].name);
	}
	return 0;
}

int
words_main(struct options *o, struct error *err)
{
	bool json = option_is(o, OPT_FORMAT, "json");
	struct words_command c = {
	    .output = {json, option_is_set(o, OPT_KEEP_UNKNOWN)}, .unit = option_unit(o)};
	struct run run = {&c.spec,
	    {&c, sizeof(struct worker), .head = write_head, .worker_init = worker_init,
		.record = list_words, .worker_free = worker_free}};
	int rc = -1;

	if (option_is_typed(o, OPT_FORMAT) && !json && !option_is(o, OPT_FORMAT, "tsv"))
		option_format_error(o, OPT_FORMAT, err, "takes only tsv or json here");
	else if (option_check_unit(o, err) == 0 && choose_fields(&c, o, err) == 0 &&
	    choose_annotations(&c, o, err) == 0 && input_from_options(&c.spec, o, err) == 0 &&
	    output_kept_names(
		&c.output.kept, o, &c.spec, c.output.keys, c.output.field_count, err) == 0 &&
	    model_from_options(&c.loaded, o, err) == 0)
		rc = run_job(o, &run, err);
	if (rc == 0 && input_has_word_lists(&c.spec, o->operands[0]))
		model_note_word_lists(&c.loaded.model);
	strset_free(&c.stop_words);
	input_spec_free(&c.spec);
	loaded_model_free(&c.loaded);
	return rc;
}
