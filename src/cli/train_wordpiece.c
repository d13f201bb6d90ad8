/* Training WordPiece: a new vocabulary, or more pieces for a model's. */
#include <inttypes.h>

#include "cli/message.h"
#include "cli/train.h"
#include "load/bare_case.h"
#include "load/load.h"
#include "train/extension.h"

static int
check_output(struct train *t, const struct recipe *recipe, struct error *err)
{
	const char *output = option_text(t->options, OPT_OUTPUT);

	if (train_exports(t))
		return train_check_export(t, recipe, err);
	return output != NULL ? load_check_case(output, recipe->lowercase, err) : 0;
}

static void
start_trainer(struct train *t, const struct model *m, size_t size)
{
	t->reads = m;
	t->trainer = (struct trainer){
	    m, size, option_number(t->options, OPT_MIN_COUNT, 1), {progress_learned, &t->progress}};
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
prepare(struct train *t, struct error *err)
{
	start_trainer(t, &t->builder.model, option_number(t->options, OPT_SIZE, VOCAB_ID_MAX));
	if (prepare_stages(t, err) < 0 || train_reserve_tokens(t, &t->trainer.entries, err) < 0 ||
	    trainer_add_ascii(&t->trainer, err) < 0 ||
	    train_check_size(t, t->trainer.entries.count, err) < 0)
		return -1;
	return check_output(t, &t->builder.about.recipe, err);
}

static int
write_new_folder(struct train *t, struct error *err)
{
	const struct strset *entries = &t->trainer.entries;
	struct items reserved = option_items(t->options, OPT_ADD_TOKEN);
	struct model_builder *b = &t->builder;

	for (size_t i = 0; i < entries->count; i++)
		if (vocab_add(&b->model.vocab, strset_get(entries, i),
			option_number(t->options, OPT_FIRST_ID, 0) + i, err) < 0)
			return -1;
	b->case_known = true;
	buf_add_string(&b->about.source, t->folder.path);
	if (buf_string(&b->about.source) == NULL)
		return error_memory(err);
	if (builder_index(b, err) < 0)
		return -1;
	for (struct span token; items_next(&reserved, &token);)
		if (builder_add_special(b, token, err) < 0)
			return -1;
	return builder_finish(b, &t->loaded, err) < 0 ?
	    -1 :
	    export_folder(&t->loaded, t->folder.contents, err);
}

static int
learn(struct train *t, struct buf *out, struct error *err)
{
	const struct strset *entries = &t->trainer.entries;

	if (marks_check(t->marks, err) < 0 || trainer_learn(&t->trainer, &t->counts, err) < 0)
		return -1;
	if (t->folder.path != NULL)
		return write_new_folder(t, err);
	for (size_t i = 0; i < entries->count; i++) {
		buf_add(out, strset_get(entries, i));
		buf_add_char(out, '\n');
	}
	return 0;
}

/* A vocab.txt shows only its case, so name the other settings that are not the defaults. */
static void
note_settings(const struct train *t)
{
	static const enum option_id carried[] = {OPT_CONFIG, OPT_STRIP_ACCENTS, OPT_KEEP_ACCENTS,
	    OPT_UNK_TOKEN, OPT_CLS_TOKEN, OPT_SEP_TOKEN, OPT_PAD_TOKEN, OPT_ADD_TOKEN};
	struct error list = {0};

	for (size_t i = 0; i < COUNT_OF(carried); i++) {
		const char *value = option_text(t->options, carried[i]);

		if (option_is_typed(t->options, carried[i]))
			error_append(&list, " --%s%s%s", option_table[carried[i]].name,
			    *value != '\0' ? " " : "", value);
	}
	if (list.text[0] != '\0' && !train_exports(t))
		message_note(
		    "a vocab.txt does not state its settings, so use this one with%s; -o DIR/ would keep them",
		    list.text);
}

static void
note(const struct train *t)
{
	train_note_size(t, t->trainer.entries.count);
	if (t->trainer.chars_left_out > 0)
		message_note(
		    "the characters alone fill the vocabulary, and %zu rarer ones are left out; "
		    "raise --size or --min-count",
		    t->trainer.chars_left_out);
	note_settings(t);
}

const struct train_kind train_wordpiece = {prepare, learn, note};

static int
prepare_extension(struct train *t, struct error *err)
{
	start_trainer(t, &t->loaded.model, option_number(t->options, OPT_ADD, 0));
	return check_output(t, &t->loaded.about.recipe, err);
}

/* `extended` borrows all but its vocabulary.  The words came to `known` tokens without it. */
static int
write_extension(struct train *t, struct loaded_model *extended, uint64_t known, struct buf *out,
    struct error *err)
{
	struct extension_cost after;

	if (extension_vocabulary(
		&t->loaded.model, &t->trainer.entries, &extended->model.vocab, err) < 0)
		return -1;
	if (extension_sift(&extended->model, &t->counts, &after) < 0)
		return error_memory(err);
	t->saved = known > after.tokens ? known - after.tokens : 0;
	if (train_exports(t))
		return train_export(t, extended, out, err);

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
	struct extension_cost before;

	if (extension_sift(&t->loaded.model, &t->counts, &before) < 0)
		return error_memory(err);
	if (trainer_extend(&t->trainer, &t->counts, err) < 0)
		return -1;
	t->added = t->trainer.entries.count;
	t->tokens = before.tokens;
	t->unknown_words = before.unknown_words;
	extended.model.vocab = (struct vocab){0};
	extended.model.added.first_entry = SIZE_MAX; /* that vocabulary will hold no patterns */

	int rc = write_extension(t, &extended, before.known_tokens, out, err);

	vocab_free(&extended.model.vocab);
	return rc;
}

static void
note_extension(const struct train *t)
{
	train_note_savings(t);
	if (t->unknown_words > 0)
		message_note(
		    "%" PRIu64
		    " word%s unknown to the model and left aside, since no piece saves tokens there",
		    t->unknown_words, t->unknown_words == 1 ? " is" : "s are");
	if (!train_exports(t) &&
	    (!t->loaded.about.case_guessed || option_is_set(t->options, OPT_ADD_TOKEN)))
		message_note(
		    "a vocab.txt does not state the model's settings and added tokens; -o DIR/ would keep them");
}

const struct train_kind train_wordpiece_extension = {prepare_extension, extend, note_extension};
