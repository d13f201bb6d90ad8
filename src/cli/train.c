/* wptok train: corpus to vocabulary. */
#include <inttypes.h>

#include "cli/destination.h"
#include "cli/message.h"
#include "cli/run.h"
#include "cli/setup.h"
#include "load/bare_case.h"
#include "load/load.h"
#include "output/export.h"
#include "train/extension.h"
#include "train/marks.h"
#include "train/trainer.h"

struct train {
	const struct options *options;
	struct input_spec spec;
	struct out_folder folder; /* if it has a path, it takes the place of a vocab.txt */
	struct model_builder builder;
	struct loaded_model loaded; /* the model to extend, or the new one for a folder */
	struct extension_cost before;
	uint64_t saved;
	struct trainer trainer;
	struct word_counts counts;
	bool strips_unasked; /* accents, so the marks are counted */
	struct mark_count marks;
};

struct worker {
	const struct train *train;
	struct plan *plan; /* its own, since it numbers words in `counts` */
	struct word_counts counts;
	struct mark_count marks;
};

static int
worker_init(void *command, void *worker, struct encoder **encoder)
{
	const struct train *t = command;
	struct worker *w = worker;

	w->train = t;
	w->plan = plan_new(t->trainer.model, &w->counts.words);
	*encoder = w->plan != NULL ? encoder_new(w->plan, DETAIL_IDS) : NULL;
	return *encoder == NULL ? -1 : 0;
}

static int
count_words(void *worker, const struct record *record, const struct encoding *texts,
    struct sink *out, struct error *err)
{
	struct worker *w = worker;

	(void)out;
	for (size_t i = 0; i < record->text_count; i++) {
		if (word_counts_add(&w->counts, &texts[i].tokens, record->index, i) < 0)
			return error_memory(err);
		if (w->train->strips_unasked)
			marks_count(&w->marks, record->texts[i].text);
	}
	return 0;
}

static void
worker_free(void *worker)
{
	struct worker *w = worker;

	plan_free(w->plan);
	word_counts_free(&w->counts);
}

static int
merge(void *command, void *worker, struct error *err)
{
	struct train *t = command;
	struct worker *w = worker;
	int rc = word_counts_merge(&t->counts, &w->counts) < 0 ? error_memory(err) : 0;

	t->marks.marks += w->marks.marks;
	t->marks.bytes += w->marks.bytes;
	/* The search needs the memory.  The plan stays, since the worker's encoder still has it. */
	word_counts_free(&w->counts);
	w->counts = (struct word_counts){0};
	return rc;
}

static int
write_new_folder(struct train *t, struct error *err)
{
	const struct strset *entries = &t->trainer.entries;
	struct model_builder *b = &t->builder;

	for (size_t i = 0; i < entries->count; i++)
		if (vocab_add(&b->model.vocab, strset_get(entries, i),
			option_number(t->options, OPT_FIRST_ID, 0) + i, err) < 0)
			return -1;
	b->case_known = true;
	buf_add_string(&b->about.source, t->folder.path);
	if (buf_string(&b->about.source) == NULL)
		return error_memory(err);
	if (builder_index(b, err) < 0 || builder_finish(b, &t->loaded, err) < 0)
		return -1;
	return export_folder(&t->loaded, t->folder.contents, err);
}

/* `extended` borrows all but its vocabulary. */
static int
write_extension(struct train *t, struct loaded_model *extended, struct buf *out, struct error *err)
{
	uint64_t known = t->before.known_tokens;
	struct extension_cost after;

	if (extension_vocabulary(
		&t->loaded.model, &t->trainer.entries, &extended->model.vocab, err) < 0)
		return -1;
	if (extension_sift(&extended->model, &t->counts, &after) < 0)
		return error_memory(err);
	t->saved = known > after.tokens ? known - after.tokens : 0;
	if (t->folder.path != NULL)
		return export_folder(extended, t->folder.contents, err);

	struct recipe as_read = {0};

	bare_case_infer(&as_read, &extended->model.vocab);
	if (as_read.lowercase != (steps_find(&extended->model.normalizer, "Lowercase") != NULL))
		return error_set(err,
		    "as a vocab.txt, this would be read back as %scased, which the model is not; use -o DIR/",
		    as_read.lowercase ? "un" : "");
	export_list(&extended->model, extended->about.first_id, true, out);
	return 0;
}

static int
extend(struct train *t, struct buf *out, struct error *err)
{
	struct loaded_model extended = t->loaded;

	if (extension_sift(&t->loaded.model, &t->counts, &t->before) < 0)
		return error_memory(err);
	if (trainer_extend(&t->trainer, &t->counts, err) < 0)
		return -1;
	extended.model.vocab = (struct vocab){0};
	extended.model.added.first_entry = SIZE_MAX; /* that vocabulary will hold no patterns */

	int rc = write_extension(t, &extended, out, err);

	vocab_free(&extended.model.vocab);
	return rc;
}

static int
finish(void *command, struct sink *out, struct error *err)
{
	struct train *t = command;
	const struct strset *entries = &t->trainer.entries;

	if (t->counts.count == 0)
		return error_set(err, "the corpus has no words");
	if (option_is_set(t->options, OPT_ADD))
		return extend(t, &out->buf, err);
	if (marks_check(t->marks, err) < 0 || trainer_learn(&t->trainer, &t->counts, err) < 0)
		return -1;
	if (t->folder.path != NULL)
		return write_new_folder(t, err);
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
	t->strips_unasked = b->about.recipe.lowercase && b->about.recipe.accents == ACCENTS_BY_CASE;
	builder_compose(b);
	if (cuts_find(&b->model.cuts, &b->model) < 0)
		return error_memory(err);
	return builder_special_tokens(b, &t->trainer.entries, err);
}

