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
	*b = (struct model_builder){.model.rules = rules_bert,
	    .model.decoder_marker = rules_bert.marker,
	    .bare = true,
	    .template = "[CLS] A [SEP] B [SEP]"};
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

int
builder_lacks(const struct model_builder *b, enum role role, struct error *err)
{
	struct span token = role_token(b, role);

	return error_set(err, "%s: the vocabulary has no %.*s; %s", b->source.data,
	    SPAN_SHOWN(token), roles[role].remedy);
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
add_own_token(struct model_builder *b, struct span token, struct error *err)
{
	struct vocab *v = &b->model.vocab;
	struct buf padded = {0};

	for (size_t i = 0; i < v->count; i++)
		if (span_equal(vocab_entry_text(v, i), token))
			return 0;
	if (span_has(token, '\n') || span_trim_end(token).len < token.len)
		return error_usage(
		    err, "a vocab.txt cannot hold the token \"%.*s\"", SPAN_SHOWN(token));
	buf_add(&padded, token);

	int rc = padded.failed ? error_memory(err) : vocab_add(v, buf_span(&padded), v->count, err);

	buf_free(&padded);
	return rc;
}

int
builder_add_own_tokens(struct model_builder *b, struct error *err)
{
	static const enum role order[] = {ROLE_PAD, ROLE_UNK, ROLE_CLS, ROLE_SEP, ROLE_MASK};
	struct span rest = span_of(b->template), name;

	for (size_t i = 0; i < COUNT_OF(order) && !b->model.rules.whole_words; i++)
		if (add_own_token(b, role_token(b, order[i]), err) < 0)
			return -1;
	while ((name = span_take_word(&rest)).len > 0) {
		enum role role = template_role(name);

		if (!span_is(name, "A") && !span_is(name, "B") &&
		    add_own_token(b, role == ROLE_COUNT ? name : role_token(b, role), err) < 0)
			return -1;
	}
	buf_add_string(&b->source, "train");
	if (buf_string(&b->source) == NULL)
		return error_memory(err);
	if (add_own_token(b, role_token(b, ROLE_UNK), err) < 0 ||
	    (b->named[ROLE_PAD] && add_own_token(b, role_token(b, ROLE_PAD), err) < 0))
		return -1;
	return builder_index(b, err);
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

int
builder_finish(struct model_builder *b, struct error *err)
{
	struct model *m = &b->model;

	if (!b->case_known)
		m->rules.lowercase = !vocab_looks_cased(&m->vocab);
	m->rules.strip_accents =
	    b->accents == ACCENTS_BY_CASE ? m->rules.lowercase : b->accents == ACCENTS_STRIP;
	if (add_role_tokens(b, err) < 0)
		return -1;
	m->unk_id = vocab_find(&m->vocab, role_token(b, ROLE_UNK));
	m->pad_id = model_find(m, role_token(b, ROLE_PAD));
	if (m->unk_id < 0)
		return builder_lacks(b, ROLE_UNK, err);
	if ((b->template != NULL ? build_templates(b, err) : adjust_templates(b, err)) < 0)
		return -1;
	return model_prepare(m, err) < 0 ? error_locate(err, b->source.data, 0) : 0;
}

void
builder_free(struct model_builder *b)
{
	model_free(&b->model);
	buf_free(&b->source);
	buf_free(&b->marker);
	buf_free(&b->decoder_marker);
	for (size_t i = 0; i < ROLE_COUNT; i++)
		buf_free(&b->roles[i]);
}
