#include "load/builder.h"

#include "load/bare_case.h"

static const struct {
	const char *key, *token, *remedy;
} roles[ROLE_COUNT] = {
    {"unk_token", "[UNK]", "name its unknown token with --unk-token"},
    {"cls_token", "[CLS]", "name another with --cls-token, or use --no-special"},
    {"sep_token", "[SEP]", "name another with --sep-token, or use --no-special"},
    {"pad_token", "[PAD]", "name another with --pad-token, or use --no-pad"},
    {"mask_token", "[MASK]"},
    {"bos_token", ""},
    {"eos_token", "", "name another with --eos-token"},
};

void
builder_init(struct model_builder *b)
{
	static const struct marker hashes = {"##", 2};

	*b = (struct model_builder){.bare = true, .template = "[CLS] A [SEP] B [SEP]"};
	b->model.subword.wordpiece =
	    (struct wordpiece){hashes, .max_word = 100, .max_piece = NO_LIMIT};
	b->model.subword.kind = &subword_wordpiece;
	/* An empty list has room. */
	(void)steps_add(&b->model.decoder.steps, &stage_decoder, "WordPiece",
	    (struct step){.marker = hashes, .cleanup = true}, NULL);
}

void
builder_name_role(struct model_builder *b, enum role role, struct span token)
{
	b->roles[role].len = 0;
	buf_add(&b->roles[role], token);
	b->named[role] = true;
}

const char *
role_key(enum role role)
{
	return roles[role].key;
}

bool
builder_set_prefix_space(struct model_builder *b, bool wanted)
{
	struct steps *steps = &b->model.pretokenizer;

	if (steps->count != 1 || !step_is(steps->list, "ByteLevel"))
		return false;
	steps->list[0].prefixed = wanted;
	if (b->trims_as_roberta && b->model.trimming != TRIM_NONE)
		b->model.trimming = wanted ? TRIM_BUT_FIRST_SPACE : TRIM_ALL;
	return true;
}

int
builder_own_normalizer(struct model_builder *b, struct error *err)
{
	b->about.own_normalizer.len = 0;
	if (b->model.normalizer.count == 0)
		buf_add_string(&b->about.own_normalizer, "null");
	else
		steps_write(&b->model.normalizer, &stage_normalizer, &b->about.own_normalizer);
	return buf_check(&b->about.own_normalizer, err);
}

int
builder_add_special(struct model_builder *b, struct span token, struct error *err)
{
	const struct added_token *known = added_find(&b->model.added, token);

	if (known != NULL && known->special)
		return 0;
	return added_put(
	    &b->model.added, &b->model.vocab, token, (struct added_token){.special = true}, err);
}

int
builder_index(struct model_builder *b, struct error *err)
{
	if (b->model.vocab.count == 0)
		return error_set(err, "%s: the vocabulary is empty", b->about.source.data);
	return vocab_index(&b->model.vocab, err);
}

static struct span
role_token(const struct model_builder *b, enum role role)
{
	struct span other_pad = span_of("<pad>");

	if (b->roles[role].len > 0)
		return buf_span(&b->roles[role]);
	if (role == ROLE_PAD && !b->bare && model_find(&b->model, span_of(roles[role].token)) < 0 &&
	    model_find(&b->model, other_pad) >= 0)
		return other_pad;
	return span_of(roles[role].token);
}

static int
describe_lack(const char *source, enum role role, struct span token, struct error *err)
{
	return error_set(err, "%s: the vocabulary has no %.*s; %s", source, SPAN_SHOWN(token),
	    roles[role].remedy);
}

static int
builder_lacks(const struct model_builder *b, enum role role, struct error *err)
{
	return describe_lack(b->about.source.data, role, role_token(b, role), err);
}

/* The tokens that play a role are special, where the vocabulary has them. */
static int
add_role_tokens(struct model_builder *b, struct error *err)
{
	struct model *m = &b->model;

	for (enum role role = 0; role < ROLE_COUNT; role++) {
		struct span token = role_token(b, role);

		if (buf_check(&b->roles[role], err) < 0)
			return -1;
		if ((b->bare || b->named[role]) && model_find(m, token) >= 0 &&
		    builder_add_special(b, token, err) < 0)
			return -1;
	}
	return 0;
}

/* In a template, [CLS] and [SEP] stand for whichever tokens play those roles. */
static enum role
template_role(struct span name)
{
	if (span_is(name, roles[ROLE_CLS].token))
		return ROLE_CLS;
	return span_is(name, roles[ROLE_SEP].token) ? ROLE_SEP : ROLE_COUNT;
}

static int
find_template_token(const struct model_builder *b, struct span name, int32_t *id, struct error *err)
{
	enum role role = template_role(name);

	*id = model_find(&b->model, role == ROLE_COUNT ? name : role_token(b, role));
	if (*id >= 0)
		return 0;
	if (role != ROLE_COUNT)
		return builder_lacks(b, role, err);
	return error_set(err,
	    "%s: the vocabulary has no %.*s, which the template needs; see --no-special",
	    b->about.source.data, SPAN_SHOWN(name));
}

