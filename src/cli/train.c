/* wptok train: corpus to vocabulary. */
#include "cli/input_options.h"
#include "cli/message.h"
#include "cli/model_options.h"
#include "cli/run.h"
#include "token/token.h"
#include "train/trainer.h"

struct train {
	const struct options *options;
	struct input_spec spec;
	struct model_builder builder;
	struct trainer trainer;
	struct word_counts counts;
};

struct worker {
	struct encoder *encoder;
	struct tokens tokens;
	struct word_counts counts;
};

static int
worker_init(void *command, void *worker)
{
	const struct train *t = command;
	struct worker *w = worker;

	w->encoder = encoder_new_for_words(&t->builder.model, &w->counts.words);
	return w->encoder == NULL ? -1 : 0;
}

static int
count_words(void *worker, const struct record *record, struct sink *out, struct error *err)
{
	struct worker *w = worker;

	(void)out;
	for (size_t i = 0; i < record->text_count; i++)
		if (encoder_run_cell(w->encoder, &record->texts[i], NO_LIMIT, &w->tokens) < 0 ||
		    word_counts_add(&w->counts, &w->tokens, record->index, i) < 0)
			return error_memory(err);
	return 0;
}

static void
worker_free(void *worker)
{
	struct worker *w = worker;

	encoder_free(w->encoder);
	tokens_free(&w->tokens);
	word_counts_free(&w->counts);
}

static int
merge(void *command, void *worker, struct error *err)
{
	struct train *t = command;
	struct worker *w = worker;
	int rc = word_counts_merge(&t->counts, &w->counts) < 0 ? error_memory(err) : 0;

	/* The search needs the memory. */
	worker_free(w);
	*w = (struct worker){0};
	return rc;
}

static int
finish(void *command, struct sink *out, struct error *err)
{
	struct train *t = command;
	const struct strset *entries = &t->trainer.entries;

	if (t->counts.count == 0)
		return error_set(err, "the corpus has no words");
	if (trainer_learn(&t->trainer, &t->counts, err) < 0)
		return -1;
	for (size_t i = 0; i < entries->count; i++) {
		buf_add(&out->buf, strset_get(entries, i));
		buf_add_char(&out->buf, '\n');
	}
	return 0;
}

static int
prepare_stages(struct train *t, struct error *err)
{
	struct model_builder *b = &t->builder;

	builder_init(b);
	b->about.recipe.lowercase = true;
	if (model_apply_options(b, t->options, err) < 0)
		return -1;
	builder_compose(b);
	return builder_special_tokens(b, &t->trainer.entries, err);
}

static int
prepare(struct train *t, struct options *o, struct error *err)
{
	t->trainer = (struct trainer){.model = &t->builder.model,
	    .size = option_number(o, OPT_SIZE, VOCAB_ID_MAX),
	    .min_count = option_number(o, OPT_MIN_COUNT, 1)};
	if (!option_is_set(o, OPT_SIZE) && !option_is_set(o, OPT_WHOLE_WORDS))
		return error_usage(err, "train needs --size, the number of entries");
	if (input_from_options(&t->spec, o, err) < 0 || prepare_stages(t, err) < 0 ||
	    trainer_add_ascii(&t->trainer, err) < 0)
		return -1;
	if (t->trainer.entries.count > t->trainer.size)
		return option_error(o, OPT_SIZE, err,
		    "must be at least %zu, for the entries that are always there",
		    t->trainer.entries.count);
	return 0;
}

/* A vocab.txt states none of its settings, so name those that are not the defaults. */
static void
note_settings(const struct train *t)
{
	static const enum option_id carried[] = {OPT_CONFIG, OPT_CASED, OPT_STRIP_ACCENTS,
	    OPT_KEEP_ACCENTS, OPT_UNK_TOKEN, OPT_CLS_TOKEN, OPT_SEP_TOKEN, OPT_PAD_TOKEN};
	struct error list = {0};

	for (size_t i = 0; i < COUNT_OF(carried); i++) {
		const char *value = option_text(t->options, carried[i]);

		if (option_is_typed(t->options, carried[i]))
			error_append(&list, " --%s%s%s", option_table[carried[i]].name,
			    *value != '\0' ? " " : "", value);
	}
	if (list.text[0] != '\0')
		message_note(
		    "a vocab.txt does not state its settings, so use this one with%s", list.text);
}

static void
note_result(const struct train *t)
{
	const struct trainer *trainer = &t->trainer;

	if (option_is_set(t->options, OPT_SIZE) && trainer->entries.count < trainer->size)
		message_note("the corpus ran out: the vocabulary has %zu entries, not %zu",
		    trainer->entries.count, trainer->size);
	if (trainer->chars_left_out > 0)
		message_note(
		    "the characters alone fill the vocabulary, and %zu rarer ones are left out; "
		    "raise --size or --min-count",
		    trainer->chars_left_out);
	note_settings(t);
}

int
train_main(struct options *o, struct error *err)
{
	struct train t = {.options = o};
	struct run run = {&t.spec,
	    {&t, sizeof(struct worker), .worker_init = worker_init, .record = count_words,
		.merge = merge, .finish = finish, .worker_free = worker_free},
	    "text"};
	int rc = prepare(&t, o, err);

	if (rc == 0)
		rc = run_job(o, &run, err);
	if (rc == 0)
		note_result(&t);
	word_counts_free(&t.counts);
	strset_free(&t.trainer.entries);
	input_spec_free(&t.spec);
	builder_free(&t.builder);
	return rc;
}
