/* Training byte-level BPE from the model of -v. */
#include "base/utf8.h"
#include "cli/message.h"
#include "cli/train.h"
#include "input/unpacker.h"
#include "token/stages/pretokenize/byte_level.h"

static int
prepare_either(struct train *t, enum option_id id, size_t first_id, struct error *err)
{
	const struct options *o = t->options;

	t->bpe = (struct bpe_trainer){&t->loaded.model, option_number(o, id, 0),
	    option_number(o, OPT_MIN_COUNT, 1), {progress_learned, &t->progress}};
	t->reads = &t->loaded.model;
	if (first_id + t->bpe.size > BPE_IDS_MAX)
		return option_error(
		    o, id, err, "is too large, since BPE may have %d ids", BPE_IDS_MAX);
	if (option_is_set(o, OPT_OUTPUT) &&
	    path_has_extension(span_of(option_text(o, OPT_OUTPUT)), ".txt"))
		return option_error(o, OPT_OUTPUT, err,
		    "names a .txt file, which cannot hold BPE's merges; use DIR/ or a .json file");
	return train_check_export(t, &t->loaded.about.recipe, err);
}

/* A letter such as é stands for one byte of many characters, which would all become special. */
static int
check_reserved(const struct train *t, const struct strset *reserved, struct error *err)
{
	for (size_t i = 0; i < reserved->count; i++) {
		struct span token = strset_get(reserved, i);

		if (token.len == 2 && utf8_length(token) == 1 &&
		    byte_level_byte(utf8_at(token.data, 0)) >= 0)
			return option_error(t->options, OPT_ADD_TOKEN, err,
			    "names %.*s, which byte-level BPE uses to spell a byte",
			    SPAN_SHOWN(token));
	}
	return 0;
}

static int
prepare(struct train *t, struct error *err)
{
	struct strset reserved = {0};
	int rc = -1;

	if (prepare_either(t, OPT_SIZE, 0, err) == 0 &&
	    train_reserve_tokens(t, &reserved, err) == 0 &&
	    check_reserved(t, &reserved, err) == 0 &&
	    bpe_trainer_start_new(&t->bpe, &reserved, err) == 0)
		rc = train_check_size(t, t->bpe.entries.count, err);
	t->reads = &t->bpe.model;
	strset_free(&reserved);
	return rc;
}

static int
prepare_extension(struct train *t, struct error *err)
{
	if (prepare_either(t, OPT_ADD, t->loaded.model.vocab.id_limit, err) < 0)
		return -1;
	bpe_trainer_start_extension(&t->bpe);
	return 0;
}

static int
learn(struct train *t, struct buf *out, struct error *err)
{
	struct loaded_model trained = t->loaded;

	if (bpe_trainer_learn(&t->bpe, &t->counts, err) < 0)
		return -1;
	t->added = t->bpe.entries.count;
	t->tokens = t->bpe.tokens;
	t->saved = t->bpe.saved;
	trained.model = t->bpe.model;
	return train_export(t, &trained, out, err);
}

static void
note_template(const struct train *t)
{
	if (t->folder.path == NULL && t->loaded.about.chat_template.len > 0)
		message_note(
		    "a tokenizer.json does not hold the chat template; -o DIR/ would keep it");
}

static void
note(const struct train *t)
{
	size_t entries = t->bpe.entries.count, ids = t->bpe.model.added.next_id;

	note_template(t);
	train_note_size(t, entries);
	if (ids > entries)
		message_note(
		    "the model's other added tokens follow the %zu entries, so there are %zu ids",
		    entries, ids);
}

static void
note_extension(const struct train *t)
{
	note_template(t);
	train_note_savings(t);
}

const struct train_kind train_bpe = {prepare, learn, note},
			train_bpe_extension = {prepare_extension, learn, note_extension};
