/* A model's templates, from their spelling or its file, and what the options do to them. */
#include "load/builder.h"

/* In a template, [CLS] and [SEP] stand for whichever tokens play those roles. */
static enum role
template_role(struct span name)
{
	if (span_is(name, role_default(ROLE_CLS)))
		return ROLE_CLS;
	return span_is(name, role_default(ROLE_SEP)) ? ROLE_SEP : ROLE_COUNT;
}

static int
find_template_token(const struct model_builder *b, struct span name, int32_t *id, struct error *err)
{
	enum role role = template_role(name);

	*id = model_find(&b->model, role == ROLE_COUNT ? name : builder_role_token(b, role));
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
		return span_is_listed(span_of(role_default(role)), b->template);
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
			list_token(tokens, builder_role_token(b, order[i]), err) < 0))
			return -1;
	while ((name = span_take_word(&rest)).len > 0) {
		enum role role = template_role(name);

		if (!span_is(name, "A") && !span_is(name, "B") &&
		    list_token(
			tokens, role == ROLE_COUNT ? name : builder_role_token(b, role), err) < 0)
			return -1;
	}
	if (list_token(tokens, builder_role_token(b, ROLE_UNK), err) < 0)
		return -1;
	return b->named[ROLE_PAD] ? list_token(tokens, builder_role_token(b, ROLE_PAD), err) : 0;
}

/* Put a named [CLS] or [SEP] wherever a file's templates have the token in `slot`. */
static int
replace_in_templates(
    struct model_builder *b, enum role role, struct template_slot slot, struct error *err)
{
	int32_t id = model_find(&b->model, builder_role_token(b, role));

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
	struct span token =
	    b->eos_token != NULL ? span_of(b->eos_token) : builder_role_token(b, ROLE_EOS);
	int32_t id = model_find(m, token);

	if (token.len == 0)
		return error_set(err,
		    "%s: the model states no eos_token%s; name one with --eos-token%s",
		    b->about.source.data, b->adds_eos ? "" : " to put between packed records",
		    b->adds_eos ? "" : ", or use --no-special for nothing there");
	if (id < 0)
		return error_set(err,
		    "%s: the vocabulary has no %.*s; name another with --eos-token",
		    b->about.source.data, SPAN_SHOWN(token));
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

int
builder_finish_templates(struct model_builder *b, struct error *err)
{
	const struct template *single = &b->model.templates[0];

	if ((b->template != NULL ? build_templates(b, err) : adjust_templates(b, err)) < 0)
		return -1;

	bool is_open = single->slots[single->count - 1].text >= 0;

	return b->adds_eos || (b->needs_closing && is_open) ? append_eos(b, err) : 0;
}
