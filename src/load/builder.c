#include "load/builder.h"

#include "load/bare_case.h"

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
builder_make_byte_level(struct model_builder *b, const char *expression, struct error *err)
{
	struct model *m = &b->model;
	struct steps *steps = &m->pretokenizer;

	m->subword.kind = &subword_bpe;
	b->template = "A";
	b->case_known = b->drops_unknown = b->about.own_pretokenizer = true;
	steps_free(&m->decoder.steps);
	if (expression != NULL && pretokenizer_add_split(steps, expression, false, err) < 0)
		return -1;
	if (steps_add(steps, &stage_pretokenizer, "ByteLevel",
		(struct step){.splits = expression == NULL}, err) < 0 ||
	    steps_add(&m->decoder.steps, &stage_decoder, "ByteLevel", (struct step){0}, err) < 0)
		return -1;
	return builder_own_normalizer(b, err);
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
		buf_add(&out->roles[role], builder_role_token(b, role));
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
	if (builder_add_role_tokens(b, err) < 0 || buf_check(&b->typed, err) < 0)
		return -1;
	b->about.has_format =
	    added_expect_typed(&m->added, buf_span(&b->typed), m->normalizer.count > 0);
	if (b->takes_chats)
		added_expect_any_typed(&m->added, m->normalizer.count > 0);
	m->added.split_special =
	    (m->added.split_special || b->about.has_format || b->takes_chats) && !b->allows_special;
	m->unk_id = b->drops_unknown ? -1 : vocab_find(&m->vocab, builder_role_token(b, ROLE_UNK));
	m->pad_id = model_find(m, builder_role_token(b, ROLE_PAD));
	if (m->unk_id < 0 && !b->drops_unknown)
		return builder_lacks(b, ROLE_UNK, err);
	if (builder_finish_templates(b, err) < 0)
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
	buf_free(&about->named_tokens);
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

void
loaded_model_free(struct loaded_model *l)
{
	plan_free(l->plan);
	free_parts(&l->model, &l->about, l->roles);
}
