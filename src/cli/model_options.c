/* From the options to a model that is ready for use. */
#include "cli/setup.h"

#include "base/env.h"
#include "base/file.h"
#include "cli/message.h"
#include "hub/names.h"
#include "input/prefix.h"
#include "load/cached.h"

static void
apply_case(struct model_builder *b, const struct options *o)
{
	if (option_is_set(o, OPT_CASED) || option_is_set(o, OPT_UNCASED)) {
		b->about.recipe.lowercase = option_is_set(o, OPT_UNCASED);
		b->about.recipe.accents = ACCENTS_BY_CASE;
		b->case_known = true;
	}
	if (option_is_set(o, OPT_STRIP_ACCENTS))
		b->about.recipe.accents = ACCENTS_STRIP;
	if (option_is_set(o, OPT_KEEP_ACCENTS))
		b->about.recipe.accents = ACCENTS_KEEP;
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
		m->subword.kind = &subword_whole_words;
		m->decoder.is_absent = true;
		steps_free(&m->decoder.steps);
	}
	if (!option_is_set(o, OPT_PIECE_MARKER))
		return 0;
	if (!marker_set(&w->marker, span_of(option_text(o, OPT_PIECE_MARKER))))
		return option_error(
		    o, OPT_PIECE_MARKER, err, "is longer than %d bytes", MARKER_BYTES_MAX);
	m->decoder.steps.list[0].marker = w->marker;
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

/* Refuse the first of some options that is set, since the model has no such setting. */
static int
refuse_any(
    const struct options *o, const enum option_id *ids, const char *needed, struct error *err)
{
	for (; *ids != OPT_COUNT; ids++)
		if (option_is_set(o, *ids))
			return option_error(
			    o, *ids, err, "is for a model with %s, which this one lacks", needed);
	return 0;
}

static int
check_options_fit(const struct model_builder *b, const struct options *o, struct error *err)
{
	static const enum option_id normalizing[] = {OPT_CASED, OPT_UNCASED, OPT_STRIP_ACCENTS,
	    OPT_KEEP_ACCENTS, OPT_REMOVE, OPT_IDEOGRAPHS, OPT_COUNT};
	static const enum option_id splitting[] = {
	    OPT_WHITE_SPACE, OPT_NORMAL_FORM, OPT_PUNCTUATION, OPT_COUNT};
	static const enum option_id matching[] = {OPT_UNK_TOKEN, OPT_PIECE_MARKER,
	    OPT_MARKED_PIECES, OPT_WHOLE_WORDS, OPT_MAX_WORD_LENGTH, OPT_WORD_LENGTH_UNIT,
	    OPT_MAX_PIECE_LENGTH, OPT_SPLIT_UNKNOWN, OPT_COUNT};
	const struct subword_kind *kind = b->model.subword.kind;

	if ((b->about.own_normalizer.len > 0 &&
		refuse_any(o, normalizing, "BERT's normalizer", err) < 0) ||
	    (b->about.own_pretokenizer &&
		refuse_any(o, splitting, "BERT's pre-tokenizer", err) < 0))
		return -1;
	return kind != &subword_wordpiece && kind != &subword_whole_words ?
	    refuse_any(o, matching, "WordPiece", err) :
	    0;
}

static int
add_tokens(struct model_builder *b, const struct options *o, struct error *err)
{
	struct items items = option_items(o, OPT_ADD_TOKEN);
	struct model *m = &b->model;
	struct span token;

	/* A new vocabulary gives them its own ids. */
	if (o->command == CMD_TRAIN && !option_is_set(o, OPT_ADD))
		return 0;
	while (items_next(&items, &token)) {
		if (token.len == 0)
			return option_error(o, OPT_ADD_TOKEN, err, "has an empty token");

		bool is_new = model_find(m, token) < 0;

		if (added_put(&m->added, &m->vocab, token, (struct added_token){.special = true},
			err) < 0)
			return -1;
		if (is_new)
			buf_printf(&b->about.notes,
			    "%.*s gets the new id %d, so the model's embeddings must have room for it\n",
			    SPAN_SHOWN(token), model_find(m, token));
	}
	return 0;
}

static const enum option_id role_options[] = {[ROLE_UNK] = OPT_UNK_TOKEN,
    [ROLE_CLS] = OPT_CLS_TOKEN,
    [ROLE_SEP] = OPT_SEP_TOKEN,
    [ROLE_PAD] = OPT_PAD_TOKEN};

