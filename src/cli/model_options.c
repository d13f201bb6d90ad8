#include "cli/model_options.h"

#include "base/env.h"
#include "base/file.h"
#include "cli/message.h"
#include "hub/names.h"
#include "load/folder.h"
#include "load/load.h"

static void
apply_case(struct model_builder *b, const struct options *o)
{
	if (option_is_set(o, OPT_CASED) || option_is_set(o, OPT_UNCASED)) {
		b->recipe.lowercase = option_is_set(o, OPT_UNCASED);
		b->recipe.accents = ACCENTS_BY_CASE;
		b->case_known = true;
	}
	if (option_is_set(o, OPT_STRIP_ACCENTS))
		b->recipe.accents = ACCENTS_STRIP;
	if (option_is_set(o, OPT_KEEP_ACCENTS))
		b->recipe.accents = ACCENTS_KEEP;
}

static void
apply_recipe(struct recipe *r, const struct options *o)
{
	r->removal = (enum removal)option_number(o, OPT_REMOVE, r->removal);
	r->ideographs = (enum ideographs)option_number(o, OPT_IDEOGRAPHS, r->ideographs);
	r->punctuation = (enum punctuation)option_number(o, OPT_PUNCTUATION, r->punctuation);
	r->ascii_spaces = option_is(o, OPT_WHITE_SPACE, "ascii");
	r->nfkc = option_is(o, OPT_NORMAL_FORM, "nfkc");
}

static int
apply_wordpiece(struct model *m, const struct options *o, struct error *err)
{
	struct wordpiece *w = &m->subword.wordpiece;

	w->marks_first = option_is(o, OPT_MARKED_PIECES, "first");
	w->max_word = option_number(o, OPT_MAX_WORD_LENGTH, w->max_word);
	w->max_word_in_bytes = option_is(o, OPT_WORD_LENGTH_UNIT, "byte");
	w->max_piece = option_number(o, OPT_MAX_PIECE_LENGTH, w->max_piece);
	w->split_unknown = option_is_set(o, OPT_SPLIT_UNKNOWN);
	if (option_is_set(o, OPT_WHOLE_WORDS)) {
		m->subword.kind = SUBWORD_WHOLE_WORDS;
		m->decoder.kind = DECODER_SPACES;
	}
	if (!option_is_set(o, OPT_PIECE_MARKER))
		return 0;
	if (!marker_set(&w->marker, span_of(option_text(o, OPT_PIECE_MARKER))))
		return option_error(
		    o, OPT_PIECE_MARKER, err, "is longer than %d bytes", MARKER_BYTES_MAX);
	m->decoder.marker = w->marker;
	return 0;
}

static int
apply_template(struct model_builder *b, const struct options *o, struct error *err)
{
	size_t parts = 0;

	b->template = option_text(o, OPT_TEMPLATE);
	for (struct span rest = span_of(b->template); span_take_word(&rest).len > 0;)
		parts++;
	if (parts > TEMPLATE_SLOTS)
		return option_error(o, OPT_TEMPLATE, err, "has more than %d parts", TEMPLATE_SLOTS);
	if (!builder_template_is_valid(b->template))
		return option_error(
		    o, OPT_TEMPLATE, err, "needs the letter A once, and may have B once after it");
	return 0;
}

int
model_apply_options(struct model_builder *b, const struct options *o, struct error *err)
{
	static const enum option_id role_options[] = {[ROLE_UNK] = OPT_UNK_TOKEN,
	    [ROLE_CLS] = OPT_CLS_TOKEN,
	    [ROLE_SEP] = OPT_SEP_TOKEN,
	    [ROLE_PAD] = OPT_PAD_TOKEN};
	struct model *m = &b->model;

	apply_case(b, o);
	apply_recipe(&b->recipe, o);
	for (enum role role = 0; role < COUNT_OF(role_options); role++)
		if (option_is_set(o, role_options[role]))
			builder_name_role(b, role, span_of(option_text(o, role_options[role])));
	b->no_special = option_is_set(o, OPT_NO_SPECIAL);
	m->added.split_special |= option_is_set(o, OPT_SPLIT_SPECIAL);
	if (apply_wordpiece(m, o, err) < 0)
		return -1;
	return option_is_set(o, OPT_TEMPLATE) ? apply_template(b, o, err) : 0;
}

static int
load_name(struct model_builder *b, const char *name, struct error *err)
{
	struct buf folder = {0};
	int rc = names_find(name, &folder, err);

	if (rc == 0)
		rc = load_path(b, folder.data, err);
	buf_free(&folder);
	return rc;
}

static int
load_chosen(struct model_builder *b, const struct options *o, struct error *err)
{
	const char *model = option_text(o, OPT_VOCAB);

	if (model == NULL)
		model = env_get("WPTOK_VOCAB");
	if (model == NULL) {
		message_always("using the built-in vocabulary, whose ids fit no pretrained model; "
			       "name a model with -v, or say -v builtin");
		return load_builtin(b, err);
	}

	/* A configuration file's paths have already been told from its names. */
	bool configured = option_is_set(o, OPT_VOCAB) && !option_is_typed(o, OPT_VOCAB);

	if (!names_is_name(model) || (!configured && file_exists(model)))
		return load_path(b, model, err);
	return strcmp(model, "builtin") == 0 ? load_builtin(b, err) : load_name(b, model, err);
}

static void
note_disputed_case(const struct loaded_model *l)
{
	bool lowercase = l->recipe.lowercase;

	if (l->case_guessed && folder_disputes_case(l->source.data, lowercase))
		message_note(
		    "%s looks %scased, but the tokenizer_config.json beside it says otherwise; "
		    "give its folder to -v, or use --%scased",
		    l->source.data, lowercase ? "un" : "", lowercase ? "" : "un");
}

int
model_from_options(struct loaded_model *l, const struct options *o, struct error *err)
{
	struct model_builder b;
	int rc = -1;

	builder_init(&b);
	b.first_id = option_number(o, OPT_FIRST_ID, 0);
	if (load_chosen(&b, o, err) == 0 && model_apply_options(&b, o, err) == 0)
		rc = builder_finish(&b, l, err);
	if (rc == 0)
		message_notes(buf_span(&l->notes));
	if (rc == 0 && b.lone_file)
		note_disputed_case(l);
	builder_free(&b);
	return rc;
}