static int
add_slots(const struct model_builder *b, struct template *t, struct span names, int32_t segment,
    struct error *err)
{
	for (struct span name; (name = span_take_word(&names)).len > 0;) {
		struct template_slot slot = {.text = -1, .segment = segment};

		if (span_is(name, "A") || span_is(name, "B"))
			slot.text = name.data[0] - 'A';
		else if (b->no_special)
			continue;
		else if (find_template_token(b, name, &slot.id, err) < 0)
			return -1;
		if (template_add(t, slot, err) < 0)
			return -1;
	}
	return 0;
}

/* The position of a slot's letter in the template, or its length. */
static size_t
find_slot(struct span template, const char *letter)
{
	struct span rest = template, name;

	while ((name = span_take_word(&rest)).len > 0)
		if (span_is(name, letter))
			return (size_t)(name.data - template.data);
	return template.len;
}

bool
builder_template_is_valid(const char *template)
{
	size_t firsts = 0, seconds = 0;

	for (struct span rest = span_of(template), name; (name = span_take_word(&rest)).len > 0;) {
		firsts += span_is(name, "A");
		seconds += span_is(name, "B");
		if (seconds > firsts)
			return false;
	}
	return firsts == 1;
}

bool
builder_template_has(const struct model_builder *b, enum role role)
{
	const struct template *t = &b->model.templates[0];

	if (b->template != NULL)
		return span_is_listed(span_of(roles[role].token), b->template);
	return t->slots[role == ROLE_CLS ? 0 : t->count - 1].text < 0;
}

/* A single text gets what precedes A and what follows the last letter. */
static int
build_templates(struct model_builder *b, struct error *err)
{
	struct template *single = &b->model.templates[0], *pair = &b->model.templates[1];
	struct span all = span_of(b->template);
	size_t a = find_slot(all, "A"), second = find_slot(all, "B");
	struct span closing = span_from(all, (second < all.len ? second : a) + 1);

	single->count = pair->count = 0;
	/* RoBERTa has one segment, and any other template leaves offsets as they are. */
	int32_t last_segment = !b->trims_as_roberta && !b->one_segment;

	if (!b->trims_as_roberta)
		b->model.trimming = TRIM_NONE;
	if (add_slots(b, single, span_slice(all, 0, a + 1), 0, err) < 0 ||
	    add_slots(b, single, closing, 0, err) < 0 ||
	    add_slots(b, pair, span_slice(all, 0, second), 0, err) < 0 ||
	    add_slots(b, pair, span_of("B"), last_segment, err) < 0)
		return -1;
	return add_slots(b, pair, closing, last_segment, err);
}

static int
list_token(struct strset *tokens, struct span token, struct error *err)
{
	if (span_has(token, '\n') || span_trim_end(token).len < token.len)
		return error_usage(
		    err, "a vocab.txt cannot hold the token \"%.*s\"", SPAN_SHOWN(token));
	return strset_add(tokens, token) < 0 ? error_memory(err) : 0;
}

int
builder_special_tokens(const struct model_builder *b, struct strset *tokens, struct error *err)
{
	static const enum role order[] = {ROLE_PAD, ROLE_UNK, ROLE_CLS, ROLE_SEP, ROLE_MASK};
	struct span rest = span_of(b->template), name;

	for (size_t i = 0; i < COUNT_OF(order); i++)
		if (buf_check(&b->roles[order[i]], err) < 0 ||
		    (b->model.subword.kind != &subword_whole_words &&
			list_token(tokens, role_token(b, order[i]), err) < 0))
			return -1;
	while ((name = span_take_word(&rest)).len > 0) {
		enum role role = template_role(name);

		if (!span_is(name, "A") && !span_is(name, "B") &&
		    list_token(tokens, role == ROLE_COUNT ? name : role_token(b, role), err) < 0)
			return -1;
	}
	if (list_token(tokens, role_token(b, ROLE_UNK), err) < 0)
		return -1;
	return b->named[ROLE_PAD] ? list_token(tokens, role_token(b, ROLE_PAD), err) : 0;
}

/* Put a named [CLS] or [SEP] wherever a file's templates have the token in `slot`. */
static int
replace_in_templates(
    struct model_builder *b, enum role role, struct template_slot slot, struct error *err)
{
	int32_t id = model_find(&b->model, role_token(b, role));

	if (!b->named[role] || slot.text >= 0)
		return 0;
	if (id < 0)
		return builder_lacks(b, role, err);
	for (struct template *t = b->model.templates; t < b->model.templates + 2; t++)
		for (size_t i = 0; i < t->count; i++)
			if (t->slots[i].text < 0 && t->slots[i].id == slot.id)
				t->slots[i].id = id;
	return 0;
}

static int
adjust_templates(struct model_builder *b, struct error *err)
{
	struct template *single = &b->model.templates[0];

	if (b->no_special) {
		template_drop_specials(&b->model.templates[0]);
		template_drop_specials(&b->model.templates[1]);
	}

	struct template_slot closing = single->slots[single->count - 1];

	if (replace_in_templates(b, ROLE_CLS, single->slots[0], err) < 0)
		return -1;
	return replace_in_templates(b, ROLE_SEP, closing, err);
}