static int
check_roles(struct model_builder *b, const struct options *o, struct error *err)
{
	for (enum role role = 0; role < COUNT_OF(role_options); role++) {
		enum option_id id = role_options[role];

		if (!option_is_insisted(o, id, OPT_VOCAB))
			continue;
		if ((role == ROLE_CLS || role == ROLE_SEP) && !builder_template_has(b, role))
			return option_error(o, id, err,
			    "has no place in this model's template; to give it one, put 'template: \"%s\"' in a file for -c",
			    role == ROLE_CLS ? "[CLS] A" : "A [SEP]");
		if (model_find(&b->model, span_of(option_text(o, id))) < 0)
			return error_set(err,
			    "%s: the vocabulary has no %s; name another with --%s",
			    b->about.source.data, option_text(o, id), option_table[id].name);
	}
	return 0;
}

/* Only a format or the model's own setting keeps data from spelling special tokens. */
static int
apply_allowance(struct model_builder *b, const struct options *o, struct error *err)
{
	bool has_format = option_is_set(o, OPT_PREFIX) || option_is_set(o, OPT_CHAT);
	bool has_role = option_is_set(o, OPT_EOS_TOKEN) || option_is_set(o, OPT_PAD_TOKEN) ||
	    option_is_set(o, OPT_TEMPLATE);
	bool was_overruled = !option_is_typed(o, OPT_ALLOW_SPECIAL) &&
	    (o->set_aside[OPT_PREFIX] || o->set_aside[OPT_CHAT]);

	b->allows_special = option_is_set(o, OPT_ALLOW_SPECIAL) && (has_format || !was_overruled);
	if (b->allows_special && !has_format && !b->model.added.split_special)
		return option_error(o, OPT_ALLOW_SPECIAL, err, "needs --prefix or --chat");
	if (b->is_encoding && option_is_set(o, OPT_ADD_TOKEN) &&
	    command_takes(o->command, OPT_ALLOW_SPECIAL) && !b->allows_special && !has_format &&
	    !has_role)
		return option_error(o, OPT_ADD_TOKEN, err,
		    "needs --allow-special here, since with OpenAI's encodings no text spells a special token");
	return 0;
}

int
model_apply_options(struct model_builder *b, const struct options *o, struct error *err)
{
	struct model *m = &b->model;

	if (check_options_fit(b, o, err) < 0 || apply_allowance(b, o, err) < 0)
		return -1;
	if (option_is_set(o, OPT_PREFIX_SPACE) && !builder_set_prefix_space(b, true))
		return option_error(
		    o, OPT_PREFIX_SPACE, err, "is for a model whose pre-tokenizer is ByteLevel");
	apply_case(b, o);
	apply_recipe(&b->about.recipe, o);
	for (enum role role = 0; role < COUNT_OF(role_options); role++)
		if (option_is_set(o, role_options[role]))
			builder_name_role(b, role, span_of(option_text(o, role_options[role])));
	/* A vocabulary need not have the tokens that the command has no use for. */
	b->takes_chats = option_is_set(o, OPT_CHAT);
	b->no_special = option_is_set(o, OPT_NO_SPECIAL) || b->takes_chats ||
	    o->command == CMD_COUNT || o->command == CMD_WORDS;
	b->drops_unknown |= o->command == CMD_DECODE;
	b->adds_eos = option_is_set(o, OPT_EOS) || option_is_set(o, OPT_EOS_TOKEN);
	b->needs_closing = option_is_set(o, OPT_PACK) && !b->no_special;
	b->eos_token = option_text(o, OPT_EOS_TOKEN);
	m->added.split_special |= option_is_set(o, OPT_SPLIT_SPECIAL);
	/* A chunk is text, in which a later run cannot tell what was typed. */
	if (option_is_set(o, OPT_PREFIX) && o->command != CMD_CHUNK)
		prefix_add_typed(&b->typed, span_of(option_text(o, OPT_PREFIX)));
	if (apply_wordpiece(m, o, err) < 0 || add_tokens(b, o, err) < 0 ||
	    (option_is_set(o, OPT_TEMPLATE) && apply_template(b, o, err) < 0))
		return -1;
	return o->command == CMD_TRAIN || o->command == CMD_VOCAB ? 0 : check_roles(b, o, err);
}

