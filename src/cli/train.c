/* wptok train: corpus to vocabulary. */
#include "cli/train.h"

#include <inttypes.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/run.h"
#include "input/unpacker.h"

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
	w->plan = plan_new(t->reads, &w->counts.words);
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
	/* Learning needs the memory.  The plan stays, since the worker's encoder still has it. */
	word_counts_free(&w->counts);
	w->counts = (struct word_counts){0};
	return rc;
}

static int
finish(void *command, struct sink *out, struct error *err)
{
	struct train *t = command;

	if (t->counts.count == 0)
		return error_set(err, "the corpus has no words");

	int rc = t->kind->learn(t, &out->buf, err);

	progress_end(&t->progress);
	return rc;
}

bool
train_exports(const struct train *t)
{
	return t->folder.path != NULL ||
	    (option_is_set(t->options, OPT_OUTPUT) &&
		path_has_extension(span_of(option_text(t->options, OPT_OUTPUT)), ".json"));
}

int
train_export(struct train *t, const struct loaded_model *l, struct buf *out, struct error *err)
{
	return t->folder.path != NULL ? export_folder(l, t->folder.contents, err) :
					export_model(l, out, err);
}

int
train_check_export(struct train *t, const struct recipe *recipe, struct error *err)
{
	if (export_check(t->reads, recipe, err) < 0)
		return -1;
	return t->folder.path != NULL ?
	    destination_check_folder(&t->folder, t->options, t->reads, &t->loaded.about, err) :
	    0;
}

int
train_reserve_tokens(const struct train *t, struct strset *tokens, struct error *err)
{
	struct items items = option_items(t->options, OPT_ADD_TOKEN);

	for (struct span token; items_next(&items, &token);) {
		if (token.len == 0 || token.len > ADDED_BYTES_MAX || span_has(token, '\n') ||
		    span_has(token, '\r'))
			return option_error(t->options, OPT_ADD_TOKEN, err,
			    "takes tokens of 1 to %d bytes, with no line end", ADDED_BYTES_MAX);
		if (strset_add(tokens, token) < 0)
			return error_memory(err);
	}
	return 0;
}

int
train_check_size(const struct train *t, size_t least, struct error *err)
{
	if (least > option_number(t->options, OPT_SIZE, NO_LIMIT))
		return option_error(t->options, OPT_SIZE, err,
		    "must be at least %zu, for the entries that are always there", least);
	return 0;
}

void
train_note_size(const struct train *t, size_t size)
{
	size_t asked = option_number(t->options, OPT_SIZE, 0);

	if (size < asked)
		message_note(
		    "the corpus ran out: the vocabulary has %zu entries, not %zu", size, asked);
}

void
train_note_savings(const struct train *t)
{
	size_t asked = option_number(t->options, OPT_ADD, 0);

	if (t->added < asked)
		message_note(
		    "the corpus ran out: there are %zu new pieces, not %zu", t->added, asked);
	message_note("%zu new piece%s saved %" PRIu64 " of the corpus's %" PRIu64
		     " tokens (%.1f%%); "
		     "resize the model's embeddings to %zu, and train the new ones",
	    t->added, plural(t->added), t->saved, t->tokens,
	    100 * (double)t->saved / (double)(t->tokens + (t->tokens == 0)),
	    t->loaded.model.vocab.id_limit + t->added);
}

/* A model from the environment or a configuration is for the other commands, unless with --add. */
static int
choose_kind(struct train *t, struct options *o, struct error *err)
{
	bool extends = option_is_set(o, OPT_ADD);

	t->kind = extends ? &train_wordpiece_extension : &train_wordpiece;
	if (!extends && !option_is_set(o, OPT_SIZE) &&
	    (option_is_typed(o, OPT_VOCAB) || !option_is_set(o, OPT_WHOLE_WORDS)))
		return error_usage(
		    err, "train needs --size, the number of entries, or -v and --add");
	if (input_from_options(&t->spec, o, err) < 0)
		return -1;
	if (!extends && !option_is_typed(o, OPT_VOCAB))
		return 0;
	if (model_from_options(&t->loaded, o, err) < 0)
		return -1;
	if (extends && t->loaded.model.subword.kind == &subword_wordpiece)
		return 0;

	const char *obstacle = bpe_trainer_obstacle(&t->loaded.model);

	t->kind = extends ? &train_bpe_extension : &train_bpe;
	if (obstacle != NULL && extends)
		return option_error(o, OPT_ADD, err,
		    "extends only WordPiece and byte-level BPE, and this model is %s; to add single tokens, use wptok vocab --export --add-token",
		    obstacle);
	if (obstacle != NULL)
		return option_error(o, OPT_VOCAB, err,
		    "names a model that is %s, so --size cannot train its like; leave -v out for a new WordPiece vocabulary%s",
		    obstacle,
		    t->loaded.model.subword.kind == &subword_wordpiece ?
			", or extend this one with --add" :
			"");
	return 0;
}

int
train_main(struct options *o, struct error *err)
{
	struct train t = {.options = o, .folder.path = destination_folder(o)};
	struct run run = {&t.spec,
	    {&t, sizeof(struct worker), .worker_init = worker_init, .record = count_words,
		.merge = merge, .finish = finish, .worker_free = worker_free},
	    .folder = t.folder.path != NULL ? &t.folder : NULL};
	int rc = choose_kind(&t, o, err) < 0 ? -1 : t.kind->prepare(&t, err);

	progress_start(&t.progress, !option_is_set(o, OPT_QUIET) && isatty(STDERR_FILENO), 0);
	/* A folder is written at the end, and nothing goes to the stream. */
	if (run.folder != NULL)
		o->settings[OPT_OUTPUT].value = "/dev/null";
	if (rc == 0)
		rc = run_job(o, &run, err);
	if (rc == 0)
		t.kind->note(&t);
	destination_free_folder(&t.folder);
	word_counts_free(&t.counts);
	strset_free(&t.trainer.entries);
	bpe_trainer_free(&t.bpe);
	input_spec_free(&t.spec);
	builder_free(&t.builder);
	loaded_model_free(&t.loaded);
	return rc;
}