static int
check_folder(struct train *t, const struct recipe *recipe, struct error *err)
{
	const char *output = option_text(t->options, OPT_OUTPUT);

	if (t->folder.path == NULL)
		return output != NULL ? load_check_case(output, recipe->lowercase, err) : 0;
	if (export_check(t->trainer.model, recipe, err) < 0)
		return -1;
	return destination_check_folder(&t->folder, t->options, t->trainer.model, err);
}

static int
prepare_extension(struct train *t, struct options *o, struct error *err)
{
	const struct model *m = &t->loaded.model;

	t->trainer =
	    (struct trainer){m, option_number(o, OPT_ADD, 0), option_number(o, OPT_MIN_COUNT, 1)};
	if (input_from_options(&t->spec, o, err) < 0 || model_from_options(&t->loaded, o, err) < 0)
		return -1;
	if (m->subword.kind != &subword_wordpiece)
		return option_error(o, OPT_ADD, err,
		    "extends only WordPiece, and this model is %s; see --add-token",
		    m->subword.kind->name);
	return check_folder(t, &t->loaded.about.recipe, err);
}

static int
prepare(struct train *t, struct options *o, struct error *err)
{
	t->trainer = (struct trainer){.model = &t->builder.model,
	    .size = option_number(o, OPT_SIZE, VOCAB_ID_MAX),
	    .min_count = option_number(o, OPT_MIN_COUNT, 1)};
	if (option_is_typed(o, OPT_VOCAB))
		return option_error(o, OPT_VOCAB, err,
		    "is for extending a model; say by how many pieces with --add");
	if (!option_is_set(o, OPT_SIZE) && !option_is_set(o, OPT_WHOLE_WORDS))
		return error_usage(
		    err, "train needs --size, the number of entries, or -v and --add");
	if (input_from_options(&t->spec, o, err) < 0 || prepare_stages(t, err) < 0 ||
	    trainer_add_ascii(&t->trainer, err) < 0)
		return -1;
	if (t->trainer.entries.count > t->trainer.size)
		return option_error(o, OPT_SIZE, err,
		    "must be at least %zu, for the entries that are always there",
		    t->trainer.entries.count);
	return check_folder(t, &t->builder.about.recipe, err);
}

/* A vocab.txt shows only its case, so name the other settings that are not the defaults. */
static void
note_settings(const struct train *t)
{
	static const enum option_id carried[] = {OPT_CONFIG, OPT_STRIP_ACCENTS, OPT_KEEP_ACCENTS,
	    OPT_UNK_TOKEN, OPT_CLS_TOKEN, OPT_SEP_TOKEN, OPT_PAD_TOKEN};
	struct error list = {0};

	for (size_t i = 0; i < COUNT_OF(carried); i++) {
		const char *value = option_text(t->options, carried[i]);

		if (option_is_typed(t->options, carried[i]))
			error_append(&list, " --%s%s%s", option_table[carried[i]].name,
			    *value != '\0' ? " " : "", value);
	}
	if (list.text[0] != '\0' && t->folder.path == NULL)
		message_note(
		    "a vocab.txt does not state its settings, so use this one with%s; -o DIR/ would keep them",
		    list.text);
}

static void
note_extension(const struct train *t)
{
	const struct loaded_model *l = &t->loaded;
	size_t added = t->trainer.entries.count;

	if (added < t->trainer.size)
		message_note("the corpus ran out: there are %zu new pieces, not %zu", added,
		    t->trainer.size);
	message_note("%zu new piece%s saved %" PRIu64 " of the corpus's %" PRIu64
		     " tokens (%.1f%%); "
		     "resize the model's embeddings to %zu, and train the new ones",
	    added, plural(added), t->saved, t->before.tokens,
	    100 * (double)t->saved / (double)t->before.tokens, l->model.vocab.id_limit + added);
	if (t->before.unknown_words > 0)
		message_note(
		    "%" PRIu64
		    " word%s unknown to the model and left aside, since no piece saves tokens there",
		    t->before.unknown_words, t->before.unknown_words == 1 ? " is" : "s are");
	if (t->folder.path == NULL && !l->about.case_guessed)
		message_note(
		    "a vocab.txt does not state the model's settings and added tokens; -o DIR/ would keep them");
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
	struct train t = {.options = o, .folder.path = destination_folder(o)};
	struct run run = {&t.spec,
	    {&t, sizeof(struct worker), .worker_init = worker_init, .record = count_words,
		.merge = merge, .finish = finish, .worker_free = worker_free},
	    .folder = t.folder.path != NULL ? &t.folder : NULL};
	int rc = (option_is_set(o, OPT_ADD) ? prepare_extension : prepare)(&t, o, err);

	/* A folder is written at the end, and nothing goes to the stream. */
	if (run.folder != NULL)
		o->settings[OPT_OUTPUT].value = "/dev/null";
	if (rc == 0)
		rc = run_job(o, &run, err);
	if (rc == 0)
		(option_is_set(o, OPT_ADD) ? note_extension : note_result)(&t);
	destination_free_folder(&t.folder);
	word_counts_free(&t.counts);
	strset_free(&t.trainer.entries);
	input_spec_free(&t.spec);
	builder_free(&t.builder);
	loaded_model_free(&t.loaded);
	return rc;
}