static int
load_name(struct model_builder *b, const char *name, struct error *err)
{
	struct buf folder = {0};
	int rc = names_find(name, &folder, err);

	if (rc == 0)
		rc = load_cached(b, folder.data, err);
	buf_free(&folder);
	return rc;
}

const char *
model_name(const struct options *o)
{
	return option_is_set(o, OPT_VOCAB) ? option_text(o, OPT_VOCAB) : env_get("WPTOK_VOCAB");
}

/* Whether the output is likely to be kept, where nothing would say whose ids it has. */
static bool
stores_output(const struct options *o)
{
	return (option_is_set(o, OPT_OUTPUT) && !option_is(o, OPT_OUTPUT, "-")) ||
	    output_format_at(option_number(o, OPT_FORMAT, 0))->binary;
}

static int
load_chosen(struct model_builder *b, const struct options *o, struct error *err)
{
	const char *model = model_name(o);

	if (model == NULL && stores_output(o))
		return error_usage(err,
		    "-o and the binary formats need a model; name one with -v, "
		    "or say -v builtin for ids that fit no pretrained model");
	if (model == NULL) {
		message_always("using the built-in vocabulary, whose ids fit no pretrained model; "
			       "name a model with -v, or say -v builtin");
		return load_cached(b, NULL, err);
	}

	/* A configuration file's paths have already been told from its names. */
	bool configured = option_is_set(o, OPT_VOCAB) && !option_is_typed(o, OPT_VOCAB);

	if (!names_is_name(model) || (!configured && file_exists(model)))
		return load_cached(b, model, err);
	return strcmp(model, "builtin") == 0 ? load_cached(b, NULL, err) : load_name(b, model, err);
}

static void
note_default_case(const struct loaded_model *l, const struct options *o)
{
	if (l->about.lowercases_by_default && !option_is_set(o, OPT_CASED) &&
	    !option_is_set(o, OPT_UNCASED))
		message_note("%s looks cased, but is lowercased as AutoTokenizer does it, "
			     "since no config states do_lower_case; --cased keeps the case",
		    l->about.source.data);
}

static int
resolve_length(const struct loaded_model *l, struct options *o, struct error *err)
{
	if (!option_is(o, OPT_MAX_LENGTH, "model"))
		return 0;
	o->settings[OPT_MAX_LENGTH].number = l->about.max_length;
	if (l->about.max_length > 0)
		return 0;
	return option_error(o, OPT_MAX_LENGTH, err,
	    "model needs a folder that states max_seq_length or model_max_length; give a number");
}

/* A shell leaves \n as it is between plain quotes, and a chat format needs the line end. */
static int
check_format_line_ends(const struct loaded_model *l, const struct options *o, struct error *err)
{
	const char *prefix = option_text(o, OPT_PREFIX);

	if (!l->about.has_format || option_is_set(o, OPT_AS_IS) || strstr(prefix, "\\n") == NULL ||
	    strchr(prefix, '\n') != NULL)
		return 0;
	return option_error(o, OPT_PREFIX, err,
	    "has a backslash and an n, which are not a line end; write $'...\\n' in the shell, "
	    "or \"...\\n\" in YAML, or use --as-is");
}

void
model_note_word_lists(const struct model *m)
{
	const struct step *byte_level = steps_find(&m->pretokenizer, "ByteLevel");

	if (byte_level != NULL && !byte_level->prefixed)
		message_note(
		    "the words were tokenized without the space before them, unlike running text%s",
		    m->pretokenizer.count == 1 ? "; see --prefix-space" : "");
}

int
model_from_options(struct loaded_model *l, struct options *o, struct error *err)
{
	struct model_builder b;
	int rc = -1;

	builder_init(&b);
	b.about.first_id = option_number(o, OPT_FIRST_ID, 0);
	if (load_chosen(&b, o, err) == 0 && model_apply_options(&b, o, err) == 0)
		rc = builder_finish(&b, l, err);
	if (rc == 0)
		rc = check_format_line_ends(l, o, err);
	if (rc == 0 && (rc = resolve_length(l, o, err)) == 0) {
		message_notes(buf_span(&l->about.notes));
		note_default_case(l, o);
	}
	builder_free(&b);
	return rc;
}