/* Unlike a role's token, this is not made special, so the ids of a text stay as they are. */
static int
append_eos(struct model_builder *b, struct error *err)
{
	struct model *m = &b->model;
	struct span token = b->eos_token != NULL ? span_of(b->eos_token) : role_token(b, ROLE_EOS);
	int32_t id = model_find(m, token);

	if (token.len == 0)
		return error_set(err,
		    "%s: the model states no eos_token%s; name one with --eos-token%s",
		    b->about.source.data, b->adds_eos ? "" : " to put between packed records",
		    b->adds_eos ? "" : ", or use --no-special for nothing there");
	if (id < 0)
		return describe_lack(b->about.source.data, ROLE_EOS, token, err);
	for (struct template *t = m->templates; t < m->templates + 2; t++) {
		struct template_slot last = t->slots[t->count - 1];

		if (last.text < 0 && last.id == id)
			continue;
		b->about.eos_is_appended = true;
		if (template_add(t, (struct template_slot){id, -1, last.segment}, err) < 0)
			return -1;
	}
	if (m->pad_id < 0 && !b->named[ROLE_PAD]) {
		m->pad_id = id;
		builder_name_role(b, ROLE_PAD, token);
	}
	return buf_check(&b->roles[ROLE_PAD], err);
}

void
builder_compose(struct model_builder *b)
{
	if (b->composed)
		return;
	b->composed = true;
	/* An empty list has room for any recipe. */
	if (b->about.own_normalizer.len == 0)
		(void)recipe_add_normalizer(&b->about.recipe, &b->model.normalizer, NULL);
	if (!b->about.own_pretokenizer)
		(void)recipe_add_pretokenizer(&b->about.recipe, &b->model.pretokenizer, NULL);
}

static int
hand_over(struct model_builder *b, struct loaded_model *out, struct error *err)
{
	bool failed = b->about.notes.failed;

	*out = (struct loaded_model){b->model, b->about};
	out->about.case_guessed = !b->case_known;
	for (enum role role = 0; role < ROLE_COUNT; role++) {
		buf_add(&out->roles[role], role_token(b, role));
		failed |= out->roles[role].failed;
	}
	b->model = (struct model){0};
	b->about = (struct description){0};
	out->plan = plan_new(&out->model, NULL);
	return failed || out->plan == NULL ? error_memory(err) : 0;
}

int
builder_finish(struct model_builder *b, struct loaded_model *out, struct error *err)
{
	struct model *m = &b->model;

	if (!b->case_known)
		bare_case_infer(&b->about.recipe, &m->vocab);
	builder_compose(b);
	if (add_role_tokens(b, err) < 0 || buf_check(&b->typed, err) < 0)
		return -1;
	b->about.has_format =
	    added_expect_typed(&m->added, buf_span(&b->typed), m->normalizer.count > 0);
	m->added.split_special =
	    (m->added.split_special || b->about.has_format) && !b->allows_special;
	m->unk_id = b->drops_unknown ? -1 : vocab_find(&m->vocab, role_token(b, ROLE_UNK));
	m->pad_id = model_find(m, role_token(b, ROLE_PAD));
	if (m->unk_id < 0 && !b->drops_unknown)
		return builder_lacks(b, ROLE_UNK, err);
	if ((b->template != NULL ? build_templates(b, err) : adjust_templates(b, err)) < 0)
		return -1;

	bool is_open = m->templates[0].slots[m->templates[0].count - 1].text >= 0;

	if ((b->adds_eos || (b->needs_closing && is_open)) && append_eos(b, err) < 0)
		return -1;
	if (model_finish(m, err) < 0)
		return error_locate(err, b->about.source.data, 0);
	if (m->vocab.shared_ids > 0)
		buf_printf(&b->about.notes,
		    "%s: %zu token%s the id of another, so the ids cannot tell them apart\n",
		    b->about.source.data, m->vocab.shared_ids,
		    m->vocab.shared_ids == 1 ? " has" : "s have");
	return hand_over(b, out, err);
}

static void
free_parts(struct model *m, struct description *about, struct buf tokens[ROLE_COUNT])
{
	model_free(m);
	buf_free(&about->source);
	buf_free(&about->notes);
	buf_free(&about->chat_template);
	buf_free(&about->own_normalizer);
	buf_free(&about->other_decoder);
	buf_free(&about->decoder_error);
	for (size_t i = 0; i < ROLE_COUNT; i++)
		buf_free(&tokens[i]);
}

void
builder_free(struct model_builder *b)
{
	free_parts(&b->model, &b->about, b->roles);
	buf_free(&b->typed);
}

int
loaded_model_lacks_padding(const struct loaded_model *l, struct error *err)
{
	return describe_lack(l->about.source.data, ROLE_PAD, buf_span(&l->roles[ROLE_PAD]), err);
}

void
loaded_model_free(struct loaded_model *l)
{
	plan_free(l->plan);
	free_parts(&l->model, &l->about, l->roles);
}
