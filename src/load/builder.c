#include "load/builder.h"

static const struct {
	const char *token, *remedy;
} roles[ROLE_COUNT] = {
    {"[UNK]", "name its unknown token with --unk-token"},
    {"[CLS]", "name another with --cls-token, or use --no-special"},
    {"[SEP]", "name another with --sep-token, or use --no-special"},
    {"[PAD]", "name another with --pad-token, or use --no-pad"},
    {"[MASK]", NULL},
};

void
builder_init(struct model_builder *b)
{
	static const struct marker hashes = {"##", 2};

	*b = (struct model_builder){.bare = true, .template = "[CLS] A [SEP] B [SEP]"};
	b->model.subword.wordpiece =
	    (struct wordpiece){hashes, .max_word = 100, .max_piece = NO_LIMIT};
	b->model.decoder = (struct decoder){DECODER_WORDPIECE, hashes, true};
}

void
builder_name_role(struct model_builder *b, enum role role, struct span token)
{
	b->roles[role].len = 0;
	buf_add(&b->roles[role], token);
	b->named[role] = true;
}

int
builder_index(struct model_builder *b, struct error *err)
{
	if (b->model.vocab.count == 0)
		return error_set(err, "%s: the vocabulary is empty", b->source.data);
	return vocab_index(&b->model.vocab, err);
}

static struct span
role_token(const struct model_builder *b, enum role role)
{
	return b->roles[role].len > 0 ? buf_span(&b->roles[role]) : span_of(roles[role].token);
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
	return describe_lack(b->source.data, role, role_token(b, role), err);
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
		if ((!b->bare && !b->named[role]) || model_find(m, token) < 0)
			continue;

		const struct added_token *known = added_find(&m->added, token);

		if ((known == NULL || !known->special) &&
		    added_put(&m->added, &m->vocab, token, (struct added_token){.special = true},
			err) < 0)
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
	    b->source.data, SPAN_SHOWN(name));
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
	struct span all = span_of(template);
	size_t a = find_slot(all, "A"), b = find_slot(all, "B");

	if (a == all.len || b < a)
		return false;
	return a + 1 + find_slot(span_from(all, a + 1), "A") == all.len &&
	    (b == all.len || b + 1 + find_slot(span_from(all, b + 1), "B") == all.len);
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
	b->model.trimming = TRIM_NONE;
	if (add_slots(b, single, span_slice(all, 0, a + 1), 0, err) < 0 ||
	    add_slots(b, single, closing, 0, err) < 0 ||
	    add_slots(b, pair, span_slice(all, 0, second), 0, err) < 0 ||
	    add_slots(b, pair, span_of("B"), 1, err) < 0)
		return -1;
	return add_slots(b, pair, closing, 1, err);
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
		    (b->model.subword.kind != SUBWORD_WHOLE_WORDS &&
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

void
builder_compose(struct model_builder *b)
{
	/* An empty list has room for any recipe. */
	(void)recipe_add_normalizer(&b->recipe, &b->model.normalizer);
	(void)recipe_add_pretokenizer(&b->recipe, &b->model.pretokenizer);
}

static int
hand_over(struct model_builder *b, struct loaded_model *out, struct error *err)
{
	*out = (struct loaded_model){
	    b->model, b->source, b->notes, b->recipe, !b->case_known, b->first_id};
	buf_add(&out->pad_token, role_token(b, ROLE_PAD));
	b->model = (struct model){0};
	b->source = b->notes = (struct buf){0};
	return buf_check(&out->notes, err) < 0 ? -1 : buf_check(&out->pad_token, err);
}

int
builder_finish(struct model_builder *b, struct loaded_model *out, struct error *err)
{
	struct model *m = &b->model;

	if (!b->case_known)
		b->recipe.lowercase = !vocab_looks_cased(&m->vocab);
	builder_compose(b);
	if (add_role_tokens(b, err) < 0)
		return -1;
	m->unk_id = vocab_find(&m->vocab, role_token(b, ROLE_UNK));
	m->pad_id = model_find(m, role_token(b, ROLE_PAD));
	if (m->unk_id < 0)
		return builder_lacks(b, ROLE_UNK, err);
	if ((b->template != NULL ? build_templates(b, err) : adjust_templates(b, err)) < 0)
		return -1;
	if (model_finish(m, err) < 0)
		return error_locate(err, b->source.data, 0);
	if (m->vocab.shared_ids > 0)
		buf_printf(&b->notes,
		    "%s: %zu token%s the id of another, so the ids cannot tell them apart\n",
		    b->source.data, m->vocab.shared_ids,
		    m->vocab.shared_ids == 1 ? " has" : "s have");
	return hand_over(b, out, err);
}

void
builder_free(struct model_builder *b)
{
	model_free(&b->model);
	buf_free(&b->source);
	buf_free(&b->notes);
	for (size_t i = 0; i < ROLE_COUNT; i++)
		buf_free(&b->roles[i]);
}

int
loaded_model_lacks_padding(const struct loaded_model *l, struct error *err)
{
	return describe_lack(l->source.data, ROLE_PAD, buf_span(&l->pad_token), err);
}

void
loaded_model_free(struct loaded_model *l)
{
	model_free(&l->model);
	buf_free(&l->source);
	buf_free(&l->notes);
	buf_free(&l->pad_token);
}
